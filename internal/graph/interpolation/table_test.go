package interpolation

import (
	"math/big"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func TestTablesThatAreFunctions(t *testing.T) {
	const (
		parabola = "0 0 0; 1 1/2 1; -2 2 -2" // each row is x, f(x) and the slope
		kink     = "0 0 -1; 0 0 1; 1 1 1"
		corner   = "0 0 0; 1 1 1"
	)
	for _, test := range []struct {
		name, rows, mu, l, g, minimum string
		differentiable                bool
		want                          string
	}{
		{name: "a parabola at mu = L", rows: parabola, mu: "1", l: "1", want: "true"},
		{name: "the same slopes with a value off the parabola", rows: "0 0 0; 1 1 1", mu: "1", l: "1", want: "false"},
		{name: "one row and mu above L", rows: "0 0 0", mu: "2", l: "1", want: "false"},
		{name: "too small an L", rows: parabola, mu: "0", l: "99/100", want: "false"},
		{name: "strongly convex and Lipschitz", rows: "0 0 0", mu: "1", g: "10", want: "false"},
		{name: "a slope above G", rows: parabola, mu: "0", g: "3/2", want: "false"},
		{name: "two subgradients at a point", rows: kink, mu: "0", g: "1", want: "true"},
		{name: "two gradients at a point", rows: kink, mu: "0", differentiable: true, want: "false"},
		{name: "two gradients and no convexity", rows: kink, differentiable: true, want: "false"},
		{name: "two values at a point", rows: "0 0 0; 0 1 0", want: "false"},
		{name: "a segment that ends in a corner", rows: corner, mu: "0", differentiable: true, want: "false"},
		{name: "room to round the corner", rows: "0 0 0; 1 9/10 1", mu: "0", differentiable: true, want: "true"},
		{name: "a step at L = 0", rows: "0 0 0; 1 1 0", l: "0", want: "false"},
		{name: "a concave parabola", rows: "0 0 0; 1 -1/2 -1", l: "1", want: "true"},
		{name: "a slope at the least value", rows: "0 0 0; 10 0 1", l: "1", minimum: "0", want: "false"},
		{name: "the same with no L", rows: "0 0 0; 10 0 1", differentiable: true, minimum: "0", want: "false"},
		{name: "room to level out", rows: "0 0 0; 10 1/2 1", l: "1", minimum: "0", want: "true"},
		{name: "smooth and Lipschitz", rows: corner, l: "9", g: "9", want: "unknown"},
		{name: "values too far apart", rows: corner, g: "1/2", want: "false"},
	} {
		g := expr.New()
		number := func(text string) expr.Node {
			if r, ok := new(big.Rat).SetString(text); ok {
				return g.Rat(r)
			}
			return expr.None
		}
		table := Table{Differentiable: test.differentiable}
		for row := range strings.SplitSeq(test.rows, ";") {
			f := strings.Fields(row)
			table.Rows = append(table.Rows, Row{X: []expr.Node{number(f[0])}, Value: number(f[1]), Gradient: []expr.Node{number(f[2])}})
		}
		if test.minimum != "" {
			table.Minima = []expr.Node{number(test.minimum)}
		}
		got := "unknown"
		if cond, known := (Class{number(test.mu), number(test.l), number(test.g)}).Admits(g, table); known {
			got = g.Format(cond)
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
