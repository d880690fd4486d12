package prove

import (
	"fmt"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func init() {
	wordings["induct"] = wording{"induction", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("by induction on %s from %s", e.term(d, 0), e.term(d, 1))
	}}
	wordings["telescope"] = wording{"induction", func(e *explainer, d *derivation) string {
		reach := "up to"
		if d.Step.Data == kernel.Upper {
			reach = "from"
		}
		return fmt.Sprintf("by induction, the %s of the terms %s %s is %s", e.foldName(d), reach, e.format(d.Goal.Next()), e.term(d, 1))
	}}
	wordings["termwise"] = wording{"", func(e *explainer, d *derivation) string {
		return "compare each term with " + e.format(e.g.Mul(d.Step.Terms[0], d.Step.Terms[1]))
	}}
	wordings["unfold"] = wording{"", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("write out the terms of the %s that are outside %s..%s", e.foldName(d), e.term(d, 1), e.term(d, 2))
	}}
	wordings["total"] = wording{"", func(e *explainer, d *derivation) string {
		return "write " + e.format(d.Goal.Next()) + " for " + e.term(d, 0)
	}}
	wordings["margin"] = wording{"", func(e *explainer, d *derivation) string { return "the gap is at least " + e.term(d, 0) }}
	wordings["every"] = wording{"", func(e *explainer, d *derivation) string { return "take any index " + e.format(d.Goal.Next()) }}
	wordings["sturm"] = wording{"algebra", fixed("the gap is a rational function that keeps its sign, by Sturm's theorem")}
	wordings["squares"] = wording{"algebra", func(e *explainer, d *derivation) string {
		return "as a sum of squares with positive weights, the gap is " + e.term(d, 0)
	}}
	wordings["means"] = wording{"algebra", func(_ *explainer, d *derivation) string {
		return fmt.Sprintf("a weighted geometric mean of %d numbers is at most their arithmetic mean", len(d.Step.Terms)/2)
	}}
}

func (e *explainer) foldName(d *derivation) string {
	if e.g.Op(d.Step.Terms[0]) == expr.OpSum {
		return "sum"
	}
	return "product"
}
