package kinks_test

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// No enclosure settles these, so no claim can pin them. But none may exclude the truth.
func TestEnclosuresOfHardSlopesHoldTheTruth(t *testing.T) {
	const identity = "max(x - s, 0) - max(s - x, 0)" // its formal slope at the tie is 2
	one := bigival.Rat(big.NewRat(1, 1), 64)
	for text, truth := range map[string]bigival.Interval{
		"E(diff(" + identity + ", x) for x ~ Normal(0, 1), s ~ Discrete([x, 0], [1/2, 1/2]))": one,
		// The integral and the series are 0 at x = 0, and 1 elsewhere.
		"sum(diff(if(integral(x^2*exp(-x^2*t) for t in [0, inf)) > 1/2, 1, 0), x) for x in {0})": bigival.Undefined(),
		"sum(diff(if(sum(x^2/(1 + x^2)^k for k in 1..inf) > 1/2, 1, 0), x) for x in {0})":        bigival.Undefined(),
	} {
		g, nodes, _, err := instance.Expression(text)
		if err != nil {
			t.Fatal(err)
		}
		e := machine.Compile(g, nodes[0]).Big(64)
		e.Limit = 200_000 // enough for each formal slope to show its wrong value
		if e.Run(nil); !e.Value(0).Overlaps(truth) {
			t.Errorf("%s is in %v, but its value is %v", text, e.Value(0), truth)
		}
	}
}

// The variable of a supremum finds the tie at every x. A countable index, or another integral, finds it almost never.
func TestTiesCountOnlyIfSomethingFollowsTheVariable(t *testing.T) {
	for inner, counts := range map[string]bool{
		"sup(%s for s in [0, 1])":           true,
		"E(%s for s ~ Discrete([x], [1]))":  true,
		"integral(%s for s in [0, x])":      false,
		"sum(%s for s in 1..floor(x))":      false,
		"E(%s for s ~ Poisson(exp(x) + 1))": false,
	} {
		text := "integral(" + fmt.Sprintf(inner, "diff(abs(x - s), x)") + " for x in [0, 1])"
		g, nodes, _, err := instance.Expression(text)
		if err != nil {
			t.Fatal(err)
		}
		isKink := func(n expr.Node) bool { return g.Op(n) == expr.OpUndefined && strings.Contains(g.Reason(n), "kink") }
		if slices.ContainsFunc(g.Reachable(nodes[0]), isKink) != counts {
			t.Errorf("in %s, that ties count should be %v", text, counts)
		}
	}
}
