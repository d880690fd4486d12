// Package properties tests the lemmas behind Theorem 1 of the EFLD paper over random
// exponential families: at single points with enclosures, against Monte Carlo estimates
// of the integrals, and with each constant moved past its sharp value.
package properties

import (
	"slices"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/testkit/seeded"
	"github.com/lemmacheck/lemmacheck/theory"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func catalogClaim(t *testing.T, id string) *theory.Claim {
	t.Helper()
	claims := theory.Catalog()
	i := slices.IndexFunc(claims, func(c *theory.Claim) bool { return c.ID() == id })
	if i < 0 {
		t.Fatalf("the catalog has no claim %s", id)
	}
	return claims[i]
}
