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
	} {
		err := kernel.Check(context.Background(), oneProblem(t, c.claim), forged(c.steps))
		if err == nil || !strings.Contains(err.Error(), c.failsAt) {
			t.Errorf("%s: got %v, want a failure at %s", name, err, c.failsAt)
		}
	}
}
