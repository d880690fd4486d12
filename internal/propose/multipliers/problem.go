// Package multipliers writes the gap of an inequality as a sum of multipliers times hypotheses,
// and of squares, for all values of some parameters at once. Where there is no such sum, it looks
// for vectors and values that break the inequality. Nothing trusts it. See docs/proofs.md.
//
// Each function counts its work on a Meter, whose Poll may abandon the call.
package multipliers

import (
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/sdp"
)

// Relation compares a gap with 0.
type Relation int

// The relations.
const (
	AtLeast Relation = iota
	Above
	Equal
)

// Condition says that a gap, whose exponents are whole, is at least, above or equal to 0.
type Condition struct {
	Gap      poly.Frac
	Relation Relation
}

// Gram gives the variable that is the inner product of each two of some vectors, its leaves.
type Gram [][]int

// Problem says that the goal holds wherever the hypotheses do and each Gram is positive semidefinite.
//
// A variable is a parameter, on which multipliers may depend, or an unknown, in which every
// condition is linear. The range of a parameter is given by hypotheses like any other.
type Problem struct {
	Hypotheses []Condition
	Goal       Condition
	Grams      []Gram
	// Parameters lists variables that must be parameters. So is any other that cannot be an
	// unknown; of two that are multiplied, the earlier.
	Parameters []int
	// Whole lists the parameters that Samples keeps whole.
	Whole []int
}

// Values gives numbers to variables.
type Values map[int]*big.Rat

// Meter counts work.
type Meter = sdp.Meter

// TooLargeError says that a problem was refused for its size.
type TooLargeError = sdp.TooLargeError

var (
	// ErrNotFound says that a search ended with nothing.
	ErrNotFound = errors.New("nothing was found")
	// ErrFails says that at some values of the parameters no multipliers seem to exist, so that
	// Refute may well succeed.
	ErrFails = errors.New("the goal does not seem to follow from the hypotheses")
	// ErrNotLinear says that an inner product, or a number to be chosen, does not enter linearly.
	ErrNotLinear = errors.New("the problem is not linear in its unknowns")
)

// fixed is the problem at some values, if it has no pole there.
func (a *arithmetic) fixed(p Problem, at Values) (_ Problem, ok bool) {
	p.Hypotheses = slices.Clone(p.Hypotheses)
	p.Parameters = slices.DeleteFunc(slices.Clone(p.Parameters), func(v int) bool { return at[v] != nil })
	ok = a.Try(func() {
		p.Goal.Gap = a.fix(p.Goal.Gap, at)
		for i, h := range p.Hypotheses {
			p.Hypotheses[i].Gap = a.fix(h.Gap, at)
		}
	})
	return p, ok
}

// At is the problem with numbers for some variables.
func (p Problem) At(m Meter, at Values) (Problem, error) {
	return calculate(m, func(a *arithmetic) (Problem, error) {
		fixed, ok := a.fixed(p, at)
		if !ok {
			return fixed, ErrNotFound
		}
		return fixed, nil
	})
}

func (r Relation) holds(sign int) bool { return sign > 0 && r != Equal || sign == 0 && r != Above }

// unknownsOf divides the variables into unknowns and parameters, but for those to be chosen.
func (a *arithmetic) unknownsOf(p Problem, chosen []int) (unknown map[int]bool, parameters []int, err error) {
	// Two variables clash if they cannot both be unknowns. One that cannot be any clashes with itself.
	clashes := map[int]map[int]bool{}
	for _, c := range append(slices.Clone(p.Hypotheses), p.Goal) {
		num, den := a.Expand(c.Gap)
		for i, t := range slices.Concat(num, den) {
			a.Spend(len(t.Mono))
			for _, x := range t.Mono {
				if clashes[x.Var] == nil {
					clashes[x.Var] = map[int]bool{}
				}
				for _, y := range t.Mono {
					if x.Var != y.Var || i >= len(num) || x.Exp != poly.Whole(1) {
						clashes[x.Var][y.Var] = true
					}
				}
			}
		}
		a.poll()
	}
	unknown = map[int]bool{}
	free := func(v int) bool {
		for other := range clashes[v] {
			if other == v || unknown[other] {
				return false
			}
		}
		return !slices.Contains(p.Parameters, v)
	}
	for _, gram := range p.Grams {
		for _, v := range slices.Concat(gram...) {
			if unknown[v] = free(v); !unknown[v] {
				return nil, nil, ErrNotLinear
			}
		}
	}
	for _, v := range slices.Backward(slices.Sorted(maps.Keys(clashes))) {
		if !slices.Contains(chosen, v) {
			if unknown[v] = free(v); !unknown[v] {
				parameters = append(parameters, v)
			}
		}
	}
	slices.Reverse(parameters)
	return unknown, parameters, nil
}
