package explain

import (
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// Combination writes a step of the rule "combine" whole: a heading, and a line for each hypothesis
// with its multiplier and for each square. If label is set and gives a text for a comparison, that
// stands for its greater side minus its lesser, as "norm(x - y)^2" may for a sum of inner products.
func Combination(g *expr.Graph, step kernel.Step, names []string, label func(lesser, greater node) string) []string {
	weight, summands, err := kernel.ParseCombination(step)
	if err != nil {
		return nil
	}
	factor := func(n node) string {
		if op := g.Op(n); op == expr.OpAdd || op == expr.OpSub {
			return "(" + g.Format(n, names...) + ")"
		}
		return g.Format(n, names...)
	}
	heading := "the difference is"
	if !g.IsInt(weight, 1) {
		heading = factor(weight) + " times " + heading
	}
	var lines []string
	for _, s := range summands {
		text := ""
		if label != nil {
			text = label(s.Lesser, s.Greater)
		}
		switch plain := g.IsInt(s.Lesser, 0) && s.Op != expr.OpEqual; {
		case text != "":
		case plain && g.IsInt(s.Greater, 1):
			lines = append(lines, g.Format(s.Multiplier, names...))
			continue
		case plain && g.Op(s.Greater) != expr.OpAdd && g.Op(s.Greater) != expr.OpSub:
			text = g.Format(s.Greater, names...)
		default:
			relation := map[expr.Op]string{expr.OpLess: " < ", expr.OpLessEq: " <= ", expr.OpEqual: " == "}[s.Op]
			text = "the difference in " + g.Format(s.Lesser, names...) + relation + g.Format(s.Greater, names...)
		}
		if !g.IsInt(s.Multiplier, 1) {
			text = factor(s.Multiplier) + " times " + text
		}
		lines = append(lines, text)
	}
	switch len(lines) {
	case 0:
		return []string{heading + " 0"}
	case 1:
		return []string{heading + " " + lines[0]}
	}
	for i := range lines {
		lines[i] = "+ " + lines[i]
	}
	return append([]string{heading + " the sum of these, none of them negative:"}, lines...)
}

// combination is one entry of an outline, however many lines it takes.
func combination(e *explainer, d *derivation) string {
	for _, t := range d.Step.Terms {
		e.name(t)
	}
	return strings.Join(Combination(e.g, d.Step, e.names, nil), "\n")
}

// endsInCombination reports whether the outline of a derivation writes out the difference of its goal.
func endsInCombination(d *derivation) bool {
	switch d.Step.Rule {
	case "have":
		return endsInCombination(d.Parts[len(d.Parts)-1])
	case "cases":
		return endsInCombination(d.Parts[1])
	}
	return d.Step.Rule == "combine"
}
