package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// TrainText writes a result of train or bound for a terminal of 80 columns.
func TrainText(w io.Writer, result wire.Train, colour bool) error {
	page := trainScreen{screen{colour: colour}}
	for i, e := range result.Experiments {
		if i > 0 {
			page.WriteString("\n")
		}
		page.measurements(e)
		page.bounds(e)
	}
	page.closest(result.Closest)
	if len(result.Experiments) > 0 {
		page.WriteString("\n")
		page.paragraph(0, 0, Assumptions(result.Experiments[0]))
	}
	page.findings(result.Findings)
	return page.flush(w)
}

type trainScreen struct{ screen }

func (p *trainScreen) measurements(e wire.Experiment) {
	p.paragraph(0, 2, e.Name)
	p.paragraph(2, 2, Setting(e))
	if len(e.Diverged) > 0 {
		p.paragraph(2, 2, Divergence(e))
	}
	for _, note := range e.Notes {
		p.paragraph(2, 2, note)
	}
	p.WriteString("\n")
	for _, m := range Measurements(e) {
		fmt.Fprintf(p, "  %-21s %9.4f  %s\n", m.Name, m.Mean, m.Interval())
	}
	if e.Gap == nil && len(e.Diverged) < e.Runs {
		p.paragraph(2, 2, "The gap needs the columns train_error and test_error.")
	}
	if e.ExactGap != nil {
		fmt.Fprintf(p, "  %-21s %9.4f\n", "exact gap", *e.ExactGap)
	}
	g := e.Gradients
	names := []string{"discrepancy", "squared gradient norm", "incoherence", "gradient variance", "batch incoherence", "fixed discrepancy"}
	for i, s := range []*wire.Statistic{g.Discrepancy, g.GradNorm2, g.Incoherence, g.GradVariance, g.BatchIncoherence, g.FixedDiscrepancy} {
		if s != nil {
			fmt.Fprintf(p, "  %-21s %9.4g  mean; the median is %.3g\n", names[i], s.Mean, s.Median)
		}
	}
}

func (p *trainScreen) closest(closest []wire.Closest) {
	if len(closest) > 0 {
		p.WriteString("\nThe setting where each bound is closest to the gap\n")
	}
	for _, c := range closest {
		p.wrap(fmt.Sprintf("  %-21s ", c.ID), 24, ClosestSetting(c))
	}
}

func (p *trainScreen) bounds(e wire.Experiment) {
	fmt.Fprintf(p, "\n  %-21s %9s  %-10s  %s\n", "bound", "value", "hypotheses", "against the gap")
	var remarks remarkList
	for _, b := range e.Bounds {
		if b.Interpolated {
			remarks.add(b.ID, "the value is an estimate, interpolated over the steps that were not logged.")
		}
		row := fmt.Sprintf("  %-21s %9s  %s  %s", terminal.Inert(b.ID), BoundValue(b), p.status(string(b.Hypotheses), 10), p.status(Outcome(b), 0))
		p.WriteString(strings.TrimRight(row, " ") + "\n")
		remarks.addBound(b)
	}
	p.WriteString("\n")
	for _, r := range remarks {
		who := strings.Join(r.ids, ", ")
		if len(r.ids) == len(e.Bounds) {
			who = "Every bound"
		}
		p.paragraph(2, 4, who+": "+r.text)
	}
}

// remarkList says each thing once, for all the bounds that it concerns.
type remarkList []boundRemark

type boundRemark struct {
	ids  []string
	text string
}

func (l *remarkList) add(id, text string) {
	if at := slices.IndexFunc(*l, func(r boundRemark) bool { return r.text == text }); at >= 0 {
		(*l)[at].ids = append((*l)[at].ids, id)
	} else {
		*l = append(*l, boundRemark{[]string{id}, text})
	}
}

var onlySizes = regexp.MustCompile(`^[bn] = \d+(, [bn] = \d+)?$`)

func (l *remarkList) addBound(b wire.Bound) {
	for _, h := range b.Checks {
		// A condition on the batch alone is worth a line only where it fails.
		onBatch := onlySizes.MatchString(h.Detail)
		if h.Status == wire.Met && (onBatch || h.Ratio == nil) || b.Needs != "" {
			continue
		}
		text := fmt.Sprintf("%s is %s", h.Statement, h.Status)
		if !strings.ContainsAny(h.Statement, "<=>") {
			text = fmt.Sprintf("that %s is %s", h.Statement, h.Status)
		}
		if h.Ratio != nil && !onBatch {
			text += fmt.Sprintf(", with a ratio of %.3g", *h.Ratio)
		}
		l.add(b.ID, fmt.Sprintf("%s (%s).", text, h.Detail))
	}
	if b.Note != "" {
		l.add(b.ID, "computed "+b.Note+".")
	}
	if b.Unconfirmed != "" && b.Value != nil {
		l.add(b.ID, "unconfirmed: "+b.Unconfirmed+".")
	}
	for _, remark := range b.Remarks {
		l.add(b.ID, remark)
	}
}

func (p *trainScreen) findings(findings []wire.Finding) {
	if len(findings) > 0 {
		p.WriteString("\nThe paper's claims about its experiments\n")
	}
	if len(findings) > 0 && findings[0].Scale != "" {
		p.paragraph(2, 2, "These runs are "+findings[0].Scale+".")
	}
	for _, f := range findings {
		scale := ""
		if f.Scale != "" && f.Verdict != wire.FindingUnresolved {
			scale = " (" + terminal.Inert(InBrief(f.Scale)) + ")"
		}
		fmt.Fprintf(p, "\n  %-24s %s\n", terminal.Inert(f.ID), p.status(string(f.Verdict), 0)+scale)
		p.paragraph(4, 4, f.Claim)
		p.paragraph(4, 4, "Seen: "+f.Evidence)
	}
}

// exactModel is the point of a bound block, with the two sides there.
func (p *checkScreen) exactModel(m *wire.ExactModel, gap, bound *wire.Enclosure) {
	p.field("algorithm", m.Algorithm)
	p.field("data", m.Data)
	p.field("loss", m.Loss)
	if gap != nil && bound != nil {
		left, right := Sides(*gap, *bound)
		p.field("exact gap", left)
		p.field("bound", right)
	}
	for _, reading := range m.Readings {
		p.field("read as", reading)
	}
}
