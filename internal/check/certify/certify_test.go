package certify

import (
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

func judgeAt(t *testing.T, lines, x string) Judgement {
	t.Helper()
	file, err := instance.Load("test.claim", []byte("claim c\n"+strings.ReplaceAll(lines, "; ", "\n")), nil)
	if err != nil {
		t.Fatal(err)
	}
	p, point, err := file.Claims()[0].At(map[string]string{"x": x})
	if err != nil {
		t.Fatal(err)
	}
	return Judge(t.Context(), p, point)
}

func TestJudge(t *testing.T) {
	const free = "for x in reals; "
	for _, c := range []struct {
		lines, x string
		want     Status
	}{
		{free + "show x + 1e-1000 <= x", "1/3", Fails},
		{free + "show log(x) + exp(-2000) <= log(x)", "3", Fails},
		{free + "show log(2*x) < log(2) + log(x)", "3", Fails},
		{free + "show log(2*x) <= log(2) + log(x)", "3", Holds},
		{free + "show floor(log(x)/log(2)) == 3", "8", Holds},
		{free + "show 1/cos(x) > 0", "pi/2", Undefined},
		{free + "show x/x == 1", "0", Undefined},
		{free + "show if(x == 0, 1, x/x) == 1", "0", Holds},
		{free + "show sum(1/t for t in 1..3000) > log(x)", "3000", Holds},
		{free + "show 1/x > 0; show x > 1", "0", Fails},
		{free + "assume 1/x > 0; show x > 1", "0", Undefined},
		{free + "show x > 1; assume x > 5; show x > 6", "0", Fails},
		{free + "show x > 1; assume x > 5; show x > 6", "2", Holds},
		{free + "assume x^2 == 2; show x < 1", "sqrt(2)", Fails},
		{free + "assume x^2 == 2; show x < 1", "1.4142135623730951", Inadmissible},
		{free + "show x < x", "1/0", Inadmissible},
		{"for x in (0, 1); show x > 0", "0", Inadmissible},
		{"for x in 1..inf; show x < 0", "3/2", Inadmissible},
		{"for x in simplex(2); show x[1] < 0", "[1/2, 1/3]", Inadmissible},
		{free + "show sin(x) + exp(-1e6) <= sin(x)", "2", Undecided},
	} {
		j := judgeAt(t, c.lines, c.x)
		if j.Status != c.want {
			t.Errorf("%s at x = %s: got status %d, want %d", c.lines, c.x, j.Status, c.want)
		}
	}
}

func TestCulpritIsTheInnermostExpression(t *testing.T) {
	for lines, want := range map[string]string{
		"show 1 + sqrt(x - 1) > 0":                   "sqrt(x - 1): the square root of a negative number",
		"show if(x < 1, 2 + 1/x, log(-1)) > 0":       "1/x: division by zero",
		"show 1 + x*log(x) > 0":                      "x*log(x): 0*inf",
		"let y = (x - 1)^(1/3); show exp(y) + 1 > 0": "(x - 1)^(1/3): a negative base to a fractional power",
	} {
		where, cause := judgeAt(t, "for x in reals; "+lines, "0").Culprit()
		if got := where.Text + ": " + cause; got != want {
			t.Errorf("%s: got %q, want %q", lines, got, want)
		}
	}
}

func TestValue(t *testing.T) {
	for _, c := range []struct {
		text   string
		digits int
		want   string
	}{
		{"pi", 30, "3.14159265358979323846264338328"},
		{"exp(1e-40) - 1", 5, "1.0000e-40"},
		{"sum(1/t for t in 1..3000) - sum(1/t for t in 2..3000) + 1/3", 400, "1." + strings.Repeat("3", 399)},
		{"1/4", 10, "0.25"},
		{"log(6) - log(2) - log(3)", 10, "0"},
		{"log(0)", 10, "-inf"},
		{"0.1 + 0.2 == 0.3", 10, "true"},
		{"1/(1 - 1)", 10, "undefined: division by zero"},
	} {
		g, nodes, _, err := instance.Expression(c.text)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Value(t.Context(), g, nodes[0], c.digits)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
