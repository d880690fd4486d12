package verifytest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/theory"
)

// Formula is a number in the claim language, with the inputs on which to compare a Go function with it.
//
// Inputs are float64 values that lie exactly in their domains and meet the hypotheses: the
// entries of a point on a simplex add up to exactly 1. They include ends, zeros, nearly
// equal arguments and, where a domain is unbounded, the whole range of float64; an unbounded
// integer stays within 2^20 of 0 or of its end. The formula is enclosed at that exact input,
// so a test fails only on a certain difference.
//
//   - A panic always fails.
//   - NaN fails where the formula has a value, and is the only result that passes where it has none.
//   - An infinite result stands for all the numbers beyond the largest float64.
//
// The test also fails if too few inputs met the hypotheses and could be decided.
type Formula struct {
	// Over is the lines of a claim that come before its show: for, assume, let, seq, def
	// and import. It is one line in the simplest case: "for k in 2..8, p, q in simplex(k)".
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

const (
	defaultTrials = 1000
	mostShapes    = 64
	// drawsPerTrial limits the wait for an input that meets the hypotheses.
	drawsPerTrial = 20
)

func (c comparison) test(t testing.TB) {
	t.Helper()
	c.Trials = cmp.Or(c.Trials, defaultTrials)
	var seen tally
	var err error
	if limit := expr.Guard(func() { err = c.search(&seen) }); limit != nil {
		err = limit
	}
	switch {
	case err != nil:
		t.Error(err)
	case seen[passed] < max(c.Trials/10, seen[undecided], 1):
		t.Errorf("too few inputs could be compared with %s: %v", c.Value, seen)
	default:
		t.Logf("%s: %v", c.Value, seen)
	}
}

// search takes the shapes simplest first, so that a failure comes in few dimensions.
func (c comparison) search(seen *tally) error {
	claim, err := c.claim()
	if err != nil {
		return err
	}
	shapes, _ := claim.Shapes(min(mostShapes, c.Trials), montecarlo.Stream(c.Seed, "shapes"))
	for i, shape := range shapes {
		p, err := claim.Lower(shape)
		if err != nil {
			return withoutPositions(err)
		}
		s, src := newSubject(c, p), montecarlo.Stream(c.Seed, "inputs", uint64(i))
		share := (c.Trials + len(shapes) - 1 - i) / len(shapes)
		for draws, tried := 0, 0; draws < drawsPerTrial*share && tried < share; draws++ {
			x := s.domain.draw(src)
			found := s.try(x)
			if found.outcome.isFailure() {
				x = s.domain.shrink(x, func(y []float64) bool { return s.try(y).outcome == found.outcome })
				// A function with a state may not fail twice.
				if shrunk := s.try(x); shrunk.outcome == found.outcome {
					found = shrunk
				}
				return errors.New(s.describe(found))
			}
			if seen[found.outcome]++; found.outcome != outside {
				tried++
			}
		}
	}
	return nil
}

// claim wraps the formula in a claim whose one conclusion has the value as its left side.
func (f Formula) claim() (*instance.Claim, error) {
	if !(f.Abs >= 0 && f.Rel >= 0) || math.IsInf(f.Abs+f.Rel, 1) || f.Trials < 0 {
		return nil, errors.New("a Formula's Abs, Rel and Trials must be finite and not negative")
	}
	if _, err := syntax.ParseExpr("Value", f.Value); err != nil {
		return nil, err
	}
	claims, err := theory.Parse("Formula", fmt.Appendf(nil, "claim formula\n%s\nshow (\n%s\n) <= 0\n", f.Over, f.Value))
	if err != nil {
		return nil, withoutPositions(err)
	}
	claim := (*instance.Claim)(claims[0])
	simplest, _ := claim.Shapes(1, montecarlo.Stream(0, "shapes"))
	p, err := claim.Lower(simplest[0])
	if err != nil {
		return nil, withoutPositions(err)
	}
	if first := slices.IndexFunc(p.Steps, isShow); len(claims) > 1 || first >= 0 && first < len(p.Steps)-1 {
		return nil, errors.New("a Formula's Over cannot have a claim or a show line")
	}
	return claim, nil
}

func isShow(step problem.Step) bool { return step.Kind == problem.Show }

// withoutPositions drops the line numbers of the wrapped text, which the user never sees.
// Each error still shows its line with a caret.
func withoutPositions(err error) error {
	list, ok := errors.AsType[syntax.ErrorList](err)
	if !ok {
		return err
	}
	texts := make([]string, len(list))
	for i, e := range list {
		if texts[i] = e.Error(); e.Pos.File() == "Formula" {
			texts[i] = strings.Replace(texts[i], e.Pos.String(), "in the Formula", 1)
		}
	}
	return errors.New(strings.Join(texts, "\n"))
}
