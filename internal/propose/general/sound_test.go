package general

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// method is x[t + 1] = x[t] - step*grad(f, x[t]) + momentum*(x[t] - x[t - 1]), from rest, for a few steps.
type method struct {
	steps           []*big.Rat
	momentum        *big.Rat
	least, greatest *big.Rat
}

// onQuadratic is norm(x[n] - best)^2/norm(x[0] - best)^2 on the quadratic of one curvature.
func (m method) onQuadratic(curvature *big.Rat) *big.Rat {
	before, x := big.NewRat(1, 1), big.NewRat(1, 1)
	for _, step := range m.steps {
		push, pull := new(big.Rat).Sub(x, before), new(big.Rat).Mul(step, curvature)
		next := new(big.Rat).Sub(x, pull.Mul(pull, x))
		before, x = x, next.Add(next, push.Mul(push, m.momentum))
	}
	return x.Mul(x, x)
}

func (m method) claim(rate *big.Rat) string {
	lines := []string{
		"claim method", "for d in 1..inf, f in functions(d)",
		fmt.Sprintf("assume strongly_convex(f, %v), smooth(f, %v)", m.least, m.greatest),
		"for best in minimizers(f), start in vector(d)", "seq x[-1] = start", "seq x[0] = start",
	}
	for t, step := range m.steps {
		lines = append(lines, fmt.Sprintf("seq x[%d] = x[%d] - %v*grad(f, x[%[2]d]) + %[4]v*(x[%[2]d] - x[%[5]d])", t+1, t, step, m.momentum, t-1))
	}
	return strings.Join(append(lines, fmt.Sprintf("show norm(x[%d] - best)^2 <= %v*norm(start - best)^2", len(m.steps), rate)), "\n")
}

// A rate just below that on some quadratic of the class is false, by exact arithmetic that shares nothing with the prover.
func TestNoMethodIsProvedFasterThanOnAQuadratic(t *testing.T) {
	random, proved := rand.New(rand.NewPCG(12, 0)), 0
	for range 12 {
		m := method{momentum: big.NewRat(random.Int64N(3), 5), least: big.NewRat(1+random.Int64N(4), 4), greatest: big.NewRat(1+random.Int64N(3), 1)}
		for range 1 + random.IntN(2) {
			m.steps = append(m.steps, big.NewRat(1+random.Int64N(12), 10))
		}
		worst := slices.MaxFunc([]*big.Rat{m.onQuadratic(m.least), m.onQuadratic(m.greatest)}, (*big.Rat).Cmp)
		if out := Prove(t.Context(), load(t, m.claim(worst))[0].Typed(), Options{}); out.Plan != nil {
			proved++
		}
		tooFast := m.claim(new(big.Rat).Sub(worst, big.NewRat(1, 1_000_000_000)))
		if out := Prove(t.Context(), load(t, tooFast)[0].Typed(), Options{}); out.Plan != nil {
			t.Errorf("proved:\n%s", tooFast)
		}
	}
	if proved < 4 {
		t.Errorf("only %d rates were proved at their true value, so the test says little", proved)
	}
}

func planOf(t *testing.T, claim *instance.Claim) *reduce.Plan {
	t.Helper()
	out := Prove(t.Context(), claim.Typed(), Options{})
	if out.Plan == nil {
		t.Fatal(out.Left)
	}
	return out.Plan
}

func copyOf(t *testing.T, plan *reduce.Plan) (copied *reduce.Plan) {
	t.Helper()
	text, err := json.Marshal(plan)
	if err == nil {
		err = json.Unmarshal(text, &copied)
	}
	if err != nil {
		t.Fatal(err)
	}
	return copied
}

// tamper makes one random edit.
func tamper(random *rand.Rand, plan *reduce.Plan) {
	step, other := &plan.Steps[random.IntN(len(plan.Steps))], plan.Steps[random.IntN(len(plan.Steps))]
	moved := func(terms string) string {
		return renumbered(terms, func(i int) int {
			if random.IntN(3) == 0 {
				return random.IntN(len(plan.Atoms) + 1)
			}
			return i
		})
	}
	switch edit := random.IntN(7); {
	case edit == 0:
		step.Rule = other.Rule
	case edit == 1:
		*step = other
	case edit == 2:
		step.Facts = append(step.Facts, random.IntN(12)-1)
	case edit == 3:
		at := random.IntN(len(plan.Steps))
		plan.Steps = slices.Insert(plan.Steps, at, other)
	case edit == 4 || len(plan.Atoms) == 0:
		step.Terms = moved(step.Terms)
	case edit == 5:
		atom := &plan.Atoms[random.IntN(len(plan.Atoms))]
		atom.Args = moved(atom.Args)
	default:
		plan.Atoms[random.IntN(len(plan.Atoms))].Kind = plan.Atoms[random.IntN(len(plan.Atoms))].Kind
	}
}

func TestTamperingProvesNoFalseTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 0))
	for _, s := range readStored(t) {
		twin := load(t, s.Twin)[0].Typed()
		for edits := range 24 {
			plan := copyOf(t, s.Plan)
			for range (edits + 7) / 8 {
				tamper(random, plan)
			}
			if reduce.Check(t.Context(), twin, plan) == nil {
				t.Errorf("after %d edits a plan proves\n%s", (edits+7)/8, s.Twin)
			}
		}
	}
}

func TestTooManyStepsAreRefusedAtOnce(t *testing.T) {
	out := Prove(t.Context(), load(t, descent(25, "0"))[0].Typed(), Options{})
	if out.Plan != nil || !strings.Contains(out.Left, "more than 26 points") || out.Work > 20_000_000 {
		t.Errorf("work %d: %s", out.Work, out.Left)
	}
}
