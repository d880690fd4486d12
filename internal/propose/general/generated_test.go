package general

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/plain"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// generated is a random method with a random measure of its progress, on functions with curvatures from mu to 1.
type generated struct {
	text string
	mu   string
}

func oneOf(random *rand.Rand, items ...string) string { return items[random.IntN(len(items))] }

// randomMethod has 0 for the minimiser of each concrete member, which a set or a second function leaves in place.
func randomMethod(random *rand.Rand) generated {
	mu, steps := oneOf(random, "0", "0", "1/4", "1/2"), 1+random.IntN(2)
	lines := []string{
		"claim method", "for d in 1..inf, f, g in functions(d), K in convex_sets(d)", "assume strongly_convex(f, " + mu + "), smooth(f, 1), convex(g)",
		"for best in minimizers(f), start in vector(d)", "assume best in K, 0*best in subgradients(g, best)", "seq x[-1] = start", "seq x[0] = start",
	}
	after, momentum := oneOf(random, "%s", "%s", "project(K, %s)", "prox(g, 1, %s)"), oneOf(random, "0", "1/5", "1/2")
	for t := range steps {
		moved := fmt.Sprintf("x[%d] - %d/4*grad(f, x[%[1]d]) + %[3]s*(x[%[1]d] - x[%[4]d])", t, 1+random.IntN(7), momentum, t-1)
		lines = append(lines, fmt.Sprintf("seq x[%d] = "+after, t+1, moved))
	}
	measure := fmt.Sprintf(oneOf(random, "norm(x[%d] - best)^2", "f(x[%d]) - f(best)", "norm(grad(f, x[%d]))^2"), steps)
	return generated{strings.Join(append(lines, "const C = 1", "show "+measure+" <= C*norm(start - best)^2"), "\n"), mu}
}

// members are of the class by construction: its two extreme quadratics, and Huber functions with their kinks at several distances.
func (m generated) members(random *rand.Rand) (points []map[string]string) {
	formulas := []string{m.mu + "*norm(x)^2/2", "norm(x)^2/2", "(" + m.mu + "*x[1]^2 + x[2]^2)/2"}
	for _, reach := range []string{"1/5", "1/3", "1/2"} {
		formulas = append(formulas, fmt.Sprintf("%s*norm(x)^2/2 + (1 - %[1]s)*huber(norm(x), %s)", m.mu, reach))
	}
	for _, f := range formulas {
		for _, others := range [][2]string{{"0", "whole_space(2)"}, {"norm(x)^2/8", "closed_ball([0, 0], 1/2)"}} {
			points = append(points, map[string]string{
				"d": "2", "f(x)": f, "g(x)": others[0], "K": others[1], "best": "[0, 0]", "start": oneOf(random, "[1, 0]", "[3/5, -4/5]", "[0, -1]"),
			})
		}
	}
	return points
}

// The constant is lowered for as long as there is a proof, so that a prover which overreaches would pass the truth.
// The plain interpreter, which shares nothing with it, then reads the claim on concrete functions.
func TestWhatIsProvedHoldsOnConcreteFunctions(t *testing.T) {
	const claims, halvings, grid = 6, 7, 1 << 7
	random, decided, sharp := rand.New(rand.NewPCG(14, 0)), 0, 0
	for range claims {
		m := randomMethod(random)
		stated := load(t, m.text)[0]
		with := func(units int) *instance.Claim {
			claim, err := stated.WithConst(fmt.Sprintf("%d/%d", units, grid/2))
			if err != nil {
				t.Fatal(err)
			}
			return claim
		}
		unproved, proved := 0, grid
		for range halvings {
			if middle := (unproved + proved) / 2; Prove(t.Context(), with(middle).Typed(), Options{}).Plan != nil {
				proved = middle
			} else {
				unproved = middle
			}
		}
		if proved == grid {
			continue
		}
		broken := false
		for _, point := range m.members(random) {
			effort := plain.Effort{Work: 100_000}
			if reading := plain.Read(with(proved).Resolved(), point, effort); reading.May&plain.Holds == 0 {
				t.Errorf("with C = %d/%d it is proved, but %v at %v:\n%s", proved, grid/2, reading.May, point, m.text)
			} else if reading.May&plain.Fails == 0 {
				decided++
			}
			broken = broken || plain.Read(with(proved-2).Resolved(), point, effort).May&plain.Holds == 0
		}
		if broken {
			sharp++
		}
	}
	if t.Logf("%d readings, %d sharp", decided, sharp); decided < 5*claims || sharp < claims/3 {
		t.Errorf("only %d readings were decided, and %d constants were seen to be sharp, so the test says little", decided, sharp)
	}
}
