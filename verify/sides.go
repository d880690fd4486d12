package verify

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// mostTellingFirst orders the shapes by the points that they have to show. Among those that are all but tied, the simplest is first.
func (c *checker) mostTellingFirst() []*shape {
	const tied = 1e-6
	rank := func(s *shape) float64 {
		if s.shown.Tidy == nil {
			return math.Inf(1)
		}
		return max(s.shown.Rank, math.Floor(s.shown.Rank)+tied)
	}
	return slices.SortedStableFunc(slices.Values(c.shapes), func(a, b *shape) int { return cmp.Compare(rank(a), rank(b)) })
}

// tightestStep is the conclusion whose sides are nearest in ratio. An equation comes after the others, and 0 <= 0 last.
func tightestStep(p *problem.Problem, j certify.Judgement) (tightest int) {
	const mostCompared = 8
	if first := slices.IndexFunc(p.Steps, isShow); first >= 0 && first == p.LastShow() {
		return first // the sides of a long sum take seconds
	}
	var least *big.Float
	compared := 0
	for i, step := range p.Steps {
		if step.Kind != problem.Show || compared == mostCompared {
			continue
		}
		compared++
		closeness := big.NewFloat(3)
		if sides := j.Sides(i); sides != nil && !strings.Contains(step.Text, "==") {
			size := bigival.Add(bigival.Abs(sides[0], 64), bigival.Abs(sides[1], 64), 64)
			if ratio := bigival.Div(bigival.Abs(bigival.Sub(sides[0], sides[1], 64), 64), size, 64); ratio.IsBounded() {
				closeness = ratio.Lo()
			} else if closeness.SetInt64(2); size.IsBounded() {
				closeness.SetInt64(4)
			}
		}
		if least == nil || closeness.Cmp(least) < 0 {
			tightest, least = i, closeness
		}
	}
	return tightest
}

// link writes a conclusion and its sides, with enough digits to show how they differ.
func link(p *problem.Problem, j certify.Judgement, step int) (text string, lhs, rhs *wire.Enclosure) {
	const leastDigits, mostDigits = 17, 6000
	sides := j.Sides(step)
	if sides == nil || sides[0].CanBeUndefined() || sides[1].CanBeUndefined() {
		return p.Steps[step].Text, nil, nil
	}
	digits := leastDigits
	if gap := bigival.Abs(bigival.Sub(sides[0], sides[1], 64), 64); gap.IsBounded() && gap.Lo().Sign() > 0 && sides[0].Lo().Sign() != 0 {
		digits = min(max(digits, (sides[0].Lo().MantExp(nil)-gap.Lo().MantExp(nil))*3/10+6), mostDigits)
	}
	return p.Steps[step].Text, enclosure(sides[0], digits), enclosure(sides[1], digits)
}

func enclosure(x bigival.Interval, digits int) *wire.Enclosure {
	var e wire.Enclosure
	e.Lo, e.Hi = x.Text(digits)
	return &e
}
