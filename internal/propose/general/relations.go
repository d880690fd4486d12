package general

import (
	"math/bits"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/prove"
	"github.com/lemmacheck/lemmacheck/internal/propose/shannon"
)

const (
	// mostQuantities bounds the sums of entropies in one formula. The scalar prover seldom copes with more variables.
	mostQuantities = 9
	// mostMultiple is the greatest coefficient of a relation. Shearer's lemma on five variables needs 4.
	mostMultiple = 4
	// formulaBudget is the scalar prover's own for a few variables.
	formulaBudget = 20_000_000
)

// insideFormula proves a goal in which entropies stand inside roots, products and the like. It names each sum of them,
// shows how those compare, and leaves the rest to the scalar prover. Spare facts, such as the sizes of alphabets, come second.
func (s *solver) insideFormula(g goal, st state) (*proof, bool) {
	isLinear := func(c node) bool {
		return s.isComparison(c) && s.G.Op(c) != expr.OpLess && isEntropic(s.Terms, s.gap(c))
	}
	linear := slicex.Filter(g.Facts, isLinear)
	all := slicex.Filter(g.Facts, func(c node) bool { return s.isScalar(c) && !isLinear(c) && !s.saysDefined(c) })
	if isLinear(g.Show) && !slices.ContainsFunc(all, s.hasEntropy) {
		return nil, false
	}
	own := slicex.Filter(all, func(c node) bool { return !slices.Contains(st.spare, c) })
	tries := [][]node{own, all}
	if len(own) == len(all) {
		tries = tries[:1]
	}
	for _, facts := range tries {
		quantities := s.quantities(g, append([]node{g.Show}, facts...))
		if len(quantities) == 0 || len(quantities) > mostQuantities {
			continue
		}
		st.spare = slicex.Filter(all, func(c node) bool { return !slices.Contains(facts, c) })
		if p := s.byRelations(g, st, s.newLinearProgram(g, linear, quantities...), quantities); p != nil {
			return p, true
		}
	}
	return nil, false
}

// boundsByRoots squares a hypothesis such as abs(gap) <= sqrt(c*I(W; S)), if the conclusion has no root to compare it with.
func (s *solver) boundsByRoots(g goal, st state) (*proof, bool) {
	hasRoot := false
	s.Walk([]node{g.Show}, func(n node) bool { hasRoot = hasRoot || s.G.Op(n) == expr.OpSqrt; return !hasRoot })
	for _, fact := range g.Facts {
		if hasRoot || st.has(fact) || !s.isComparison(fact) || s.G.Op(fact) == expr.OpEqual || s.G.Op(s.G.Arg(fact, 1)) != expr.OpSqrt {
			continue
		}
		st = st.after(fact)
		lesser := s.G.Arg(fact, 0)
		if s.G.Op(lesser) == expr.OpAbs {
			lesser = s.G.Arg(lesser, 0)
		}
		squared := s.G.Compare(s.G.Op(fact), s.G.Square(lesser), s.G.Arg(s.G.Arg(fact, 1), 0))
		if p, applied := s.step(g, st, by(reduce.Have, squared), func(next goal) *proof { return s.prove(next, st.sparing(fact)) }); p != nil {
			return p, applied
		}
	}
	return nil, false
}

// quantities lists the greatest sums of entropies in some conditions, without constant factors, outer ones first.
func (s *solver) quantities(g goal, conds []node) (found []node) {
	s.Walk(slicex.Map(conds, s.Normalizer(g).Normal), func(n node) bool {
		if op := s.G.Op(n); op != expr.OpMul && op != expr.OpDiv && op != expr.OpNeg && isEntropic(s.Terms, n) {
			found = append(found, n)
			return false
		}
		return s.G.Op(n) != expr.OpVar
	})
	slices.Sort(found)
	return found
}

// relation says that the sum of some multiples of the quantities is at least 0.
type relation []int

func (r relation) of(forms []shannon.Form) shannon.Form {
	sum := shannon.Form{}
	for i, times := range r {
		sum = sum.Plus(ratio(times), forms[i])
	}
	return sum
}

// comparer asks which relations follow from the facts. It keeps the counterexamples of those that do not, which dismiss most others.
type comparer struct {
	*linearProgram
	whole    *shannon.Cone
	counters [][]float64
}

func (c *comparer) derive(target shannon.Form) *shannon.Certificate {
	const clearly = -1e-6
	c.spend(int64(partWork * len(target) * len(c.counters)))
	if slices.ContainsFunc(c.counters, func(values []float64) bool { return target.At(values) < clearly }) {
		return nil
	}
	certificate, counter := c.whole.Derive(target, c.spend)
	if counter != nil {
		c.counters = append(c.counters, counter)
	}
	return certificate
}

// relations gives the signs of some forms, and then how a multiple of one compares with a sum of others. None follows from the rest.
func (c *comparer) relations(forms []shannon.Form) (kept []relation) {
	free := make([]shannon.Form, len(forms))
	for i := range free {
		free[i] = shannon.Form{1 + i: ratio(1)}
	}
	follows := func(r relation, from []relation) bool {
		facts := slicex.Map(from, func(r relation) shannon.Fact { return shannon.Fact{Form: r.of(free)} })
		certificate, _ := shannon.NewCone(0, len(forms), facts).Derive(r.of(free), c.spend)
		return certificate != nil
	}
	for _, r := range candidateRelations(len(forms)) {
		if !follows(r, kept) && c.derive(r.of(forms)) != nil {
			kept = append(kept, r)
		}
	}
	for i := len(kept) - 1; i >= 0; i-- {
		isSign := len(slicex.Filter(kept[i], func(times int) bool { return times != 0 })) == 1
		if rest := slices.Delete(slices.Clone(kept), i, i+1); !isSign && follows(kept[i], rest) {
			kept = rest
		}
	}
	return kept
}

