package verifytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/input/claimfile"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

// Formula is a number in the claim language, with the inputs on which to compare a Go function with it.
//
// Inputs are different float64 values that lie exactly in their domains and meet the hypotheses: the
// entries of a point on a simplex add up to exactly 1. The witness lines of Over come first. The rest
// include ends, zeros, nearly equal arguments, the points where the formula changes branch with the floats
// beside them and, where a domain is unbounded, the whole range of float64; an unbounded integer stays
// within 2^20 of 0 or of its end. The formula is enclosed at that exact input, so a difference is certain.
//
//   - A panic always fails.
//   - NaN fails where the formula has a value, and is the only result that passes where it has none.
//   - An infinite result stands for all the numbers beyond the largest float64.
//   - An input fails if the formula cannot be computed there well enough to tell, unless AllowUndecided is set.
//
// The test also fails if too few inputs met the hypotheses.
type Formula struct {
	// Over is the lines of a claim that come before its show: for, assume, witness, let, seq,
	// def and import. It is one line in the simplest case: "for k in 2..8, p, q in simplex(k)".
	Over string
	// Value is the formula, such as "kl(p, q)". For a function that returns a vector,
	// let Over bind an index too.
	Value string
	// A result may be off by Abs + Rel·max(|Value|, 2^-1022), where the last term allows
	// for underflow. If both are 0, even a rounding error fails.
	Abs, Rel float64
	// Trials is how many inputs to try. 0 means 1000.
	Trials int
	// Seed picks the inputs.
	Seed uint64
	// AllowUndecided skips the inputs at which the comparison passes the limits on precision
	// or work, so long as they are no more than those that pass. The function goes untested there.
	AllowUndecided bool
}

// Agrees fails the test, with a shrunk input, if f differs from the formula by more than it allows.
func Agrees(t testing.TB, formula Formula, f func(Input) float64) {
	t.Helper()
	comparison{Formula: formula, f: f, notBelow: true, notAbove: true}.test(t)
}

// AtLeast fails the test, with a shrunk input, if f is below the formula by more than it allows.
func AtLeast(t testing.TB, formula Formula, f func(Input) float64) {
	t.Helper()
	comparison{Formula: formula, f: f, notBelow: true}.test(t)
}

// AtMost fails the test, with a shrunk input, if f is above the formula by more than it allows.
func AtMost(t testing.TB, formula Formula, f func(Input) float64) {
	t.Helper()
	comparison{Formula: formula, f: f, notAbove: true}.test(t)
}

type comparison struct {
	Formula
	f                  func(Input) float64
	notBelow, notAbove bool
}

// defaultTrials takes well under a second for a formula with no integral.
const defaultTrials = 1000

func (c comparison) test(t testing.TB) {
	t.Helper()
	c.Trials = cmp.Or(c.Trials, defaultTrials)
	switch seen, err := c.search(context.Background()); {
	case err != nil:
		t.Error(err)
	case seen.outcomes[undecided] > 0 && !c.AllowUndecided:
		t.Errorf("the function could not be compared with %s at every input: %v%s", c.Value, seen, seen.firstUndecided)
	case seen.outcomes[passed] < seen.leastToPass(c.Trials):
		t.Errorf("too few inputs could be compared with %s: %v", c.Value, seen)
	default:
		t.Logf("%s: %v", c.Value, seen)
	}
}

// tally counts the inputs that showed no failure.
type tally struct {
	outcomes [tooLow]int
	inputs.Skipped
	firstUndecided string
}

// leastToPass is a tenth of the trials. A small domain has fewer inputs, which come again and again, and then a tenth of those will do.
func (t tally) leastToPass(trials int) int {
	tried := t.outcomes[passed] + t.outcomes[undecided] + t.outcomes[bothUndefined]
	return max(trials/10-t.Repeated, tried/10, t.outcomes[undecided], 1)
}

func (t tally) String() string {
	return fmt.Sprintf("%d passed, %d undecided, %d undefined on both sides, %d outside the domains and hypotheses",
		t.outcomes[passed], t.outcomes[undecided], t.outcomes[bothUndefined], t.Outside)
}

// search returns the first failure as its error.
func (c comparison) search(ctx context.Context) (seen tally, err error) {
	if !(c.Abs >= 0 && c.Rel >= 0) || math.IsInf(c.Abs+c.Rel, 1) || c.Trials < 0 {
		return seen, errors.New("a Formula's Abs, Rel and Trials must be finite and not negative")
	}
	formula, err := inputs.Parse(
		inputs.Text{Name: "in the Formula, Over", Source: c.Over}, inputs.Text{Name: "in the Formula, Value", Source: c.Value}, claimfile.Read)
	if err != nil {
		return seen, err
	}
	s := &subject{}
	seen.Skipped, err = formula.Visit(ctx, inputs.Options{Count: c.Trials, Seed: c.Seed}, func(in inputs.Input) error {
		if len(in.Dims) > 0 {
			return fmt.Errorf("in the Formula, Value is a vector or a matrix, but the function returns a number\n"+
				"    hint: bind an index in Over, as in for i in 1..%d, and compare one entry", in.Dims[0])
		}
		if s.space != in.Space {
			s = newSubject(c, in.Space)
		}
		found := s.try(ctx, in)
		if found.outcome.isFailure() {
			// A function with a state may not fail twice, so each failure is kept as it is seen.
			in.Shrink(ctx, func(smaller inputs.Input) bool {
				next := s.try(ctx, smaller)
				if next.outcome == found.outcome {
					found = next
				}
				return next.outcome == found.outcome
			})
			return errors.New(s.describe(ctx, found))
		}
		if seen.outcomes[found.outcome]++; found.outcome == undecided && seen.firstUndecided == "" {
			seen.firstUndecided = field("first at", in.String()) +
				field("cause", "the formula passes the limits on precision or work there") +
				field("hint", "narrow the domain, or set AllowUndecided to leave such inputs untested")
		}
		return nil
	})
	return seen, err
}
