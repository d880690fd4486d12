package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// TextOptions says how much CheckText shows.
type TextOptions struct {
	Colour bool
	// Explain adds the outline of each proof.
	Explain bool
	// Brief gives a claim that met its expectation one line.
	Brief bool
}

// CheckText writes a result of check or tighten for a terminal of 80 columns.
func CheckText(w io.Writer, check wire.Check, options TextOptions) error {
	p := checkScreen{screen: screen{colour: options.Colour}, options: options, check: check}
	for _, r := range check.Results {
		p.idWidth = max(p.idWidth, len(r.ID))
	}
	for _, r := range check.Results {
		p.result(r)
	}
	if options.Brief {
		p.WriteString("\n")
	}
	p.paragraph(0, 0, Summary(check))
	return p.flush(w)
}

// account is one result as the terminal shows it, with no colour and no control character but newlines.
func account(check wire.Check, r wire.Result) string {
	p := checkScreen{check: check}
	p.result(r)
	return strings.TrimRight(p.String(), "\n")
}

type checkScreen struct {
	screen
	options TextOptions
	check   wire.Check
	idWidth int
}

func (p *checkScreen) result(r wire.Result) {
	mark := "ok  "
	if !r.OK {
		mark = p.paint(alarm, "FAIL")
	}
	head := fmt.Sprintf("%s  %s  ", mark, p.status(string(r.Verdict), 8))
	id, title := terminal.Inert(r.ID), []rune(terminal.Inert(r.Title))
	if p.options.Brief && r.OK && len(FaultySteps(r)) == 0 {
		if room := screenWidth - 18 - p.idWidth; len(title) > room {
			title = append(title[:max(room-3, 0)], []rune("...")...)
		}
		p.WriteString(strings.TrimRight(fmt.Sprintf("%s%-*s  %s", head, p.idWidth, id, string(title)), " ") + "\n")
		return
	}
	p.WriteString(head + p.paint(bold, id) + "\n")
	if r.Title != "" {
		p.paragraph(6, 6, r.Title)
	}
	if !r.OK {
		p.field("expected", fmt.Sprintf("%s, at %s", r.Expect, r.Position))
	}
	if r.Constant == nil || !r.OK {
		p.verdict(r)
	}
	if r.Constant != nil {
		p.constant(*r.Constant)
	}
	if len(r.RestsOn) > 0 {
		p.field("rests on", strings.Join(r.RestsOn, ", "))
	}
	for _, s := range FaultySteps(r) {
		p.field("step", fmt.Sprintf("line %d: %s", s.Line, s.Text))
		p.field("  is", StepFault(s))
		p.failure(s.Point, s.Link, s.LHS, s.RHS)
	}
	for _, a := range r.Ablations {
		p.ablation(a)
	}
	for _, warning := range r.Warnings {
		p.field("warning", warning)
	}
	if !r.OK {
		if witness := Witness(r); witness != "" && !isAbridged(r.Point) {
			p.verbatim("to keep", witness)
		}
		p.verbatim("repeat", RepeatCommand(p.check, r))
	}
	p.WriteString("\n")
}

const labelWidth = 10

func (p *checkScreen) field(label, text string) {
	p.labelled("      "+label, 6+labelWidth, text)
}

// verbatim is a field that is never wrapped, so that it can be pasted.
func (p *checkScreen) verbatim(label, text string) {
	fmt.Fprintf(p, "      %-*s%s\n", labelWidth, label, terminal.Inert(text))
}

