package properties

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/verify/verifytest"
)

// These tests estimate each integral from its definition, with samplers and densities that
// share no code with the closed forms.

const (
	draws     = 150
	errorRate = 1e-9
)

// value is a constant of the claim language, from its enclosure.
func value(t *rapid.T, format string, args ...any) float64 {
	g, nodes, _, err := instance.Expression(fmt.Sprintf(format, args...))
	if err != nil {
		t.Fatal(err)
	}
	text, err := certify.Value(t.Context(), g, nodes[0], 8)
	if err != nil {
		t.Fatal(err)
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func lawOf(t rapid.TB, f verifytest.Family, theta ...float64) montecarlo.Law {
	family, err := montecarlo.Finite(f.Atoms, f.Weights)
	if parameter := max(float64(f.N), f.K); parameter > 0 {
		family, err = montecarlo.Named(f.Name, parameter)
	} else if f.Atoms == nil {
		family, err = montecarlo.Named(f.Name)
	}
	if err != nil {
		t.Fatal(err)
	}
	law, err := family.At(theta...)
	if err != nil {
		t.Fatal(err)
	}
	return law
}

func member(f verifytest.Family, theta []float64) string {
	return fmt.Sprintf("%v(%s)", f, vector(theta))
}

func stream(t *rapid.T) *rand.Rand {
	return montecarlo.Stream(rapid.Uint64().Draw(t, "seed"), "integrals")
}

// estimates counts the intervals, and those narrow enough to tell a value from its double.
type estimates struct{ all, informative int }

// compare requires that the closed form lies in the estimate's interval, which it returns.
func (n *estimates) compare(t *rapid.T, e *montecarlo.Estimate, closedForm string) montecarlo.Interval {
	exact, interval := value(t, "%s", closedForm), e.Student(errorRate)
	const eightDigits = 1e-7
	if exact*(1+eightDigits) < interval.Lo || exact*(1-eightDigits) > interval.Hi {
		t.Fatalf("%s = %v, but the estimate is in %v", closedForm, exact, interval)
	}
	if n.all++; exact > 0 && interval.Hi < 2*exact {
		n.informative++
	}
	return interval
}

func (n *estimates) requireEnough(t *testing.T) {
	t.Helper()
	if t.Logf("%+v", *n); 3*n.informative < n.all {
		t.Errorf("under a third of the intervals were narrow enough to show an error: %+v", *n)
	}
}

func atMost(t *rapid.T, what string, estimate montecarlo.Interval, bound float64) {
	if estimate.Lo > bound {
		t.Fatalf("%s is in %v, above its bound of %v", what, estimate, bound)
	}
}

// spreadOut draws a family and a parameter at which no outcome has nearly all the mass.
// Elsewhere the integrals come from events too rare for a few draws to meet.
func spreadOut(t *rapid.T, families *rapid.Generator[verifytest.Family]) (f verifytest.Family, theta []float64) {
	f = families.Draw(t, "F")
	for i, w := range f.Weights {
		f.Weights[i], _ = math.Frexp(w)
	}
	if f.K > 0 {
		f.K = max(f.K, 1)
	}
	for range rapid.IntRange(1, 3).Draw(t, "d") {
		x := share.Draw(t, "theta")
		switch {
		case f.Atoms != nil:
			x = (2*x - 1) / (f.Atoms[len(f.Atoms)-1] - f.Atoms[0])
		case f.Name == "geometric" || f.Name == "exponential" || f.Name == "gamma_family":
			x = -0.1 - x
		default:
			x = 2*x - 1
		}
		theta = append(theta, x)
	}
	return f, theta
}

func TestProp2ByMonteCarlo(t *testing.T) {
	var n estimates
	rapid.Check(t, func(t *rapid.T) {
		f, top := spreadOut(t, verifytest.Families())
		tr := drawTriple(t, f, top)
		p, q, r := lawOf(t, f, tr.a...), lawOf(t, f, tr.b...), stream(t)
		pair := member(f, tr.a) + ", " + member(f, tr.b)
		kl := n.compare(t, montecarlo.KL(r, draws, p, q, nil), "kl("+pair+")")
		hellinger := n.compare(t, montecarlo.Hellinger2(r, draws, p, q, nil), "hellinger2("+pair+")")
		atMost(t, "Hellinger, against KL,", hellinger, kl.Hi/2)
		atMost(t, "Hellinger, against the root of KL,", hellinger, 0.9026*math.Sqrt(kl.Hi)/2)
	})
	n.requireEnough(t)
}

// reflection is 2·theta - about, where the square of one density over the other has its mass.
func reflection(theta, about []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(theta)), theta, 1, floats.SubTo(make([]float64, len(theta)), theta, about))
}

