package general

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/shannon"
)

// information is the tactic for a goal with entropies. The later tactics get it only if its conclusion has none, or once they are named.
func (s *solver) information(g goal, st state) (*proof, bool) {
	if !s.random || st.namesEntropies || !slices.ContainsFunc(roots(g), s.hasEntropy) || !s.isScalar(g.Show) {
		return nil, false
	}
	if p, applied := s.channels(g, st); applied {
		return p, true
	}
	if p := s.byShannon(g); p != nil {
		return p, true
	}
	if !s.hasEntropy(g.Show) {
		if p, applied := s.numbersAlone(g, st); applied {
			return p, true
		}
	}
	for _, try := range []tactic{(*solver).witnesses, (*solver).boundsByRoots, (*solver).pieces, (*solver).insideFormula, (*solver).alternatives} {
		if p, applied := try(s, g, st); applied {
			return p, true
		}
	}
	return nil, s.hasEntropy(g.Show)
}

func (s *solver) hasEntropy(n node) bool { return s.mentions(n, reduce.Entropy) }

// channels brings in what is known of the variables that stand for laws: each output's noise is new, and each alphabet has its size.
func (s *solver) channels(g goal, st state) (*proof, bool) {
	variables := s.find(roots(g), reduce.RandomSymbol, reduce.Output)
	for _, x := range variables {
		size := s.Sort(x).Length
		if size == expr.None || st.has(x) {
			continue
		}
		bound := s.G.LessEq(s.Make(reduce.Entropy, x), s.G.Log(size))
		moves := []move{by(reduce.Alphabet, x)}
		if s.Texts[bound] = "the number of values"; s.Atom(x).Kind == reduce.Output {
			input, channel := s.Atom(x).Args[0], s.Atom(x).Args[1]
			others := s.Together(slicex.Filter(variables, func(y node) bool { return y != input && !s.Descends(y, x) })...)
			moves = append(moves, by(reduce.Noise, x, others))
			s.Texts[s.G.Equal(s.Information(x, others, input), s.G.Int(0))] = "the noise of " + s.Atom(channel).Name
		}
		st = st.after(x).sparing(bound)
		return s.steps(g, st, moves, func(next goal) *proof { return s.prove(next, st) }), true
	}
	return nil, false
}

// linearProgram is some comparisons of a goal as linear forms.
type linearProgram struct {
	*ground
	goal  goal
	conds []node
	facts []shannon.Fact
}

func (s *solver) gap(c node) node { return s.G.Sub(s.G.Arg(c, 1), s.G.Arg(c, 0)) }

// newLinearProgram has quantities for the given facts, and for some more numbers.
func (s *solver) newLinearProgram(g goal, conds []node, numbers ...node) *linearProgram {
	z := s.Normalizer(g)
	normal := func(c node) node { return z.Normal(s.gap(c)) }
	p := &linearProgram{ground: newGround(s.Terms, append(slicex.Map(conds, normal), numbers...)...), goal: g, conds: conds}
	for _, c := range conds {
		p.facts = append(p.facts, shannon.Fact{Form: p.form(normal(c)), Zero: s.G.Op(c) == expr.OpEqual})
	}
	return p
}

func (p *linearProgram) cone() *shannon.Cone {
	return shannon.NewCone(len(p.variables), len(p.others), p.facts)
}

func (p *linearProgram) isStrict(c *shannon.Certificate) bool {
	for i, multiplier := range c.Multipliers {
		if multiplier.Sign() > 0 && p.G.Op(p.conds[i]) == expr.OpLess {
			return true
		}
	}
	return c.Constant.Sign() > 0
}

// strictly asks for a certificate that leans on a strict fact. A spare quantity stands for the least of their margins.
func (p *linearProgram) strictly(target shannon.Form) *shannon.Certificate {
	margin, facts := shannon.Form{p.spare(): ratio(1)}, slices.Clone(p.facts)
	for i, c := range p.conds {
		if p.G.Op(c) == expr.OpLess {
			facts[i].Form = facts[i].Plus(ratio(-1), margin)
		}
	}
	facts = append(facts, shannon.Fact{Form: margin}, shannon.Fact{Form: shannon.Form{0: ratio(1)}.Plus(ratio(-1), margin)})
	cone := shannon.NewCone(len(p.variables), len(p.others)+1, facts)
	// Any positive share of the strict facts will do, and a whole one reads best.
	for _, parts := range []int64{1, 6, 1000} {
		if c, _ := cone.Derive(target.Plus(big.NewRat(-1, parts), margin), p.spend); c != nil {
			c.Constant, c.Multipliers = new(big.Rat).Add(c.Constant, c.Multipliers[len(facts)-1]), c.Multipliers[:len(p.facts)]
			return c
		}
	}
	return nil
}