func (p *checkScreen) verdict(r wire.Result) {
	switch r.Verdict {
	case wire.Proved:
		p.field("by", r.Method)
		for _, line := range r.Outline {
			if indent := 6 + labelWidth + len(line) - len(strings.TrimLeft(line, " ")); p.options.Explain {
				p.paragraph(indent, indent+4, line)
			}
		}
	case wire.Refuted:
		if r.Model != nil {
			p.exactModel(r.Model, r.LHS, r.RHS)
			break
		}
		p.point("at", r.Point)
		p.sides("fails", r.Link, r.LHS, r.RHS)
		if r.Evidence == wire.Statistical {
			p.field("evidence", "statistical: "+r.Method)
		}
	case wire.Survived:
		p.field("trials", Trials(r))
		label := "covered"
		for _, line := range Covered(r) {
			p.field(label, line)
			label = ""
		}
		if r.Model != nil {
			p.field("tightest", "of the exact models that were tried:")
			p.exactModel(r.Model, r.LHS, r.RHS)
		} else {
			p.point("tightest", r.Point)
			p.sides("link", r.Link, r.LHS, r.RHS)
		}
		if r.Detail != "" {
			p.field("unproved", r.Detail)
		}
	case wire.Inconclusive:
		p.field(string(r.Reason), r.Detail)
		p.point("at", r.Point)
		if r.Reason != wire.Undefined && r.Trials > 1 {
			p.field("trials", Trials(r))
		}
	}
}

func (p *checkScreen) point(label string, point wire.Point) {
	if line := point.String(); len(line) <= screenWidth-6-labelWidth && line != "" {
		p.field(label, line)
		return
	}
	for _, a := range point {
		p.field(label, a.Name+" = "+abridged(a.Value))
		label = ""
	}
	if isAbridged(point) {
		p.field(label, "--format json gives every entry")
	}
}

// mostShown is the most numbers of a list that are all printed. They take about ten lines.
const mostShown = 64

func countNumbers(v wire.Value) (count int) {
	for _, item := range v.Items {
		count += max(countNumbers(item), 1)
	}
	return count
}

func isAbridged(point wire.Point) bool {
	return slices.ContainsFunc(point, func(a wire.Assignment) bool { return abridged(a.Value) != a.Value.String() })
}

// abridged leaves out the middle of a long list, which has no formula if it is still a list here.
func abridged(v wire.Value) string {
	const first, last = 3, 1
	if countNumbers(v) <= mostShown {
		return v.String()
	}
	var items []string
	for i, item := range v.Items {
		if left := len(v.Items) - first - last; left < 2 || i < first || i >= first+left {
			items = append(items, abridged(item))
		} else if i == first {
			items = append(items, fmt.Sprintf("... %d more ...", left))
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (p *checkScreen) sides(label, link string, lhs, rhs *wire.Enclosure) {
	if link != "" {
		p.field(label, link)
	}
	if lhs != nil && rhs != nil {
		left, right := Sides(*lhs, *rhs)
		p.field("left", left)
		p.field("right", right)
	}
}

func (p *checkScreen) constant(c wire.Constant) {
	p.field("stated", c.Name+" = "+c.Stated)
	if c.Witnessed != nil {
		p.field("witnessed", *c.Witnessed+": the claim fails for "+FailingRange(c))
	}
	if c.Model != nil {
		p.exactModel(c.Model, nil, nil)
	} else {
		p.point("at", c.Point)
	}
	switch {
	case c.Proved != nil:
		p.field("proved", "for "+c.Name+" = "+*c.Proved)
	case c.Model != nil:
		p.field("proved", "for no value: a generalization bound can only be refuted")
	default:
		p.field("proved", "for no value")
	}
	if c.Detail != "" {
		p.field("note", c.Detail)
	}
}

func (p *checkScreen) ablation(a wire.Ablation) {
	p.field("without", a.Hypothesis+": "+Ablated(a))
	if a.Verdict == wire.Refuted || a.Reason == wire.Undefined {
		p.failure(a.Point, a.Link, a.LHS, a.RHS)
	}
}

// failure is the point against a step or a weaker claim.
func (p *checkScreen) failure(point wire.Point, link string, lhs, rhs *wire.Enclosure) {
	p.point("  at", point)
	if lhs != nil && rhs != nil {
		left, right := Sides(*lhs, *rhs)
		p.field("  fails", fmt.Sprintf("%s, with sides %s and %s", link, left, right))
	}
}
