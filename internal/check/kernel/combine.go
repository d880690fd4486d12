package kernel

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() { define("combine", rule{terms: "nn*", apply: combine}) }

// Summand is Multiplier*(Greater - Lesser), where Op compares Lesser with Greater.
// A square s has the sides 0 and s.
type Summand struct {
	Multiplier, Lesser, Greater expr.Node
	Op                          expr.Op
}

// Combination is the step which says that the weight times the gap is the sum of the summands.
func Combination(weight expr.Node, summands []Summand) Step {
	terms, words := []expr.Node{weight}, make([]string, len(summands))
	for i, s := range summands {
		terms, words[i] = append(terms, s.Multiplier, s.Lesser, s.Greater), operations[s.Op].word
	}
	return Step{Rule: "combine", Terms: terms, Data: strings.Join(words, " ")}
}

// ParseCombination reads what Combination wrote.
func ParseCombination(s Step) (weight expr.Node, summands []Summand, err error) {
	words := strings.Fields(s.Data)
	if len(s.Terms) != 1+3*len(words) {
		return expr.None, nil, errors.New("the step does not have three terms for each comparison")
	}
	for i, word := range words {
		op, ok := opOfWord[word]
		if !ok || !op.IsComparison() {
			return expr.None, nil, fmt.Errorf("%.20q is not a comparison", word)
		}
		summands = append(summands, Summand{s.Terms[3*i+1], s.Terms[3*i+2], s.Terms[3*i+3], op})
	}
	return s.Terms[0], summands, nil
}

// combineBudget is the algebra's work on one identity. Twenty gradient steps take a tenth of it.
const combineBudget = 20 * algebra.DefaultBudget

// combine closes an inequality by the identity  weight*gap = sum of multiplier*(greater - lesser),
// in which every part is a finite real and every sign is evident.
//
// A summand is 0 for ==, at least 0 for <=, and positive for <. If one is positive, so is the gap,
// as the weight is at least 0. Otherwise the weight must be positive, and the goal not strict.
func combine(k *Kernel, goal Goal, s Step) ([]Goal, error) {
	g := k.G
	gap, strict, err := k.inequality(goal)
	if err != nil {
		return nil, err
	}
	weight, summands, err := ParseCombination(s)
	if err != nil {
		return nil, err
	}
	positive, products := false, make([]expr.Node, len(summands))
	for i, t := range summands {
		k.Poll()
		if !goal.Knows(g.Compare(t.Op, t.Lesser, t.Greater)) {
			return nil, fmt.Errorf("comparison %d is not evident", i+1)
		}
		if t.Op != expr.OpEqual && !goal.Knows(k.Positive(t.Multiplier, t.Op == expr.OpLess)) {
			return nil, fmt.Errorf("the sign of multiplier %d is not evident", i+1)
		}
		positive, products[i] = positive || t.Op == expr.OpLess, g.Mul(t.Multiplier, g.Sub(t.Greater, t.Lesser))
	}
	if strict && !positive || !goal.Knows(k.Positive(weight, !positive)) {
		return nil, errors.New("the sign of the gap does not follow from those of the weight and the sum")
	}
	// Building drops a part only if it is a finite real, so this covers them all.
	rest := g.Sub(g.Mul(weight, gap), g.Total(products...))
	if !goal.Has(enclose.Regular, rest) {
		return nil, errors.New("a sub-expression may not be a finite real")
	}
	zero := false
	goal.Ring().use(combineBudget, func(c *algebra.Context) { zero = c.IsZero(rest) })
	if !zero {
		return nil, errors.New("the normal form is not 0")
	}
	return nil, nil
}

// Knows reports whether a condition holds by one enclosure, or is a hypothesis or an end of a range.
func (r *Region) Knows(cond expr.Node) bool {
	return r.Tape().Truth(cond).Holds() || r.Assume(cond) == r
}
