package verify

import (
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// The conclusion is false everywhere, so a witness refutes it exactly if the equation is taken to hold there.
func TestOnlyACrossingIsASolution(t *testing.T) {
	for _, c := range []struct {
		left, interval string
		solves         bool
	}{
		{"x + exp(x) - 2", "[0, 1]", true},
		{"abs(x) + exp(x) - 1.5", "[-0.1, 1]", true},
		{"x + exp(x) - 2", "[0, 0.4]", false},
		{"if(x <= 1/3, -1e-400, 1)*exp(x)", "[0, 1]", false},
		{"(floor(3*x) - 1e-400)*exp(x)", "[0, 0.5]", false},
		{"(1 - 0^x - 1e-400)*exp(x)", "[0, 1]", false},
		{"(x - 1/3)*exp(x) - 1e-400", "[0, 1/3]", false},
	} {
		at := "sup(x for x in " + c.interval + " if " + c.left + " <= 0)"
		file, err := instance.Load("test.claim", []byte("claim c\nfor x in [-1, 1]\nassume "+c.left+" == 0\nshow x > 2"), nil)
		if err != nil {
			t.Fatal(err)
		}
		_, j, err := judgeWritten(t.Context(), file.Claims()[0], wire.Point{{Name: "x", Value: wire.Value{Text: at}}})
		if err != nil || (j.Status == certify.Fails) != c.solves {
			t.Errorf("%s: got the status %v, %v", at, j.Status, err)
		}
	}
}
