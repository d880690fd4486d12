package prove

import (
	"context"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
)

// forged reads steps of the form "rule: terms: data", between semicolons.
func forged(steps string) *kernel.Proof {
	proof := &kernel.Proof{Format: kernel.Format}
	for step := range strings.SplitSeq(steps, ";") {
		fields := strings.Split(step+"::", ":")
		proof.Steps = append(proof.Steps, kernel.Record{
			Rule: strings.TrimSpace(fields[0]), Terms: strings.TrimSpace(fields[1]), Data: strings.TrimSpace(fields[2]),
		})
	}
	return proof
}

// Each certificate is for a false claim, and must fail at the step that is false.
func TestForgedCertificates(t *testing.T) {
	for name, c := range map[string]struct{ claim, steps, failsAt string }{
		"a sum is both 0 and 1 between two whole ends": {
			"for n in 0..1; show sum(t for t in 1..n) >= 0 and n <= 0",
			`evident; have: x0 1 + 1 - x0 eq; identity; generalize: x0 1 + 1 - 0 1: []; evident;
			replace: x0 x1; parts; evident; evident; have: 0 #0 le; evident; parts; evident;
			monotone: x1: lower; evident; have: #0 0 le 1 #0 le;
			widen: x1 0 1: [); evident; evident; widen: x1 0 1: (]; evident; evident; evident`,
			"step 22 ",
		},
		"a sum with the weight 0":               {"for x in reals; show 0 <= x", "evident; combine: 0", "step 2 "},
		"a weight that vanishes at an end":      {"for x in [0, 1], y in reals; assume 0 <= x*y; show 0 <= y", "evident; evident; evident; combine: x0 1 0 x0 x1 *: le", "step 4 "},
		"a negative weight":                     {"for x in (0, 1); show x <= 0", "evident; combine: -1 1 0 x0: lt", "step 2 "},
		"a negative multiplier":                 {"for x in [0, 1]; show x <= 0", "evident; combine: 1 -1 0 x0: le", "step 2 "},
		"a comparison that is no hypothesis":    {"for x in reals; show 0 <= x", "evident; combine: 1 1 0 x0: le", "step 2 "},
		"an inequality used as an equation":     {"for x in [0, 1]; show x <= 0", "evident; combine: 1 -1 0 x0: eq", "step 2 "},
		"a strict goal from a square":           {"for x in reals; show 0 < x^2", "evident; combine: 1 1 0 x0 ^2: le", "step 2 "},
		"a square taken for positive":           {"for x in reals; show 0 < x^2", "evident; combine: 1 1 0 x0 ^2: lt", "step 2 "},
		"a strict term that is multiplied by 0": {"for x in [0, 1]; show 0 < x", "evident; combine: 1 x0 0 1: lt", "step 2 "},
		"an equation from one of its sides":     {"for x in [0, 1]; show 0 == x", "evident; combine: 1 1 0 x0: le", "step 2 "},
		"a wrong identity":                      {"for x in reals; show x <= x^2", "evident; combine: 1 1 0 x0 1/2 - ^2: le", "step 2 "},
		"a comparison that is a connective":     {"for x in reals; show 0 <= x", "evident; combine: 1 1 0 x0: or", "step 2 "},
		"a multiplier with a pole":              {"for x, y in reals; assume x == 0; show 0 <= y", "evident; evident; evident; combine: 1 x1 x0 / 0 x0: eq", "step 4 "},
		"a goal that is undefined at a point":   {"for x in [0, 1]; show 0 <= x/x", "evident; combine: 1 1 0 1: le", "step 2 "},
		"infinite sides that cancel": {
			"for x in [0, 1], y in reals; assume log(x) <= log(x) + y; show 0 <= y",
			"evident; evident; evident; combine: 1 1 x0 log @0 x1 +: le", "step 4 ",
		},
	} {
		err := kernel.Check(context.Background(), oneProblem(t, c.claim), forged(c.steps))
		if err == nil || !strings.Contains(err.Error(), c.failsAt) {
			t.Errorf("%s: got %v, want a failure at %s", name, err, c.failsAt)
		}
	}
}
