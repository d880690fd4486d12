package prove

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// The terms are often infinite or undefined at 0, which is where adding up inequalities can go wrong.
var (
	coordinateTerms = []string{"x", "x^2", "log(x)", "-log(x)", "xlogy(x, x)", "sqrt(x)", "1/x", "if(x == 0, inf, x)", "if(x == 0, -inf, 1)", "1", "0"}
	scalings        = []string{"%s", "%s", "2*(%s)", "-(%s)", "(%s)/(-2)", "p[1]*(%s)", "(%s)/p[1]", "(%s) + 1", "(%s) - 1/3", "(%[1]s) - (%[1]s)"}
)

func failsOnTheGrid(p *problem.Problem) bool {
	for i := range 4 * 4 * 4 {
		point := problem.Point{Graph: expr.New()}
		for _, thirds := range []int{i % 4, i / 4 % 4, i / 16} {
			point.Values = append(point.Values, point.Graph.Rat(big.NewRat(int64(thirds), 3)))
		}
		status := certify.Effort{Precision: 256, Work: 10_000}.Judge(context.Background(), p, point).Status
		if status == certify.Fails || status == certify.Undefined {
			return true
		}
	}
	return false
}

func TestSeparatingLosesNoCounterexample(t *testing.T) {
	proved, untrue := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		side := func() string {
			return fmt.Sprintf(pick(t, "scaling", scalings), "sum("+pick(t, "term", coordinateTerms)+" for x in p)")
		}
		text := fmt.Sprintf("claim random\nfor p in %s\nshow %s %s %s\n",
			pick(t, "domain", []string{"simplex(3)", "vector(3, [0, 1])"}), side(), pick(t, "sign", []string{"<=", "<=", "<"}), side())
		t.Log(text)
		problems, err := lowered(text)
		if err != nil {
			return
		}
		fails := failsOnTheGrid(problems[0])
		separated := credulously(problems[0], func(s *strategy, goals []goal) bool {
			g := goals[len(goals)-1]
			if _, _, ok := s.k.Gap(g); !ok {
				return false
			}
			// Beside the tactic's choice, all the addends are put in one part.
			count := len(s.k.Addends(s.g.Arg(g.Show, 0))) + len(s.k.Addends(s.g.Arg(g.Show, 1)))
			together := kernel.Step{Rule: "separate", Terms: []node{s.g.Int(0)}, Data: strings.Repeat("1 ", count)}
			return first(s.byParts, s.rule(together))(g) != nil
		})
		if separated && fails {
			t.Fatal("proved, but false or undefined")
		}
		proved, untrue = proved+boolIndex(separated), untrue+boolIndex(fails)
	})
	if t.Logf("%d claims proved, and %d false or undefined", proved, untrue); proved == 0 || untrue == 0 {
		t.Error("the test lacks one kind of claim")
	}
}
