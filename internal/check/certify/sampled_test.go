package certify

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// countFailures judges a constant claim on the samples of so many seeds.
func countFailures(t *testing.T, show string, seeds uint64, samples int, risk float64) (failures int, last Sampled) {
	t.Helper()
	file, err := instance.Load("sampled", []byte("claim c\nshow "+show), nil)
	if err != nil {
		t.Fatal(err)
	}
	p, point, err := file.Claims()[0].At(nil)
	if err != nil || !Samples(p) {
		t.Fatalf("%s is not sampled: %v", show, err)
	}
	for seed := range seeds {
		last = judgeAtRisk(t.Context(), p, point, machine.Sampling{Seed: seed, Samples: samples, Risk: risk})
		if last.Status == Fails {
			failures++
		}
	}
	return failures, last
}

// A risk of 1e-9 cannot be measured, so this runs the same code at one that can. On the
// rare event, an interval from the normal approximation would be wrong four times in five.
func TestFalseAlarmsOnEqualities(t *testing.T) {
	const seeds, samples, risk = 100, 256, 0.1
	for _, equality := range []string{
		"E(max(x) for x ~ iid(Uniform(0, 1), 4)) == 4/5",
		"Pr(max(x) < 1/10 for x ~ iid(Uniform(0, 1), 3)) == 1/1000",
		"E(max(x) for x ~ iid(Normal(0, 1), 3)) == 3/(2*sqrt(pi))",
		"E(exp(min(x)) for x ~ iid(Exponential(5), 3)) == 15/14",
		"E(max(x) for x ~ iid(Laplace(0, 1), 3)) == -E(min(x) for x ~ iid(Laplace(0, 1), 3))",
	} {
		alarms, last := countFailures(t, equality, seeds, samples, risk)
		t.Logf("%d false alarms in %d: %s", alarms, seeds, equality)
		if alarms > risk*seeds || last.Unbounded {
			t.Errorf("%s: %d false alarms in %d; unbounded: %v", equality, alarms, seeds, last.Unbounded)
		}
	}
	if found, _ := countFailures(t, "E(max(x) for x ~ iid(Uniform(0, 1), 4)) == 9/10", seeds, samples, risk); found < seeds*3/4 {
		t.Errorf("a false equality failed only %d times in %d", found, seeds)
	}
}

func TestHeavyTailsCannotBeTold(t *testing.T) {
	// The mean is infinite, and every sample's is small.
	failures, last := countFailures(t, "E(1/max(x)^3 for x ~ iid(Uniform(0, 1), 3)) >= 1e6", 1, 1024, 0.1)
	if failures > 0 || !last.Unbounded {
		t.Errorf("%d failures; unbounded: %v", failures, last.Unbounded)
	}
}
