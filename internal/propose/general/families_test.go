package general

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

func TestFamilies(t *testing.T) {
	for _, claim := range loadFile(t, "testdata/families.claim") {
		t.Run(claim.Info().ID, func(t *testing.T) {
			if out := Prove(t.Context(), claim.Typed(), Options{}); (out.Plan != nil) != (claim.Info().Expect == resolve.ExpectProved) {
				t.Errorf("proved: %t. %s", out.Plan != nil, out.Left)
			}
			if stated := claim.Info().Const; stated != nil {
				twin, err := claim.WithConst("0.999*" + stated.Text)
				if err != nil || Prove(t.Context(), twin.Typed(), Options{}).Plan != nil {
					t.Errorf("its false twin is proved, or has the error %v", err)
				}
			}
		})
	}
}
