package review

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// fault is a word of syntax.Faults, or undecided.
type fault string

const (
	noFault     fault = ""
	erroneous   fault = "error"
	vacuous     fault = "vacuous"
	falseStep   fault = "step"
	misprint    fault = "misprint"
	uncheckable fault = "uncheckable"
	reading     fault = "reading"
	undecided   fault = "undecided"
)

// isJudgement says that the fault is the word of the file's writer, and the claim a stand-in for the printed statement.
func (f fault) isJudgement() bool { return f == vacuous || f == uncheckable }

func (f fault) needsCounterexample() bool {
	return slices.Contains([]fault{erroneous, falseStep, misprint, reading}, f)
}

// fault calls a statement false only if this run refuted it.
func (c *Claim) fault() fault {
	switch marked := fault(c.Marks.Fault); {
	case marked.isJudgement(), c.Verdict == wire.Refuted && marked.needsCounterexample():
		return marked
	case c.Verdict == wire.Refuted:
		return erroneous
	case c.Verdict == wire.Proved || c.Verdict == wire.Survived:
		return noFault
	}
	return undecided
}

// A standing is what a reader is told of a statement: alone, after its name, and after a count of several.
type standing struct {
	alone, one, several string
	style               Style
}

var (
	proved       = standing{"proved", "is proved", "are proved", Holds}
	searched     = standing{"stands on a search", "stands on a search", "stand on a search", Likely}
	fails        = standing{"fails", "fails", "fail", Fails}
	failsSampled = standing{"fails, by statistical evidence", "fails by statistical evidence", "fail by statistical evidence", Fails}
	wrongStep    = standing{"a false step", "is a false step", "are false steps", Fails}
	misprinted   = standing{"fails by a misprint", "fails by a misprint", "fail by a misprint", Unsure}
	misread      = standing{"fails on one reading", "fails on one reading", "fail on one reading", Unsure}
	empty        = standing{"vacuous as printed", "is vacuous as printed", "are vacuous as printed", Fails}
	unclear      = standing{"cannot be checked as printed", "cannot be checked as printed", "cannot be checked as printed", Unsure}
	open         = standing{"undecided", "is undecided", "are undecided", Unsure}

	standings = []standing{proved, searched, fails, failsSampled, empty, wrongStep, misprinted, misread, unclear, open}
)

// checked is the standing of the claim as it was checked, whatever its marks.
func (c *Claim) checked() standing {
	switch {
	case c.Verdict == wire.Proved:
		return proved
	case c.Verdict == wire.Survived:
		return searched
	case c.Verdict == wire.Refuted && c.Evidence == wire.Statistical:
		return failsSampled
	case c.Verdict == wire.Refuted:
		return fails
	}
	return open
}

// printed is the standing of the paper's statement.
func (c *Claim) printed() standing {
	s, marked := map[fault]standing{vacuous: empty, uncheckable: unclear, falseStep: wrongStep, misprint: misprinted, reading: misread}[c.fault()]
	if marked && (c.IsStandIn() || c.checked() != failsSampled) {
		return s
	}
	return c.checked()
}

func (s standing) text() Text { return styled(s.style, s.alone) }

// IsStandIn says that the claim is what was checked in the place of the paper's statement.
func (c *Claim) IsStandIn() bool { return c.fault().isJudgement() }

// Standing says in a few words how the paper's statement fared.
func (c *Claim) Standing() Text { return c.printed().text() }

// Remarks are what the file and the other claims have to say of this one.
func (c *Claim) Remarks() (remarks []Text) {
	if c.Definition != "" {
		remarks = append(remarks, plain(BoundNotation))
	}
	if first := joined(" ", c.why(), c.consequences()); len(first) > 0 {
		remarks = append(remarks, first)
	}
	for _, note := range c.Notes {
		remarks = append(remarks, c.linked(note))
	}
	return remarks
}

// marksAreStale says that the file describes another verdict than this run's.
func (c *Claim) marksAreStale() bool {
	if fault(c.Marks.Fault).needsCounterexample() {
		return c.Verdict != wire.Refuted
	}
	return !c.OK
}

