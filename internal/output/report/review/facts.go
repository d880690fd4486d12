package review

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Fact is one line of a claim's evidence.
type Fact struct {
	Label string
	Text  Text
	// Outline is a proof, whose lines are indented by two spaces a level.
	Outline []string
	// Exact is a point in full, if Text has rounded it. Decisive says that a verdict rests on that point.
	Exact    string
	Decisive bool
}

type facts []Fact

func (f *facts) add(label string, text Text) {
	if len(text) > 0 {
		*f = append(*f, Fact{Label: label, Text: text})
	}
}

// evidence is a point, with the comparison that fails or is tightest there.
type evidence struct {
	point    wire.Point
	model    *wire.ExactModel
	link     string
	lhs, rhs *wire.Enclosure
}

func (f *facts) at(pointLabel, linkLabel string, e evidence, decisive bool) {
	left, right, known := sides(e.lhs, e.rhs)
	if e.model != nil {
		f.add(pointLabel, plain(e.model.Algorithm))
		f.add("Data", plain(e.model.Data))
		f.add("Loss", plain(e.model.Loss))
		f.add("Exact gap", code(left))
		f.add("Bound", code(right))
		return
	}
	if len(e.point) > 0 {
		fact := pointFact(pointLabel, e.point)
		fact.Decisive = decisive
		*f = append(*f, fact)
	}
	if f.add(linkLabel, styled(Formula, e.link)); known {
		f.add("Sides there", fill("left {}, right {}", code(left), code(right)))
	}
}

// Facts lists the proof, the counterexample or the search behind the verdict, and how to repeat it.
func (c *Claim) Facts() []Fact {
	var f facts
	f.verdict(c)
	if c.Constant != nil {
		f.constant(*c.Constant)
	}
	var cited []Text
	for _, r := range c.findAll(c.RestsOn) {
		if cited = append(cited, code(r.id)); r.claim != nil {
			cited[len(cited)-1] = r.claim.link()
		}
	}
	f.add("Rests on", joined(", ", cited...))
	for _, s := range report.FaultySteps(c.Result) {
		f.add("Step", fill("line {}: {} is {}", plainf("%d", s.Line), code(s.Text), plain(report.StepFault(s))))
		f.at("At", "What fails", evidence{point: s.Point, link: s.Link, lhs: s.LHS, rhs: s.RHS}, true)
	}
	for _, a := range c.Ablations {
		if f.add("Without", fill("{}: {}", styled(Formula, a.Hypothesis), plain(report.Ablated(a)))); a.Verdict == wire.Refuted {
			f.at("At", "What fails", evidence{point: a.Point, link: a.Link, lhs: a.LHS, rhs: a.RHS}, true)
		}
	}
	for _, warning := range c.Warnings {
		f.add("Warning", plain(warning))
	}
	if !c.OK {
		f.add("Expected", plainf("%s, at %s", c.Expect, c.Position))
		f.add("Line to keep", code(report.Witness(c.Result)))
	}
	for _, command := range c.Repeat {
		f.add("Repeat", code(command))
	}
	return f
}

func (f *facts) verdict(c *Claim) {
	e := evidence{c.Point, c.Model, c.Link, c.LHS, c.RHS}
	switch c.Verdict {
	case wire.Proved:
		if f.add("Proved by", plain(c.Method)); len(c.Outline) > 0 {
			*f = append(*f, Fact{Label: "Proof", Outline: slices.Clone(c.Outline)})
		}
	case wire.Refuted:
		f.at("Counterexample", "What fails", e, true)
		f.add("Evidence", joined(": ", plain(string(c.Evidence)), plain(c.Method)))
	case wire.Survived:
		f.add("Trials", plain(report.Trials(c.Result)))
		f.add("Covered", plain(strings.Join(report.Covered(c.Result), "; ")))
		f.at("Tightest point", "Tightest link", e, false)
		f.add("Not proved", plain(c.Detail))
	default:
		f.add("Reason", joined(": ", plain(string(c.Reason)), plain(c.Detail)))
		f.at("At", "Where", evidence{point: c.Point, model: c.Model}, true)
	}
}

func (f *facts) constant(k wire.Constant) {
	f.add("Stated constant", code(k.Name+" = "+k.Stated))
	failing, holding := plain("no failing value was found"), plain("no value is proved")
	if values := failingValues(k); values != "" {
		failing = fill("fails for {}", code(values))
	}
	if k.Proved != nil {
		holding = fill("proved for {}", code(provedValue(k)))
	}
	if f.add("Sharpest", joined("; ", failing, holding, plain(k.Detail))); k.Model != nil {
		f.at("Tightest on", "", evidence{model: k.Model}, false)
	}
}
