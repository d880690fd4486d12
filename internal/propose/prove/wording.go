package prove

import (
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

func fixed(text string) func(*explainer, *derivation) string {
	return func(*explainer, *derivation) string { return text }
}

func init() {
	wordings["digits"] = wording{"intervals", fixed("by enclosures of high precision")}
	wordings["bisect"] = wording{"intervals", func(_ *explainer, d *derivation) string {
		if leaves := strings.Count(d.Step.Data, string(kernel.Leaf)); leaves > 1 {
			return fmt.Sprintf("by enclosures on %d boxes", leaves)
		}
		return "by a Taylor enclosure"
	}}
	wordings["identity"] = wording{"algebra", fixed("the two sides are equal, by algebra")}
	wordings["rewrite"] = wording{"algebra", func(e *explainer, d *derivation) string {
		if e.g.Op(d.Parts[0].Goal.Show) == expr.OpTrue {
			return "by algebra"
		}
		if d.Parts[0].Step.Rule == "evident" {
			return "by algebra it is " + e.format(d.Parts[0].Goal.Show)
		}
		return ""
	}}
	wordings["apply"] = wording{"algebra", func(_ *explainer, d *derivation) string {
		return map[string]string{"log": "take logarithms", "exp": "exponentiate", "square": "square both sides", "sqrt": "take roots"}[d.Step.Data]
	}}
	wordings["through"] = wording{"", fixed("compare both sides with a third")}
	wordings["separate"] = wording{"algebra", func(_ *explainer, d *derivation) string {
		return fmt.Sprintf("add up %d inequalities, of which this is the first", len(d.Step.Terms))
	}}
	wordCases()
	wordSubstitutions()
	wordOpaque()
	wordCalculus()
}

func wordCases() {
	wordings["cases"] = wording{"cases", func(e *explainer, d *derivation) string {
		if d.Step.Terms[0] == d.Goal.Show {
			return "if it failed, so would a hypothesis"
		}
		return "by cases on " + e.term(d, 0)
	}}
	wordings["alternatives"] = wording{"cases", func(e *explainer, d *derivation) string { return "by the cases of " + e.term(d, 0) }}
	wordings["each"] = wording{"cases", func(e *explainer, d *derivation) string { return "for each " + e.term(d, 0) + " in turn" }}
	wordings["settle"] = wording{method: "cases"}
	wordings["split"] = wording{"", func(e *explainer, d *derivation) string { return "split at " + e.term(d, 0) + " = " + e.term(d, 1) }}
}

func wordSubstitutions() {
	wordings["replace"] = wording{"", func(e *explainer, d *derivation) string { return "put " + e.term(d, 0) + " = " + e.term(d, 1) }}
	wordings["change"] = wordings["replace"]
	wordings["widen"] = wording{"", func(e *explainer, d *derivation) string {
		return "let " + e.term(d, 0) + " be any real in " + e.span(d.Parts[1].Goal.Range(d.Step.Terms[0]))
	}}
	wordings["period"] = wording{"", func(e *explainer, d *derivation) string {
		return "the gap is periodic, so let " + e.term(d, 0) + " be in " + e.span(d.Parts[1].Goal.Range(d.Step.Terms[0]))
	}}
	wordings["between"] = wording{"", func(e *explainer, d *derivation) string {
		span, _ := e.k.ParseRange(d.Step)
		value, unit := e.k.Interpolate(span, d.Goal.Next())
		return fmt.Sprintf("put %s = %s, with %s in %s", e.term(d, 0), e.format(value), e.format(d.Goal.Next()), e.span(unit))
	}}
	wordings["generalize"] = wording{"", func(e *explainer, d *derivation) string {
		return "write " + e.format(d.Goal.Next()) + " for " + e.term(d, 0)
	}}
}

func wordOpaque() {
	wordings["fraction"] = wording{"", func(e *explainer, d *derivation) string {
		t := d.Goal.Next()
		return fmt.Sprintf("let %s lose any fraction %s in %s", e.term(d, 0), e.format(t), e.span(d.Parts[0].Goal.Range(t)))
	}}
	wordings["integrate"] = wording{"algebra", fixed("the integral has a closed form")}
}

func wordCalculus() {
	on := func(e *explainer, d *derivation) string {
		return "in " + e.term(d, 0) + " on " + e.span(d.Goal.Range(d.Step.Terms[0]))
	}
	wordings["monotone"] = wording{"derivatives", func(e *explainer, d *derivation) string {
		upper := strings.HasPrefix(d.Step.Data, kernel.Upper)
		end, open := d.Goal.Range(d.Step.Terms[0]).End(upper)
		trend, where := "increases", " at "+e.term(d, 0)+" = "
		if upper {
			trend = "decreases"
		}
		if open {
			where = " as " + e.term(d, 0) + " tends to "
		}
		return fmt.Sprintf("the gap %s %s, and is %s%s%s", trend, on(e, d), e.atEnd(d, upper), where, e.format(end))
	}}
	wordings["ramp"] = wording{"derivatives", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("the gap grows as %s moves away from %s, and is %s there", e.term(d, 0), e.term(d, 1), e.at(d, d.Step.Terms[1]))
	}}
	wordings["descend"] = wording{"induction", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("the gap falls from %[1]s to %[1]s + 1, and is %[2]s as %[1]s tends to inf", e.term(d, 0), e.atEnd(d, true))
	}}
	wordings["concave"] = wording{"derivatives", func(e *explainer, d *derivation) string {
		ends := e.atEnd(d, false)
		if ends != e.atEnd(d, true) {
			ends = "at least 0"
		}
		return fmt.Sprintf("the gap is concave %s, and %s at both ends", on(e, d), ends)
	}}
	wordings["valley"] = wording{"derivatives", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("the gap falls until %s = %s and then rises, and is %s there", e.term(d, 0), e.term(d, 1), e.at(d, d.Step.Terms[1]))
	}}
	wordings["tangent"] = wording{"derivatives", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("the gap is convex %s, and level and %s at %s = %s", on(e, d), e.at(d, d.Step.Terms[1]), e.term(d, 0), e.term(d, 1))
	}}
}