func (c *Claim) why() Text {
	if !fault(c.Marks.Fault).needsCounterexample() || c.Verdict == wire.Refuted {
		return c.linked(closed(c.Marks.Why))
	}
	return plainf("Its file marks it with “fault %s”, but this run did not refute it.", c.Marks.Fault)
}

// consequences says what the verdict changes: in the file's words, and then as far as the other verdicts tell.
func (c *Claim) consequences() Text {
	effect := c.linked(closed(c.Marks.Effect))
	if len(effect) > 0 && c.marksAreStale() {
		effect = fill("Its file, which expects another verdict, says: “{}”", effect)
	}
	sentences := []Text{effect}
	if c.IsStandIn() {
		sentences = append(sentences, plainf("What is checked in its place %s.", c.checked().one))
	}
	if c.Verdict == wire.Refuted {
		sentences = append(sentences, dependents("The printed proof of {} relies on it.", c.neededBy), dependents("It is cited by {}.", c.citedBy))
	}
	if gaps := c.gapsInPrintedProof(); len(gaps) > 0 && c.Verdict == wire.Proved && c.fault() == noFault {
		sentences = append(sentences, fill("Its printed proof relies on {}, but it is proved here another way.", listed(gaps)))
	} else if len(gaps) > 0 {
		sentences = append(sentences, fill("Its printed proof relies on {}.", listed(gaps)))
	}
	var repairs []Text
	for _, r := range c.repairs {
		repairs = append(repairs, r.withStanding())
	}
	if len(repairs) > 0 {
		sentences = append(sentences, fill("Repair: {}.", joined("; ", repairs...)))
	}
	return joined(" ", sentences...)
}

func dependents(pattern string, claims []*Claim) Text {
	var names []Text
	for _, c := range claims {
		names = append(names, fill("{} ({})", c.mention(), plain(c.printed().alone)))
	}
	if len(names) == 0 {
		return nil
	}
	return fill(pattern, listed(names))
}

const absent = "not in this report"

func (r reference) withStanding() Text {
	if r.claim == nil {
		return fill("{} ("+absent+")", code(r.id))
	}
	return fill("{} ({})", r.claim.link(), plain(r.claim.checked().alone))
}

// gapsInPrintedProof lists the false claims that it needs, itself or through others. What is proved shields it from those below.
func (c *Claim) gapsInPrintedProof() (gaps []Text) {
	seen := map[*Claim]bool{c: true}
	for queue := present(c.needs); len(queue) > 0; queue = queue[1:] {
		switch next := queue[0]; {
		case seen[next] || next.printed() == proved:
		case next.Verdict == wire.Refuted:
			words := next.printed().alone
			if slices.ContainsFunc(present(next.repairs), func(repair *Claim) bool { return repair.printed() == proved }) {
				words += ", whose repair is proved"
			}
			gaps = append(gaps, fill("{} ({})", next.link(), plain(words)))
		default:
			queue = append(queue, present(next.needs)...)
		}
		seen[queue[0]] = true
	}
	return gaps
}

// grounds is the evidence in one sentence.
func (c *Claim) grounds() Text {
	const longestPoint = 80
	switch c.Verdict {
	case wire.Proved:
		return plain("It holds at every point of its stated domains.")
	case wire.Survived:
		if c.Model != nil {
			return plainf("There is no proof, and no counterexample among %s. Each has one weight and a few steps.", report.Count(c.Admissible, "exact model"))
		}
		return plainf("There is no proof, and no counterexample among %s.", report.Count(c.Admissible, "admissible point"))
	case wire.Refuted:
		left, right, known := sides(c.LHS, c.RHS)
		if c.Model != nil && known {
			return plainf("On an exact model the gap is %s, and the bound only %s.", left, right)
		}
		text := plain("It has a counterexample")
		if point := c.Point.String(); point != "" && len(point) <= longestPoint {
			text = fill("It fails at {}", code(point))
		}
		if known {
			text = append(text, plainf(", with sides %s and %s", left, right)...)
		}
		return append(text, plain(".")...)
	}
	return plain(closed("The check ended with “" + string(c.Reason) + "”: " + c.Detail))
}

func sides(lhs, rhs *wire.Enclosure) (left, right string, known bool) {
	if lhs == nil || rhs == nil {
		return "", "", false
	}
	left, right = report.Sides(*lhs, *rhs)
	return left, right, true
}
