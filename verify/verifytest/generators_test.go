package verifytest_test

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify/verifytest"
)

func isWellFormed(f verifytest.Family) bool {
	return (f.N > 0) == (f.Name == "binomial") && (f.K > 0) == (f.Name == "gamma_family") &&
		(len(f.Atoms) > 1) == (f.Name == "finite_family") && len(f.Atoms) == len(f.Weights) && slices.IsSorted(f.Atoms)
}

func TestFamiliesAreThoseOfTheLanguage(t *testing.T) {
	for domain, test := range map[string]struct {
		families *rapid.Generator[verifytest.Family]
		kinds    int
	}{"families": {verifytest.Families(), 9}, "smooth_families": {verifytest.SmoothFamilies(), 5}} {
		claims, err := theory.Parse("member", []byte("claim member\nfor F in "+domain+", theta in natural(F, 1)\nshow psi(F, theta) < inf"))
		if err != nil {
			t.Fatal(err)
		}
		kinds := map[string]bool{}
		for seed := range 200 {
			f := test.families.Example(seed)
			theta := new(big.Rat).SetFloat64(verifytest.Natural(f, 1).Example(seed + 1000)[0])
			p, point, err := (*instance.Claim)(claims[0]).At(map[string]string{"F": f.String(), "theta": "[" + theta.String() + "]"})
			if err != nil || !isWellFormed(f) || certify.Judge(t.Context(), p, point).Status != certify.Holds {
				t.Fatalf("%v at %v is not in %s: %v", f, theta, domain, err)
			}
			for _, x := range slices.Concat(f.Atoms, f.Weights, []float64{f.K}) {
				if written, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64)); written.Cmp(new(big.Rat).SetFloat64(x)) != 0 {
					t.Errorf("%v: the decimal of %x is not exact", f, x)
				}
			}
			kinds[f.Name] = true
		}
		if len(kinds) != test.kinds {
			t.Errorf("%s has %d kinds, but these were drawn: %v", domain, test.kinds, kinds)
		}
	}
}

func TestSimplexSumsToExactlyOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := rapid.IntRange(1, 40).Draw(t, "k")
		p := verifytest.Simplex(k).Draw(t, "p")
		exact, rounded := new(big.Rat), 0.0
		for _, x := range rapid.Permutation(p).Draw(t, "order") {
			exact, rounded = exact.Add(exact, new(big.Rat).SetFloat64(x)), rounded+x
		}
		if len(p) != k || slices.Min(p) < 0 || rounded != 1 || exact.Cmp(big.NewRat(1, 1)) != 0 {
			t.Fatalf("the sum is %v, or %v in floats", exact, rounded)
		}
	})
}

func TestGeneratorsReachEveryRegion(t *testing.T) {
	const draws = 2000
	tiny := math.SmallestNonzeroFloat64
	for name, test := range map[string]struct {
		generator *rapid.Generator[[]float64]
		regions   [][2]float64
	}{
		"simplex":  {verifytest.Simplex(2), [][2]float64{{0, 0}, {tiny, 1e-9}, {0.1, 0.2}, {0.7, 0.8}, {1 - 1e-6, 1 - 0x1p-53}, {1, 1}}},
		"gaussian": {verifytest.Natural(verifytest.Family{Name: "gaussian"}, 1), [][2]float64{{-512, -20}, {-2, -1}, {-1e-9, -tiny}, {0, 0}, {tiny, 1e-9}, {0.5, 1}, {20, 512}}},
		"gamma":    {verifytest.Natural(verifytest.Family{Name: "exponential"}, 1), [][2]float64{{-512, -20}, {-2, -1}, {-1e-9, -0x1p-60}}},
	} {
		hits := make([]int, len(test.regions))
		for seed := range draws {
			x := test.generator.Example(seed)[0]
			for i, region := range test.regions {
				if region[0] <= x && x <= region[1] {
					hits[i]++
				}
			}
		}
		if slices.Min(hits) < draws/100 {
			t.Errorf("%s: the regions %v got %v of %d draws", name, test.regions, hits, draws)
		}
	}
}
