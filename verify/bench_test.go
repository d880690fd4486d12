package verify_test

import (
	"fmt"
	"testing"

	"github.com/lemmacheck/lemmacheck/theory"
	"github.com/lemmacheck/lemmacheck/verify"
)

func BenchmarkCatalog(b *testing.B) {
	for _, claim := range theory.Catalog() {
		b.Run(claim.ID(), func(b *testing.B) { benchmarkCheck(b, []*theory.Claim{claim}, 1) })
	}
}

// BenchmarkCores gives the gain from a second core on one claim, as the ratio of its two lines.
func BenchmarkCores(b *testing.B) {
	claim := catalogClaim(b, "efld.lemma5")
	for _, jobs := range []int{1, 2} {
		b.Run(fmt.Sprint("jobs=", jobs), func(b *testing.B) { benchmarkCheck(b, []*theory.Claim{claim}, jobs) })
	}
}

func benchmarkCheck(b *testing.B, claims []*theory.Claim, jobs int) {
	for b.Loop() {
		if _, err := verify.Check(b.Context(), claims, verify.Options{Jobs: jobs}); err != nil {
			b.Fatal(err)
		}
	}
}

func catalogClaim(t testing.TB, id string) *theory.Claim {
	t.Helper()
	for _, claim := range theory.Catalog() {
		if claim.ID() == id {
			return claim
		}
	}
	t.Fatalf("the catalog has no claim %s", id)
	return nil
}

func BenchmarkTighten(b *testing.B) {
	for b.Loop() {
		if _, err := verify.Tighten(b.Context(), theory.Catalog(), verify.Options{Trials: 30_000}); err != nil {
			b.Fatal(err)
		}
	}
}