// at says what the gap is where the step's variable has a value.
func (e *explainer) at(d *derivation, value node) string {
	gap, _, _ := e.k.Gap(d.Goal)
	return e.signOf(d, e.k.At(gap, d.Step.Terms[0], value))
}

func (e *explainer) atEnd(d *derivation, upper bool) string {
	x := d.Step.Terms[0]
	end, open := d.Goal.Range(x).End(upper)
	if !open {
		return e.at(d, end)
	}
	gap, _, _ := e.k.Gap(d.Goal)
	return e.signOf(d, e.k.Limit(d.Goal.Without(x), gap, x, end, !upper))
}

func (e *explainer) signOf(d *derivation, value node) string {
	if value != expr.None && d.Goal.Without(d.Step.Terms[0]).Ring().IsZero(value) {
		return "0"
	}
	if e.g.Op(d.Goal.Show) == expr.OpLess && !strings.HasSuffix(d.Step.Data, kernel.Strictly) {
		return "positive"
	}
	return "at least 0"
}

// aside is the role of a subgoal that an outline leaves out.
const aside = "-"

// role says what subgoal i of a step is for, or is "" if the subgoal speaks for itself.
func (e *explainer) role(d *derivation, i int) string {
	at := func(upper bool) string {
		end, _ := d.Goal.Range(d.Step.Terms[0]).End(upper)
		return "at " + e.term(d, 0) + " = " + e.format(end)
	}
	const slope, curve = "the slope's sign", "the second derivative's sign"
	switch upper := strings.HasPrefix(d.Step.Data, kernel.Upper); d.Step.Rule {
	case "peel":
		return at(upper)
	case "monotone":
		return []string{at(upper), slope}[i]
	case "concave":
		return []string{at(false), at(true), curve}[i]
	case "descend":
		return []string{"in the limit", "each step"}[i]
	case "valley":
		return []string{aside, "there", slope}[i]
	case "tangent":
		return []string{aside, "there", aside, curve}[i]
	case "ramp":
		return []string{aside, aside, "there", slope}[i]
	case "separate":
		if i != len(d.Parts)-1-len(d.Step.Terms) {
			return aside
		}
	case "settle", "between", "change", "generalize", "widen", "period", "replace", "integrate":
		if i < len(d.Parts)-1 {
			return aside
		}
	}
	return ""
}
