package plain_test

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/plain"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

func TestInformationIsReadWithoutAbstaining(t *testing.T) {
	// X is a fair coin, Y an independent one with the chance 1/4, and Z their exclusive-or.
	const probs = ", [3/8, 1/8, 3/8, 1/8])"
	point := map[string]string{"X": "outcomes([0, 0, 1, 1]" + probs, "Y": "outcomes([0, 1, 0, 1]" + probs, "Z": "outcomes([0, 1, 1, 0]" + probs}
	for show, want := range map[string]plain.Status{
		"0.5623 < H(Y) < 0.5624":                      plain.Holds,
		"0.1308 < I(X; Z) < 0.1309":                   plain.Holds,
		"H(Z | X, Y) == 0":                            plain.Holds,
		"I(X; Y | Z) <= I(X; Y)":                      plain.Fails,
		"independent(X, Y) and independent(Y, Z)":     plain.Holds,
		"independent(X, Y, Z)":                        plain.Fails,
		"markov(X, (X, Y), Z) and markov(Y, X, X, X)": plain.Holds,
		"markov(X, Y, Z)":                             plain.Fails,
		"H([X, Y]) > sum(H(V) for V in {X, Z})":       plain.Fails,
	} {
		file, err := instance.Load("test.claim", []byte("claim c\nfor X, Y, Z in random_variables\nshow "+show), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := plain.Read(file.Claims()[0].Resolved(), point, plain.Effort{Work: 100_000}); got.May != want {
			t.Errorf("%s: %v, want %v. %s", show, got.May, want, got.Abstained)
		}
	}
}
