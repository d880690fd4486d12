package verifytest_test

import (
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
	"github.com/lemmacheck/lemmacheck/verify/verifytest"
)

func ExampleFiles() {
	t := new(recorder) // in a test, its *testing.T
	verifytest.Files(t, "testdata/true.claim")
	fmt.Println(t)
	// Output: PASS
}

func ExampleClaims() {
	claims, err := theory.Parse("growth.claim", []byte(`
claim square_grows
  for n in 1..3
  show n^2 > n`))
	if err != nil {
		log.Fatal(err)
	}
	t := new(recorder) // in a test, its *testing.T
	verifytest.Claims(t, claims, verify.Options{Seed: 7})
	fmt.Println(t)
	// Output:
	// FAIL  refuted   square_grows
	//       expected  holds, at growth.claim:2
	//       at        n = 1
	//       fails     n^2 > n
	//       left      1
	//       right     1
	//       to keep   witness n = 1
	//       repeat    lemmacheck check growth.claim --claim square_grows --seed 7
}

func ExampleAgrees() {
	entropy := func(p []float64) (sum float64) {
		for _, mass := range p {
			sum -= mass * math.Log(mass) // forgets that 0 log 0 is 0
		}
		return sum
	}
	t := new(recorder) // in a test, its *testing.T
	verifytest.Agrees(t, verifytest.Formula{Over: "for k in 2..8, p in simplex(k)", Value: "entropy(p)", Abs: 1e-12},
		func(in verifytest.Input) float64 { return entropy(in.Vector("p")) })
	fmt.Println(t)
	// Output:
	// the function gives NaN for entropy(p)
	//   at        k = 2, p = [1, 0]
	//   function  NaN
	//   formula   0
}

func ExampleAtLeast() {
	// A cheap bound on Hoeffding's radius, which is too small once delta is.
	radius := func(n int, delta float64) float64 { return 2 / math.Sqrt(float64(n)) }
	t := new(recorder) // in a test, its *testing.T
	verifytest.AtLeast(t, verifytest.Formula{Over: "for n in 1..inf, delta in (0, 1)", Value: "sqrt(log(2/delta)/(2*n))"},
		func(in verifytest.Input) float64 { return radius(in.Int("n"), in.Float("delta")) })
	fmt.Println(t)
	// Output:
	// the function is below sqrt(log(2/delta)/(2*n))
	//   at        n = 1, delta = 0.0001
	//   function  2
	//   formula   2.2252513961950600243
	//   allowed   Abs = 0, Rel = 0
}

func ExampleAtMost() {
	t := new(recorder) // in a test, its *testing.T
	verifytest.AtMost(t, verifytest.Formula{Over: "for d in 1..4, v in vector(d, [-50, 50])", Value: "logsumexp(v)"},
		func(in verifytest.Input) float64 { return slices.Max(in.Vector("v")) })
	fmt.Println(t)
	// Output: PASS
}

func ExampleInput() {
	t := new(recorder) // in a test, its *testing.T
	formula := verifytest.Formula{
		Over:  "for F in {binomial(2), binomial(6)}, A in matrix(2, 2, [0, 1]), i in 1..2",
		Value: "smoothness(F)*A[i, i]",
		Rel:   1e-15,
	}
	verifytest.Agrees(t, formula, func(in verifytest.Input) float64 {
		i := in.Int("i") - 1 // the claim language counts from 1
		return float64(in.Family("F").N) / 4 * in.Matrix("A")[i][i]
	})
	fmt.Println(t)
	// Output: PASS
}

func ExampleFamilies() {
	// In a property: f := verifytest.Families().Draw(t, "f")
	for seed := range 4 {
		fmt.Println(verifytest.Families().Example(seed))
	}
	// Output:
	// exponential
	// gaussian
	// geometric
	// poisson
}

func ExampleSmoothFamilies() {
	f := verifytest.SmoothFamilies().Example(1)
	fmt.Println(f.Name)
	// Output: gaussian
}

func ExampleNatural() {
	theta := verifytest.Natural(verifytest.Family{Name: "exponential"}, 3).Example(1)
	fmt.Println(len(theta), slices.Max(theta) < 0)
	// Output: 3 true
}

func ExampleSimplex() {
	p := verifytest.Simplex(3).Example(1)
	fmt.Println(p[0]+p[1]+p[2] == 1, slices.Min(p) >= 0)
	// Output: true true
}

func ExampleFamily_String() {
	fmt.Println(verifytest.Family{Name: "finite_family", Atoms: []float64{-1, 3}, Weights: []float64{1, 0.5}})
	// Output: finite_family([-1, 3], [1, 0.5])
}
