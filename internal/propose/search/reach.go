package search

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
)

// Reach says for which values of a const one point fails.
type Reach struct {
	// Value is the weakest at which it was seen to fail.
	Value *big.Rat
	// Limit is where the point stops failing, to constantDigits digits, and never beyond it.
	// It is nil if the point fails for every value that was tried.
	Limit *big.Rat
	// Weaker is +1 if a larger const makes the claim weaker, and -1 if a smaller one does.
	Weaker int
	// Unsure says that the point was undecided just past the Limit, so that it may fail further.
	Unsure bool
}

// Probe decides one point at a value of the const.
type Probe func(value *big.Rat) certify.Status

func (p Probe) spares(value *big.Rat) (spared, certain bool) {
	status := p(value)
	return status != certify.Fails, status != certify.Undecided
}

const (
	// constantDigits stays well within what float64 can tell apart.
	constantDigits = 10
	// firstStepDivisor starts at about half of float64's digits.
	firstStepDivisor = 1 << 27
	// spareStepGrowth lets mostSteps cover over 40 decades.
	spareStepGrowth = 8
	// hairBits is far past constantDigits, and within the precision of a probe.
	hairBits = 150
)

// spare finds a value near a failing one at which the point does not fail, or nil.
func (p Probe) spare(value *big.Rat, directions []int) (spared *big.Rat, direction int, undecided bool) {
	// A stray value, such as one that divides by zero, says nothing of the rest.
	const mostSteps, strays = 48, 2
	unknown := 0
	step := new(big.Rat).Abs(value)
	if step.Sign() == 0 {
		step.SetInt64(1)
	}
	step.Quo(step, big.NewRat(firstStepDivisor, 1))
	for range mostSteps {
		for _, direction := range directions {
			c := new(big.Rat).Mul(step, big.NewRat(int64(direction), 1))
			switch p(c.Add(c, value)) {
			case certify.Holds, certify.Inadmissible:
				return c, direction, false
			case certify.Undecided:
				unknown++
			}
		}
		step.Mul(step, big.NewRat(spareStepGrowth, 1))
	}
	return nil, directions[0], unknown > strays
}

// FindReach bisects from a value at which a point fails. exact must tell apart values that floats cannot.
// If weaker is 0 it finds the direction too. It reports false if the probes left too much undecided.
func FindReach(probe, exact Probe, value *big.Rat, weaker int) (Reach, bool) {
	// Enough to halve the longest step of spare down to constantDigits.
	const mostCuts = 100
	// A tie at one value may be undecided. More than that hide where the point stops failing.
	const ties = 1
	directions := []int{weaker}
	if weaker == 0 {
		directions = []int{1, -1}
	}
	spared, weaker, undecided := probe.spare(value, directions)
	r, unknown := Reach{Value: value, Weaker: weaker}, 0
	if spared == nil {
		return r, !undecided
	}
	for range mostCuts {
		middle := new(big.Rat).Add(r.Value, spared)
		middle = roundDigits(middle.Quo(middle, big.NewRat(2, 1)), constantDigits, 0)
		if r.Value.Sign()*spared.Sign() < 0 {
			middle = new(big.Rat)
		}
		if middle.Cmp(r.Value)*middle.Cmp(spared) >= 0 {
			break
		}
		if isSpared, certain := probe.spares(middle); !isSpared {
			r.Value = middle
		} else if spared = middle; certain {
			unknown = 0
		} else {
			unknown++
		}
	}
	// If the point fails to within a hair of the spared value, that is its limit exactly.
	r.Limit, r.Unsure = roundDigits(r.Value, constantDigits, -weaker), unknown > ties
	hair := new(big.Rat).Sub(r.Value, spared)
	hair.Quo(hair, new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), hairBits)))
	if short := roundDigits(spared, constantDigits, 0); exact(hair.Add(hair, short)) == certify.Fails {
		r.Limit = short
	} else if r.Limit.Cmp(r.Value) == -weaker && probe(r.Limit) == certify.Fails {
		r.Value = r.Limit // the first value had more digits, and the limit must not lie behind the value
	}
	return r, true
}

// StopsAt reports whether the point certainly does not fail one unit in the last printed digit past a limit.
func (p Probe) StopsAt(limit *big.Rat, weaker int) bool {
	past := new(big.Rat).Abs(limit)
	past.Mul(past, big.NewRat(int64(weaker), 1<<50))
	spared, certain := p.spares(roundDigits(past.Add(past, limit), constantDigits, weaker))
	return spared && certain
}

// Beyond rounds a value to so many significant digits, toward weaker.
func Beyond(value *big.Rat, digits, weaker int) *big.Rat { return roundDigits(value, digits, weaker) }
