package general

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

var claimsPath = flag.String("claims", "testdata/lemmas.claim,testdata/methods.claim", "the files of TestClaims")

func load(t testing.TB, text string) []*instance.Claim {
	t.Helper()
	file, err := instance.Load("test.claim", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Claims()
}

// loadFile takes one path, or several with commas between them.
func loadFile(t testing.TB, paths string) (claims []*instance.Claim) {
	t.Helper()
	for path := range strings.SplitSeq(paths, ",") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		claims = append(claims, load(t, string(text))...)
	}
	return claims
}

// TestClaims requires just the claims that expect it to be proved. With -v it prints their proofs.
func TestClaims(t *testing.T) {
	for _, claim := range loadFile(t, *claimsPath) {
		t.Run(claim.Info().ID, func(t *testing.T) {
			out := Prove(t.Context(), claim.Typed(), Options{})
			if (out.Plan != nil) != (claim.Info().Expect == resolve.ExpectProved) {
				t.Errorf("proved: %t. %s", out.Plan != nil, out.Left)
			}
			t.Logf("work %d. %s %v\n%s", out.Work, out.Left, out.Suspect, strings.Join(out.Outline, "\n"))
		})
	}
}

func TestFalseTwinsAreNotProved(t *testing.T) {
	for _, claim := range loadFile(t, *claimsPath) {
		if stated := claim.Info().Const; stated != nil {
			t.Run(claim.Info().ID, func(t *testing.T) {
				twin, err := claim.WithConst("0.999*" + stated.Text)
				if err != nil {
					t.Fatal(err)
				}
				out := Prove(t.Context(), twin.Typed(), Options{})
				if out.Plan != nil {
					t.Errorf("proved:\n%s", strings.Join(out.Outline, "\n"))
				}
				t.Logf("work %d. %v", out.Work, out.Suspect)
			})
		}
	}
}