// byShannon proves a comparison as a sum of informations and facts, in which anything but an entropy is an unknown of its own.
func (s *solver) byShannon(g goal) *proof {
	if !s.isComparison(g.Show) {
		return nil
	}
	gap := s.Normalizer(g).Normal(s.gap(g.Show))
	p := s.newLinearProgram(g, slicex.Filter(g.Facts, s.isComparison), gap)
	targets := []shannon.Form{p.form(gap)}
	if s.G.Op(g.Show) == expr.OpEqual {
		targets = append(targets, shannon.Form{}.Plus(ratio(-1), targets[0]))
	}
	var sums [][]candidateSummand
	for cone := p.cone(); len(sums) < len(targets); {
		c, counter := cone.Derive(targets[len(sums)], p.spend)
		if c != nil && s.G.Op(g.Show) == expr.OpLess && !p.isStrict(c) {
			c = p.strictly(targets[0])
		}
		if c == nil {
			s.beyondShannon = counter != nil && isEntropic(s.Terms, gap)
			return nil
		}
		sums = append(sums, p.summands(c))
	}
	return s.bySums(g, sums)
}

// candidateSummand is a multiple of the gap of a fact.
type candidateSummand struct {
	candidate
	times *big.Rat
}

func (p *linearProgram) summands(c *shannon.Certificate) (sum []candidateSummand) {
	g := p.G
	for _, t := range c.Terms {
		x := p.operands(t)
		sum = append(sum, candidateSummand{candidate{fact: g.LessEq(g.Int(0), p.Information(x[0], x[1], x[2])), moves: []move{by(reduce.Shannon, x...)}}, t.Weight})
	}
	for i, multiplier := range c.Multipliers {
		if multiplier.Sign() != 0 {
			sum = append(sum, candidateSummand{candidate{fact: p.conds[i]}, multiplier})
		}
	}
	if c.Constant.Sign() > 0 {
		sum = append(sum, candidateSummand{candidate{fact: expr.None}, c.Constant})
	}
	return sum
}

// bySums takes the moves of one sum, or of two for an equation, and ends with the kernel's rule combine.
func (s *solver) bySums(g goal, sums [][]candidateSummand) *proof {
	var moves []move
	var used []node
	for _, summand := range slices.Concat(sums...) {
		if summand.fact != expr.None && !slices.Contains(used, summand.fact) {
			moves, used = append(moves, summand.moves...), append(used, summand.fact)
		}
	}
	// The ranges of the parameters show that a part such as log(m) is finite.
	used = with(used, slicex.Filter(g.Facts, func(c node) bool { return s.isComparison(c) && s.hasOnlySymbols(c) })...)
	return s.steps(g, state{}, moves, func(g goal) *proof {
		done := &proof{move: by(reduce.Scalar), goal: g, facts: slicex.Map(used, func(c node) int { return slices.Index(g.Facts, c) })}
		reduced := s.Scalar(g, done.facts)
		_ = s.Last(reduced.Problem, kernel.CheckBudget, func(k *kernel.Kernel, goal kernel.Goal) {
			done.records = combinations(k, goal, sums, func(fact node) node { return reduced.Problem.Steps[slices.Index(used, fact)].Cond })
		})
		if done.records == nil || !s.settle(done, reduced.Owed, state{}) {
			return nil
		}
		done.lines = s.printer(g).sums(sums)
		return done
	})
}

// combinations gives the kernel's steps, or nil if it refuses them. cond finds a fact in its graph.
func combinations(k *kernel.Kernel, goal kernel.Goal, sums [][]candidateSummand, cond func(fact node) node) []kernel.Record {
	g := k.G
	if _, err := k.Apply(goal, kernel.Step{Rule: "evident"}); err == nil {
		return []kernel.Record{{Rule: "evident"}}
	}
	goals, records := []kernel.Goal{goal}, []kernel.Record(nil)
	if len(sums) > 1 {
		goals, _ = k.Apply(goal, kernel.Step{Rule: "parts"})
		records = []kernel.Record{{Rule: "parts"}}
	}
	for i, part := range goals {
		var summands []kernel.Summand
		for _, term := range sums[i] {
			summand := kernel.Summand{Multiplier: g.Rat(term.times), Lesser: g.Int(0), Greater: g.Int(1), Op: expr.OpLess}
			if term.fact != expr.None {
				c := cond(term.fact)
				if !g.Op(c).IsComparison() {
					continue
				}
				summand.Lesser, summand.Greater, summand.Op = g.Arg(c, 0), g.Arg(c, 1), g.Op(c)
			}
			summands = append(summands, summand)
		}
		step := kernel.Combination(g.Int(1), summands)
		if _, err := k.Apply(part, step); err != nil {
			return nil
		}
		records = append(records, recorded(k, &kernel.Derivation{Goal: part, Step: step})...)
	}
	if len(goals) == 0 {
		return nil
	}
	return records
}
