package prove

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// separator proves an inequality between sums one coordinate at a time.
type separator struct {
	*engine
	rewriter *rewriter
	// provePart is the whole search, which each part gets anew.
	provePart tactic
}

// separation parts the addends of an inequality by the variables that they hold: a part for each
// coordinate of its vectors, and part 0 for the addends that hold only shared variables.
type separation struct {
	// numbers gives the part of each addend, and own the variables of each part from 1 on.
	numbers []int
	own     [][]int
	// gaps are the greater side's addends less the lesser side's, for each part from 1 on.
	gaps []node
}

// separately proves an inequality between sums one coordinate at a time.
func (s *separator) separately(g goal) *derivation {
	// With fewer variables, the general search does as well.
	const fewestVars = 3
	if _, op, ok := s.k.Gap(g); !ok || op == expr.OpEqual || len(s.g.Vars(g.Show)) < fewestVars || g.Tape().Truth(g.Show).Holds() {
		return nil
	}
	if s.hasFactor(s.g.Arg(g.Show, 0), expr.OpSqrt) && s.hasFactor(s.g.Arg(g.Show, 1), expr.OpSqrt) {
		return s.rewriter.applying("square", s.separately)(g)
	}
	parts, ok := s.separate(g)
	if !ok {
		return nil
	}
	data := make([]string, len(parts.numbers))
	for i, number := range parts.numbers {
		data[i] = strconv.Itoa(number)
	}
	for _, spares := range s.spares(g, parts) {
		if d := s.byParts(g, parts, stepWith("separate", strings.Join(data, " "), spares...)); d != nil {
			return d
		}
	}
	return nil
}

// separate takes as shared the variables that are in most addends, until the rest fall apart.
func (s *separator) separate(g goal) (parts separation, ok bool) {
	// With more shared variables, a part is hardly easier than the whole.
	const mostShared = 2
	lesser := s.k.Addends(s.g.Arg(g.Show, 0))
	addends := slices.Concat(lesser, s.k.Addends(s.g.Arg(g.Show, 1)))
	held, uses := make([][]int, len(addends)), make([]int, len(g.Box))
	for i, addend := range addends {
		held[i] = s.g.Vars(addend)
		for _, v := range held[i] {
			uses[v]++
		}
	}
	for shared := 0; ; shared++ {
		if parts.own = connected(held); len(parts.own) > 1 {
			break
		}
		if shared == mostShared {
			return parts, false
		}
		commonest := slices.Index(uses, slices.Max(uses))
		uses[commonest] = 0
		for i := range held {
			held[i] = slices.DeleteFunc(held[i], func(v int) bool { return v == commonest })
		}
	}
	parts.gaps = slices.Repeat([]node{s.g.Int(0)}, len(parts.own))
	for i, addend := range addends {
		part := slices.IndexFunc(parts.own, func(own []int) bool { return overlap(own, held[i]) })
		if parts.numbers = append(parts.numbers, part+1); i < len(lesser) {
			addend = s.g.Neg(addend)
		}
		if part >= 0 {
			parts.gaps[part] = s.g.Add(parts.gaps[part], addend)
		}
	}
	return parts, true
}

func overlap(a, b []int) bool {
	return slices.ContainsFunc(a, func(v int) bool { return slices.Contains(b, v) })
}

// connected joins the sets that overlap, and orders the results by their least members.
func connected(sets [][]int) (joined [][]int) {
	for _, set := range sets {
		union := slices.Clone(set)
		joined = slices.DeleteFunc(joined, func(other []int) bool {
			meets := overlap(other, set)
			if meets {
				union = append(union, other...)
			}
			return meets
		})
		if slices.Sort(union); len(union) > 0 {
			joined = append(joined, slices.Compact(union))
		}
	}
	slices.SortFunc(joined, slices.Compare)
	return joined
}

