// Package findings judges the qualitative claims of the experiments in Banerjee, Chen, Li and
// Zhou's "Stability Based Generalization Bounds for Exponential Family Langevin Dynamics".
//
// A claim is broken into comparisons, each made on the 95% intervals over runs. It is
// reproduced if every one holds, not reproduced if any fails, and otherwise unresolved.
package findings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Judge returns a finding for each of the eight claims, from the settings of one experiment file.
func Judge(experiments []wire.Experiment, classes int) []wire.Finding {
	var settings []setting
	for _, e := range experiments {
		if len(e.Series) > 0 && len(e.Diverged) == 0 {
			settings = append(settings, setting{e, classes})
		}
	}
	var findings []wire.Finding
	for _, c := range claims {
		var e evidence
		c.weigh(&e, settings)
		finding := e.conclude(c)
		finding.Scale = scale(settings)
		if left := len(experiments) - len(settings); left > 0 {
			finding.Evidence += fmt.Sprintf(" %d setting(s) with diverged runs are left out.", left)
			if finding.Verdict == wire.Reproduced {
				finding.Verdict = wire.FindingUnresolved
			}
		}
		findings = append(findings, finding)
	}
	return findings
}

type claim struct {
	id, text string
	// needs completes "It needs", for runs that do not bear on the claim.
	needs string
	weigh func(*evidence, []setting)
}

// An answer is that of one comparison. They are ordered so that min is "and".
type answer int

const (
	no answer = iota
	unsure
	yes
)

// span is a mean with its interval.
type span struct{ mean, lo, hi float64 }

func exactly(x float64) span { return span{x, x, x} }

func (a span) plus(b span) span  { return span{a.mean + b.mean, a.lo + b.lo, a.hi + b.hi} }
func (a span) minus(b span) span { return span{a.mean - b.mean, a.lo - b.hi, a.hi - b.lo} }

// times scales by a positive factor.
func (a span) times(factor float64) span { return span{factor * a.mean, factor * a.lo, factor * a.hi} }

func below(a, b span) answer {
	switch {
	case a.hi < b.lo:
		return yes
	case a.lo > b.hi:
		return no
	}
	return unsure
}

// evidence gathers the comparisons behind a claim.
type evidence struct {
	parts   []part
	remarks []string
	figures []wire.FindingFigure
}

// A part is a statement that is tested on several settings. It keeps the figures of its worst case.
type part struct {
	statement string
	counts    [yes + 1]int
	worst     answer
	shown     string
}

func (e *evidence) add(statement string, a answer, format string, args ...any) {
	at := slices.IndexFunc(e.parts, func(p part) bool { return p.statement == statement })
	if at < 0 {
		at, e.parts = len(e.parts), append(e.parts, part{statement: statement, worst: yes})
	}
	p := &e.parts[at]
	p.counts[a]++
	if a <= p.worst {
		p.worst, p.shown = a, fmt.Sprintf(format, args...)
	}
}

func (e *evidence) remark(text string) {
	if !slices.Contains(e.remarks, text) {
		e.remarks = append(e.remarks, text)
	}
}

func (e *evidence) figure(s setting, name string, value float64) {
	figure := wire.FindingFigure{Experiment: s.Name, Name: name, Value: value}
	if !math.IsNaN(value) && !math.IsInf(value, 0) && !slices.Contains(e.figures, figure) {
		e.figures = append(e.figures, figure)
	}
}

func (e *evidence) conclude(c claim) wire.Finding {
	finding := wire.Finding{ID: c.id, Claim: c.text, Verdict: wire.FindingUnresolved, Figures: e.figures}
	if e.parts == nil {
		finding.Evidence = "It needs " + c.needs + "."
		return finding
	}
	overall := yes
	var sentences []string
	for _, p := range e.parts {
		overall = min(overall, p.worst)
		word := [...]string{no: "no", unsure: "unresolved", yes: "yes"}[p.worst]
		if cases := p.counts[no] + p.counts[unsure] + p.counts[yes]; cases > 1 {
			word += fmt.Sprintf(" in %d of %d", p.counts[p.worst], cases)
		}
		sentences = append(sentences, fmt.Sprintf("%s: %s (%s).", p.statement, word, p.shown))
	}
	finding.Verdict = [...]wire.FindingVerdict{no: wire.NotReproduced, unsure: wire.FindingUnresolved, yes: wire.Reproduced}[overall]
	finding.Evidence = strings.Join(append(sentences, e.remarks...), " ")
	return finding
}
