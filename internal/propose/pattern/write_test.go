package pattern

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
)

// entries evaluates an array, and gives the value that lists them.
func entries(t *testing.T, source string) (v problem.Value, texts []string) {
	t.Helper()
	g, nodes, dims, err := instance.Expression(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	for i := range nodes {
		v.Items = append(v.Items, problem.Value{Var: i})
	}
	if numbers := v.Items; len(dims) == 2 {
		v.Items = nil
		for row := range slices.Chunk(numbers, dims[1]) {
			v.Items = append(v.Items, problem.Value{Items: row})
		}
	}
	return v, problem.Point{Graph: g, Values: nodes}.Texts()
}

func TestFormulasAreRecognised(t *testing.T) {
	for _, formula := range []string{
		"[1 for i in 1..401]",
		"[if(i == 1, -2, 1/3) for i in 1..40]",
		"[if(i <= 10, 0, if(i <= 39, 1, 2)) for i in 1..40]",
		"[if(i == 1, 5, if((-1)^i < 0, 1, -1)) for i in 1..40]",
		"[3/i for i in 1..40]",
		"[-1/3/sqrt(i) for i in 1..40]",
		"[i for i in 1..40]",
		"[2^(i - 40) for i in 1..40]",
		"[1/2^(i - 1) for i in 1..40]",
		"normalize([1/i for i in 1..40])",
		"[[1, 2]/i for i in 1..40]",
		"[if((-1)^i < 0, [1, 0], [0, 1]) for i in 1..40]",
		"[[0 for j in 1..20] for i in 1..30]",
		"[[if(i == j, 1/i, 0) for j in 1..20] for i in 1..20]",
		"[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]",
		"[1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169]",
	} {
		if got, ok := Write(entries(t, formula)); got != formula || ok != strings.Contains(formula, " for ") {
			t.Errorf("%s is written %s, %v", formula, got, ok)
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rng, formulas := rand.New(rand.NewPCG(1, 2)), 0
	numbers := []string{"0", "1", "-1/3", "1 - 1e-30", "sqrt(2)"}
	for range 300 {
		var items []string
		for range 1 + rng.IntN(4) {
			pair := []string{numbers[rng.IntN(len(numbers))], numbers[rng.IntN(len(numbers))]}
			items = append(items, slices.Repeat(pair, 20)[:1+rng.IntN(40)]...)
		}
		v, texts := entries(t, "["+strings.Join(items, ", ")+"]")
		text, ok := Write(v, texts)
		if _, read := entries(t, text); !slices.Equal(read, texts) {
			t.Fatalf("%v is written %s", texts, text)
		} else if ok {
			formulas++
		}
	}
	if formulas < 150 {
		t.Errorf("only %d had a formula", formulas)
	}
}