// spares guesses what each part can spare. That is nothing, unless hypotheses fix the sums of vectors. Then a
// line in their coordinates has a known total, so it may be a tangent at the centre or a chord from 0.
func (s *separator) spares(g goal, parts separation) (guesses [][]node) {
	zero, one := s.g.Int(0), s.g.Int(1)
	guesses = [][]node{slices.Repeat([]node{zero}, len(parts.own))}
	centre, origin := s.centre(g.Region), map[node]node{}
	for x := range centre {
		origin[x] = zero
	}
	tangent := func(gap, x node) node {
		if slope := s.g.Diff(gap, x); slope != expr.None {
			return s.g.Substitute(slope, centre)
		}
		return zero
	}
	chord := func(gap, x node) node {
		return s.g.Sub(s.g.Substitute(s.k.At(gap, x, one), origin), s.g.Substitute(gap, origin))
	}
	line := func(through map[node]node, slope func(gap, x node) node) (spares []node) {
		for i, gap := range parts.gaps {
			spare := s.g.Substitute(gap, through)
			for _, v := range parts.own[i] {
				x := s.g.Var(v)
				if from, summed := through[x]; summed {
					spare = s.g.Add(spare, s.g.Mul(slope(gap, x), s.g.Sub(x, from)))
				}
			}
			spares = append(spares, s.forms.simplify(g.Region, spare))
		}
		return spares
	}
	if len(centre) > 0 {
		guesses = append(guesses, line(centre, tangent), line(origin, chord))
	}
	return guesses
}

// centre gives equal values to the variables of each hypothesis x + y + ... == constant.
func (s *separator) centre(r *kernel.Region) map[node]node {
	centre := map[node]node{}
	for _, h := range r.Conds() {
		terms := s.summedVariables(h)
		for _, x := range terms {
			centre[x] = s.g.Div(s.g.Arg(h, 1), s.g.Int(int64(len(terms))))
		}
	}
	return centre
}

// byParts applies a step of the rule "separate". Samples veto it before any search begins.
func (s *separator) byParts(g goal, parts separation, st kernel.Step) *derivation {
	subgoals, err := s.k.Apply(g, st)
	if err != nil {
		return nil
	}
	last := len(subgoals) - 1
	if s.failsAtCentre(subgoals[last]) || slices.ContainsFunc(subgoals[:last], func(sub goal) bool {
		return s.samples.isFalse(sub.On(without(sub.Region, s.foreign(sub, parts))))
	}) {
		return nil
	}
	d := &derivation{Goal: g, Step: st}
	for i, sub := range subgoals {
		t := s.provePart
		if i < last {
			t = s.rule(step("drop", s.foreign(sub, parts)...), first(s.likeOneOf(d.Parts), s.provePart))
		}
		part := t(sub)
		if part == nil {
			return nil
		}
		d.Parts = append(d.Parts, part)
	}
	return d
}

// failsAtCentre stands in for samples, which seldom meet an equation.
func (s *separator) failsAtCentre(g goal) bool {
	return g.Tape().Truth(s.g.Substitute(g.Show, s.centre(g.Region))).Fails()
}

// foreign lists the hypotheses of a subgoal that are about other parts than its own.
func (s *separator) foreign(g goal, parts separation) []node {
	ours := s.g.Vars(g.Show)
	return slices.DeleteFunc(g.Conds(), func(h node) bool {
		theirs := s.g.Vars(h)
		return !slices.ContainsFunc(parts.own, func(own []int) bool { return overlap(own, theirs) && !overlap(own, ours) })
	})
}

// likeOneOf repeats the proof of an earlier part that differs only in the names of its variables.
func (s *separator) likeOneOf(earlier []*derivation) tactic {
	return func(g goal) *derivation {
		ours := s.g.Vars(g.Show)
		for _, dropped := range earlier {
			model, rename := dropped.Parts[0], map[node]node{}
			theirs := s.g.Vars(model.Goal.Show)
			for i := range min(len(ours), len(theirs)) {
				rename[s.g.Var(theirs[i])] = s.g.Var(ours[i])
			}
			if r := expr.NewRewriter(s.g, s.g, rename); r.Rewrite(model.Goal.Show) == g.Show {
				return s.repeat(g, model, r)
			}
		}
		return nil
	}
}

func (s *separator) repeat(g goal, model *derivation, rename *expr.Rewriter) *derivation {
	d := &derivation{Goal: g, Step: stepWith(model.Step.Rule, model.Step.Data)}
	for _, term := range model.Step.Terms {
		d.Step.Terms = append(d.Step.Terms, rename.Rewrite(term))
	}
	subgoals, err := s.k.Apply(g, d.Step)
	if err != nil || len(subgoals) != len(model.Parts) {
		return nil
	}
	for i, sub := range subgoals {
		part := s.repeat(sub, model.Parts[i], rename)
		if part == nil {
			return nil
		}
		d.Parts = append(d.Parts, part)
	}
	return d
}