// candidateRelations lists the shortest first.
func candidateRelations(count int) (all []relation) {
	for size := range count {
		for others := range uint(1) << count {
			for i := 0; i < count && bits.OnesCount(others) == size; i++ {
				for times := 1; others>>i&1 == 0 && times <= mostMultiple && (times == 1 || times <= size+1 && size > 0); times++ {
					r := make(relation, count)
					for j := range r {
						r[j] = -int(others >> j & 1)
					}
					r[i] = times
					all = append(all, r, slicex.Map(r, func(c int) int { return -c }))
				}
			}
		}
	}
	return all
}

func (s *solver) comparison(r relation, numbers []node) node {
	sides := [2]node{s.G.Int(0), s.G.Int(0)}
	for i, times := range r {
		if times < 0 {
			sides[0] = s.G.Add(sides[0], s.G.Mul(s.G.Int(int64(-times)), numbers[i]))
		} else if times > 0 {
			sides[1] = s.G.Add(sides[1], s.G.Mul(s.G.Int(int64(times)), numbers[i]))
		}
	}
	return s.G.LessEq(sides[0], sides[1])
}

// byRelations gives one name to quantities that are equal, and none to one that is 0.
func (s *solver) byRelations(g goal, st state, p *linearProgram, quantities []node) *proof {
	c, words, zero := &comparer{linearProgram: p, whole: p.cone()}, s.printer(g), s.G.Int(0)
	var lines []string
	explain := func(cond node, certificates ...*shannon.Certificate) {
		if sum := p.summands(certificates[0]); len(certificates) > 1 || len(sum) > 1 || len(sum) == 1 && words.information(s.gap(cond)) == "" {
			lines = append(append(lines, words.text(cond)+", since"), indented(words.sums(slicex.Map(certificates, p.summands)))...)
		} else if !s.G.IsInt(s.G.Arg(cond, 0), 0) && len(sum) == 1 {
			lines = append(lines, words.text(cond)+", since the difference is "+words.summand(sum[0]))
		}
	}
	distinct, names, named := []node{zero}, []node{zero}, g
	var moves, replacements []move
	for _, q := range quantities {
		same := slices.IndexFunc(distinct, func(earlier node) bool {
			up, down := c.derive(p.form(s.G.Sub(earlier, q))), c.derive(p.form(s.G.Sub(q, earlier)))
			if up != nil && down != nil {
				explain(s.G.Equal(q, earlier), up, down)
			}
			return up != nil && down != nil
		})
		if same < 0 {
			same, distinct, names = len(names), append(distinct, q), append(names, s.fresh(named, s.Sort(q)))
			named.Facts = append(slices.Clip(named.Facts), s.G.Equal(names[same], q))
			moves = append(moves, by(reduce.Name, names[same], q))
		}
		moves = append(moves, by(reduce.Have, s.G.Equal(q, names[same])))
		replacements = slices.Insert(replacements, 0, by(reduce.Replace, q, names[same]))
	}
	forms := slicex.Map(distinct[1:], p.form)
	for _, r := range c.relations(forms) {
		moves = append(moves, by(reduce.Have, s.comparison(r, names[1:])))
		explain(s.comparison(r, distinct[1:]), c.derive(r.of(forms)))
	}
	done := s.steps(g, st, append(moves, replacements...), func(next goal) *proof { return s.withoutEntropies(next, st) })
	if done != nil {
		done.summary = slices.Concat(lines, []string{"as no entropy or information is negative, the rest is an inequality between numbers"})
	}
	return done
}

// withoutEntropies gives the scalar prover a goal whose entropies have been named.
func (s *solver) withoutEntropies(g goal, st state) *proof {
	z := s.Normalizer(g)
	if s.mentions(g.Show, reduce.Total, reduce.Norm, reduce.Value) {
		st.namesEntropies = true
		return s.prove(g, st.sparing(slicex.Filter(g.Facts, func(fact node) bool { return s.hasEntropy(z.Normal(fact)) })...))
	}
	var usable []int
	for i, fact := range g.Facts {
		if normal := z.Normal(fact); s.isScalar(fact) && !s.saysDefined(fact) && !slices.Contains(st.spare, fact) &&
			!s.hasEntropy(normal) && s.G.Op(normal) != expr.OpTrue {
			usable = append(usable, i)
		}
	}
	p := &proof{move: by(reduce.Scalar), goal: g, facts: s.connected(g, z, usable, s.AtomsIn(z.Normal(g.Show)))}
	// The signs come first, since the scalar prover shows each fact to be defined under those before it.
	isPlain := func(i int) bool { return s.G.IsReal(z.Normal(g.Facts[i])) }
	p.facts = with(slicex.Filter(p.facts, isPlain), p.facts...)
	reduced := s.Scalar(g, p.facts)
	if p.records = s.atOnce(reduced); p.records == nil {
		p.records = s.searchedWithin(reduced, prove.Options{Budget: min(formulaBudget, s.Meter.Left()+1)})
	}
	if p.records == nil || !s.settle(p, reduced.Owed, st) {
		return nil
	}
	return p
}