func (tr triple) lsd(t rapid.TB, r *rand.Rand, draws int) *montecarlo.Estimate {
	base, p, q := lawOf(t, tr.f, tr.a...), lawOf(t, tr.f, tr.b...), lawOf(t, tr.f, tr.changed...)
	proposal := montecarlo.Mixture(lawOf(t, tr.f, reflection(tr.b, tr.a)...), lawOf(t, tr.f, reflection(tr.changed, tr.a)...))
	return montecarlo.LSD(r, draws, p, q, base, proposal)
}

func (tr triple) closedLSD() string {
	return fmt.Sprintf("lsd(%s, %s, %s)", member(tr.f, tr.b), member(tr.f, tr.changed), member(tr.f, tr.a))
}

func squaredDistance(u, v []float64) float64 { return math.Pow(floats.Distance(u, v, 2), 2) }

func TestTheorem1ByMonteCarlo(t *testing.T) {
	var n estimates
	rapid.Check(t, func(t *rapid.T) {
		f, top := spreadOut(t, smooth)
		tr := drawTriple(t, f, top)
		lsd := n.compare(t, tr.lsd(t, stream(t), draws), tr.closedLSD())
		c2 := value(t, "smoothness(%v)", f)
		shift, x := c2*squaredDistance(tr.b, tr.changed), c2*max(squaredDistance(tr.b, tr.a), squaredDistance(tr.changed, tr.a))
		atMost(t, "the LSD integral, as printed,", lsd, 5*shift)
		atMost(t, "the LSD integral, in the sharp form,", lsd, shift*(1+x)*math.Exp(x)*(1+1e-7))
	})
	n.requireEnough(t)
}

// Lemma 4 is stated for any laws. The catalog has them finite; here they are members of a family.
func TestLemma4ByMonteCarlo(t *testing.T) {
	var n estimates
	rapid.Check(t, func(t *rapid.T) {
		f, top := spreadOut(t, verifytest.SmoothFamilies())
		tr, parts := drawTriple(t, f, top), rapid.IntRange(2, 3).Draw(t, "1/s")
		mixed := func(theta []float64) montecarlo.Law {
			return montecarlo.Mixture(lawOf(t, f, theta...), slices.Repeat([]montecarlo.Law{lawOf(t, f, tr.a...)}, parts-1)...)
		}
		kl := montecarlo.KL(stream(t), draws/3, mixed(tr.b), mixed(tr.changed), mixed(tr.b)).Student(errorRate)
		s := 1 / float64(parts)
		bound := s * s / (1 - s) * value(t, "%s", tr.closedLSD())
		atMost(t, "KL between the mixtures", kl, bound/2*(1+1e-7))
		if n.all++; bound > 0 && kl.Hi < bound {
			n.informative++
		}
	})
	n.requireEnough(t)
}

// The two false statements about integrals also fail by Monte Carlo, with their whole intervals.
func TestCounterexamplesByMonteCarlo(t *testing.T) {
	const many = 4000
	r := montecarlo.Stream(1, "counterexamples")

	coin := verifytest.Family{Name: "bernoulli"}
	p, q := lawOf(t, coin, -40), lawOf(t, coin, 2.5)
	hellinger, kl := montecarlo.Hellinger2(r, many, p, q, nil).Student(errorRate), montecarlo.KL(r, many, p, q, nil).Student(errorRate)
	if 2*hellinger.Lo <= math.Sqrt(kl.Hi/2) {
		t.Errorf("Proposition 2 as printed is not contradicted: Hellinger is in %v, and KL in %v", hellinger, kl)
	}

	local := triple{verifytest.Family{Name: "poisson"}, []float64{-6.5}, []float64{-4}, []float64{-4.1}}
	bound := 5 * math.Exp(-4) * squaredDistance(local.b, local.changed)
	if lsd := local.lsd(t, r, many).Student(errorRate); lsd.Lo <= bound {
		t.Errorf("Theorem 1 with a local c2 is not contradicted: the integral is in %v, and the bound is %v", lsd, bound)
	}
}
