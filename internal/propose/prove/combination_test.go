package prove

import (
	"strings"
	"testing"
)

// A reader must be able to add up the lines, so none is cut short, and a cleared denominator is named.
func TestASumIsExplainedWhole(t *testing.T) {
	p := oneProblem(t, `for r in [0, 1), b, a0, a1, a2 in [0, inf)
		assume a1 <= r*a0 + b, a2 <= r*a1 + b
		show a2 <= r^2*a0 + b/(1 - r)`)
	got := strings.Join(Explain(p, Prove(t.Context(), p, Options{}).Proof), "\n")
	want := `to show a2 <= r^2*a0 + b/(1 - r):
  multiply both sides by 1 - r
    then: it is the sum of these, none of them negative:
    + r*(1 - r) times the difference in a1 <= r*a0 + b
    + (1 - r) times the difference in a2 <= r*a1 + b
    + r^2 times b`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
