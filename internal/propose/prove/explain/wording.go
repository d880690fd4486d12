package explain

import (
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// wordings has a row for each rule that an outline or a method names.
var wordings = map[string]wording{
	"digits": {"intervals", fixed("by enclosures of high precision")},
	"bisect": {"intervals", func(_ *explainer, d *derivation) string {
		if leaves := strings.Count(d.Step.Data, string(kernel.Leaf)); leaves > 1 {
			return fmt.Sprintf("by enclosures on %d boxes", leaves)
		}
		return "by a Taylor enclosure"
	}},
	"identity": {"algebra", fixed("the two sides are equal, by algebra")},
	"rewrite": {"algebra", func(e *explainer, d *derivation) string {
		if e.g.Op(d.Parts[0].Goal.Show) == expr.OpTrue {
			return "by algebra"
		}
		if d.Parts[0].Step.Rule == "evident" {
			return "by algebra it is " + e.format(d.Parts[0].Goal.Show)
		}
		if !e.g.IsInt(d.Step.Terms[2], 1) && endsInCombination(d.Parts[0]) {
			return "multiply both sides by " + e.term(d, 2)
		}
		return ""
	}},
	"apply": {"algebra", func(_ *explainer, d *derivation) string {
		return map[string]string{"log": "take logarithms", "exp": "exponentiate", "square": "square both sides", "sqrt": "take roots"}[d.Step.Data]
	}},
	"through": {"", fixed("compare both sides with a third")},
	"separate": {"algebra", func(_ *explainer, d *derivation) string {
		return fmt.Sprintf("add up %d inequalities, of which this is the first", len(d.Step.Terms))
	}},
	"cases": {"cases", func(e *explainer, d *derivation) string {
		if d.Step.Terms[0] == d.Goal.Show {
			return "if it failed, so would a hypothesis"
		}
		return "by cases on " + e.term(d, 0)
	}},
	"alternatives": {"cases", func(e *explainer, d *derivation) string { return "by the cases of " + e.term(d, 0) }},
	"each":         {"cases", func(e *explainer, d *derivation) string { return "for each " + e.term(d, 0) + " in turn" }},
	"settle":       {method: "cases"},
	"split":        {"", func(e *explainer, d *derivation) string { return "split at " + e.term(d, 0) + " = " + e.term(d, 1) }},
	"replace":      {"", substitution},
	"change":       {"", substitution},
	"widen": {"", func(e *explainer, d *derivation) string {
		return "let " + e.term(d, 0) + " be any real in " + e.span(d.Parts[1].Goal.Range(d.Step.Terms[0]))
	}},
	"period": {"", func(e *explainer, d *derivation) string {
		return "the difference is periodic, so let " + e.term(d, 0) + " be in " + e.span(d.Parts[1].Goal.Range(d.Step.Terms[0]))
	}},
	"between": {"", func(e *explainer, d *derivation) string {
		span, _ := e.k.ParseRange(d.Step)
		value, unit := e.k.Interpolate(span, d.Goal.Next())
		return fmt.Sprintf("put %s = %s, with %s in %s", e.term(d, 0), e.format(value), e.format(d.Goal.Next()), e.span(unit))
	}},
	"generalize": {"", func(e *explainer, d *derivation) string {
		return "write " + e.format(d.Goal.Next()) + " for " + e.term(d, 0)
	}},
	"fraction": {"", func(e *explainer, d *derivation) string {
		t := d.Goal.Next()
		return fmt.Sprintf("write %s as its argument minus %s, for any %[2]s in %s", e.term(d, 0), e.format(t), e.span(d.Parts[0].Goal.Range(t)))
	}},
	"integrate": {"algebra", fixed("the integral has a closed form")},
	"monotone": {"derivatives", func(e *explainer, d *derivation) string {
		upper := strings.HasPrefix(d.Step.Data, kernel.Upper)
		end, open := d.Goal.Range(d.Step.Terms[0]).End(upper)
		trend, where := "increases", " at "+e.term(d, 0)+" = "
		if upper {
			trend = "decreases"
		}
		if open {
			where = " as " + e.term(d, 0) + " tends to "
		}
		return fmt.Sprintf("the difference %s %s, and is %s%s%s", trend, e.onRange(d), e.atEnd(d, upper), where, e.format(end))
	}},
	"ramp": {"derivatives", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("the difference grows as %s moves away from %s, and is %s there", e.term(d, 0), e.term(d, 1), e.at(d, d.Step.Terms[1]))
	}},
	"descend": {"induction", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("the difference falls from %[1]s to %[1]s + 1, and is %[2]s as %[1]s tends to inf", e.term(d, 0), e.atEnd(d, true))
	}},
	"concave": {"derivatives", func(e *explainer, d *derivation) string {
		ends := e.atEnd(d, false)
		if ends != e.atEnd(d, true) {
			ends = "at least 0"
		}
		return fmt.Sprintf("the difference is concave %s, and %s at both ends", e.onRange(d), ends)
	}},
	"valley": {"derivatives", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("the difference falls until %s = %s and then rises, and is %s there", e.term(d, 0), e.term(d, 1), e.at(d, d.Step.Terms[1]))
	}},
	"tangent": {"derivatives", func(e *explainer, d *derivation) string {
		contact := "it and its derivative vanish"
		if sign := e.at(d, d.Step.Terms[1]); sign != "0" {
			contact = "it is " + sign + " with derivative 0"
		}
		return fmt.Sprintf("the difference is convex %s, and %s at %s = %s", e.onRange(d), contact, e.term(d, 0), e.term(d, 1))
	}},
	"induct": {"induction", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("by induction on %s from %s", e.term(d, 0), e.term(d, 1))
	}},
	"telescope": {"induction", func(e *explainer, d *derivation) string {
		reach := "up to"
		if d.Step.Data == kernel.Upper {
			reach = "from"
		}
		return fmt.Sprintf("by induction, the %s of the terms %s %s is %s", e.foldName(d), reach, e.format(d.Goal.Next()), e.term(d, 1))
	}},
	"termwise": {"", func(e *explainer, d *derivation) string {
		return "compare each term with " + e.format(e.g.Mul(d.Step.Terms[0], d.Step.Terms[1]))
	}},
	"unfold": {"", func(e *explainer, d *derivation) string {
		return fmt.Sprintf("write out the terms of the %s that are outside %s..%s", e.foldName(d), e.term(d, 1), e.term(d, 2))
	}},
	"total": {"", func(e *explainer, d *derivation) string {
		return "write " + e.format(d.Goal.Next()) + " for " + e.term(d, 0)
	}},
	"margin": {"", func(e *explainer, d *derivation) string { return "the difference is at least " + e.term(d, 0) }},
	"every":  {"", func(e *explainer, d *derivation) string { return "take any index " + e.format(d.Goal.Next()) }},
	"sturm":  {"algebra", fixed("the difference is a ratio of polynomials, and Sturm's theorem shows that it does not change sign here")},
	"squares": {"algebra", func(e *explainer, d *derivation) string {
		return "as a sum of squares with positive weights, the difference is " + e.term(d, 0)
	}},
	"combine": {"algebra", combination},
	"means": {"algebra", func(_ *explainer, d *derivation) string {
		return fmt.Sprintf("a weighted geometric mean of %d numbers is at most their arithmetic mean", len(d.Step.Terms)/2)
	}},
}

func fixed(text string) func(*explainer, *derivation) string {
	return func(*explainer, *derivation) string { return text }
}

func substitution(e *explainer, d *derivation) string {
	return "put " + e.term(d, 0) + " = " + e.term(d, 1)
}

func (e *explainer) onRange(d *derivation) string {
	return "in " + e.term(d, 0) + " on " + e.span(d.Goal.Range(d.Step.Terms[0]))
}

func (e *explainer) foldName(d *derivation) string {
	if e.g.Op(d.Step.Terms[0]) == expr.OpSum {
		return "sum"
	}
	return "product"
}

// at says what the difference is where the step's variable has a value.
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
	const slope, curve = "the derivative's sign", "the second derivative's sign"
	switch upper := strings.HasPrefix(d.Step.Data, kernel.Upper); d.Step.Rule {
	case "rewrite":
		if endsInCombination(d.Parts[0]) {
			return "then"
		}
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
