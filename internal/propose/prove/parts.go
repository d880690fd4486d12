package prove

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

const (
	// partsBudgetFactor lets each of several parts have a budget like the whole's.
	partsBudgetFactor = 8
	// mostShared is how many variables the parts may share. With more, a part is hardly easier than the whole.
	mostShared = 2
)

// byParts is for the sums that a general proof does not see as such: those over 1..3, say, which are written out,
// and those of one named family's formulas. It groups the addends by their variables, and proves each group by itself.
func (s *strategy) byParts(g goal) *derivation {
	if _, op, ok := s.k.Gap(g); !ok || op == expr.OpEqual || len(s.g.Vars(g.Show)) < 3 {
		return nil
	}
	// An inequality that brings in other variables ties the parts together.
	if slices.ContainsFunc(assumed(g.Region), func(h node) bool {
		return s.g.Op(h) != expr.OpEqual && slicex.Overlap(s.g.Vars(h), s.g.Vars(g.Show)) && len(s.g.Vars(h, g.Show)) > len(s.g.Vars(g.Show))
	}) {
		return nil
	}
	lesser := s.k.Addends(s.g.Arg(g.Show, 0))
	addends := slices.Concat(lesser, s.k.Addends(s.g.Arg(g.Show, 1)))
	groups := s.groups(addends, len(g.Box))
	if groups == nil {
		return nil
	}
	numbers, gaps := make([]string, len(addends)), slices.Repeat([]node{s.g.Int(0)}, len(groups))
	for i, addend := range addends {
		k := slices.IndexFunc(groups, func(own []int) bool { return slicex.Overlap(own, s.g.Vars(addend)) })
		if numbers[i] = strconv.Itoa(k + 1); i < len(lesser) {
			addend = s.g.Neg(addend)
		}
		if k >= 0 {
			gaps[k] = s.g.Add(gaps[k], addend)
		}
	}
	// A part keeps only the hypotheses that are about no other.
	alone := func(part goal) goal {
		return part.On(without(part.Region, slices.DeleteFunc(part.Conds(), func(h node) bool {
			return !slices.ContainsFunc(groups, func(own []int) bool {
				return slicex.Overlap(own, s.g.Vars(h)) && !slicex.Overlap(own, s.g.Vars(part.Show))
			})
		})))
	}
	proveAlone := func(part goal) *derivation {
		kept := alone(part).Conds()
		return s.by(part, step("drop", slices.DeleteFunc(part.Conds(), func(h node) bool { return slices.Contains(kept, h) })...), s.deepen)
	}
	for _, spares := range [][]node{slices.Repeat([]node{s.g.Int(0)}, len(groups)), s.lagrangeTerms(g, gaps)} {
		st := stepWith("separate", strings.Join(numbers, " "), spares...)
		parts, err := s.k.Apply(g, st)
		last := len(parts) - 1
		if err != nil || g.Tape().Truth(s.g.Substitute(parts[last].Show, s.centre(g))).Fails() ||
			slices.ContainsFunc(parts[:last], func(part goal) bool { return s.samples.isFalse(alone(part)) }) {
			continue
		}
		if d := s.withoutSamples(st, append(slices.Repeat([]tactic{proveAlone}, last), s.deepen)...)(g); d != nil {
			return d
		}
	}
	return nil
}

// groups leaves out the variables that are in most addends until the rest fall apart, or is nil.
func (s *inspector) groups(addends []node, vars int) [][]int {
	uses := make([]int, vars)
	for _, addend := range addends {
		for _, v := range s.g.Vars(addend) {
			uses[v]++
		}
	}
	for range mostShared + 1 {
		var groups [][]int
		for _, addend := range addends {
			own := slices.DeleteFunc(s.g.Vars(addend), func(v int) bool { return uses[v] == 0 })
			union := slices.Clone(own)
			groups = slices.DeleteFunc(groups, func(other []int) bool {
				if slicex.Overlap(other, own) {
					union = append(union, other...)
				}
				return slicex.Overlap(other, own)
			})
			if slices.Sort(union); len(union) > 0 {
				groups = append(groups, slices.Compact(union))
			}
		}
		if len(groups) > 1 {
			return groups
		}
		uses[slices.Index(uses, slices.Max(uses))] = 0
	}
	return nil
}

// centre gives equal values to the variables of each hypothesis x + y + ... == constant.
func (s *inspector) centre(g goal) map[node]node {
	centre := map[node]node{}
	for _, h := range g.Conds() {
		if s.g.Op(h) != expr.OpEqual || !s.g.IsConstant(s.g.Arg(h, 1)) {
			continue
		}
		if terms := s.summands(s.g.Arg(h, 0)); !slices.ContainsFunc(terms, func(n node) bool { return s.g.Op(n) != expr.OpVar }) {
			for _, x := range terms {
				centre[x] = s.g.Div(s.g.Arg(h, 1), s.g.Int(int64(len(terms))))
			}
		}
	}
	return centre
}

// lagrangeTerms are the tangents of the gaps at the centre, whose total the hypotheses fix. With no centre there are none.
func (s *strategy) lagrangeTerms(g goal, gaps []node) (tangents []node) {
	centre := s.centre(g)
	if len(centre) == 0 {
		return nil
	}
	for _, gap := range gaps {
		tangent := s.g.Substitute(gap, centre)
		for _, v := range s.g.Vars(gap) {
			x := s.g.Var(v)
			if at, summed := centre[x]; summed && s.g.Diff(gap, x) != expr.None {
				tangent = s.g.Add(tangent, s.g.Mul(s.g.Substitute(s.g.Diff(gap, x), centre), s.g.Sub(x, at)))
			}
		}
		tangents = append(tangents, s.forms.simplify(g.Region, tangent))
	}
	return tangents
}
