package general

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
)

// The test leaves out the direct search that comes first, which takes seconds to give up.
func TestLemmasOfTheLibraryAreTriedUnasked(t *testing.T) {
	const (
		divergences = "for n in 2..inf, a, b in simplex(n)\nshow tv(a, b) <= "
		tail        = "for X in laws(reals), a in (0, inf)\nlet v = Var(y for y ~ X)\nshow Pr(y - E(z for z ~ X) >= a for y ~ X)*(v + a^2) <= "
	)
	for text, want := range map[string]string{
		divergences + "sqrt(1 - exp(-kl(a, b)))":   "lib.bhattacharyya",
		divergences + "sqrt(1 - exp(-kl(a, b)/4))": "",
		tail + "v":       "lib.cantelli",
		tail + "0.999*v": "",
	} {
		s := &solver{Terms: reduce.NewTerms(t.Context()), ctx: t.Context(), folded: map[node]node{}}
		var outline string
		if err := s.Try(DefaultBudget, func() {
			all := s.Obligations(load(t, "claim c\n"+text)[0].Typed(), nil)
			if p := s.fromLibrary(all[len(all)-1].Goal); p != nil {
				outline = strings.Join(s.outline(p), "\n")
			}
		}); err != nil || (outline != "") != (want != "") || !strings.Contains(outline, want) {
			t.Errorf("%s gives %v and the outline\n%s", text, err, outline)
		}
	}
}
