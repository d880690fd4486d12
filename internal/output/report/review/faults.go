package review

import (
	"cmp"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// A gravity is a group of faults. The groups are listed gravest first.
type gravity struct {
	fault          fault
	title, preface string
}

var (
	mainFailure = gravity{title: "Main results that do not stand as printed"}
	gravities   = []gravity{
		mainFailure,
		{erroneous, "False statements", ""},
		{vacuous, "Vacuous statements", "Their hypotheses leave out the case that they are meant for."},
		{falseStep, "False steps in proofs", "A false step need not affect the result that it serves."},
		{misprint, "Misprints", "These fail to the letter, and what is meant is clear."},
		{uncheckable, "Statements that cannot be checked as printed", "Something is left open, or could not be read."},
		{reading, "Readings that fail", "A reader might take the text this way. The authors need not mean it so."},
		{undecided, "Left undecided", "These need not be faults: the check gave no answer."},
	}
)

func (c *Claim) belongsTo(g gravity) bool {
	f := c.fault()
	if c.isMain && (f == erroneous || f == vacuous) {
		return g == mainFailure
	}
	if (f == noFault || f == undecided) && len(c.falseSteps()) > 0 {
		f = falseStep
	}
	return f != noFault && f == g.fault
}

// weight orders one group: main results, then what their proofs rely on, then what any other does.
func (c *Claim) weight() int {
	dependents := slices.Concat(c.neededBy, c.citedBy)
	switch {
	case c.isMain:
		return 3
	case slices.ContainsFunc(dependents, func(other *Claim) bool { return other.isMain }):
		return 2
	}
	return min(len(dependents), 1)
}

func (p *Part) faults() []Block {
	blocks, number := []Block{heading(2, "Faults, gravest first")}, 1
	claims := slices.Concat(p.main, slicex.Filter(p.Claims, func(c *Claim) bool { return !c.isMain }))
	slices.SortStableFunc(claims, func(a, b *Claim) int { return cmp.Compare(b.weight(), a.weight()) })
	for _, g := range gravities {
		list := &List{First: number}
		for _, c := range slicex.Filter(claims, func(c *Claim) bool { return c.belongsTo(g) }) {
			list.Items = append(list.Items, Item{Text: c.faultEntry()})
		}
		if len(list.Items) == 0 {
			continue
		}
		if blocks = append(blocks, heading(3, g.title)); g.preface != "" {
			blocks = append(blocks, Block{Remark: plain(g.preface)})
		}
		blocks, number = append(blocks, Block{List: list}), number+len(list.Items)
	}
	if number == 1 {
		return []Block{{Paragraph: plainf("No fault was found in %s.", report.Count(len(p.Claims), "claim"))}}
	}
	return blocks
}

func (c *Claim) faultEntry() Text {
	head, why := fill("{}: {}.", c.link(), c.Standing()), c.why()
	if c.Place() != "" {
		head = fill("{}: {} ({}).", styled(Strong, c.Place()), c.Standing(), c.link())
	}
	if len(why) == 0 && c.fault() != noFault {
		why = c.grounds()
	}
	return joined(" ", head, c.Description(), why, c.falseSteps(), c.consequences())
}

// falseSteps tells of the have and use lines that were shown to be wrong. One that is only unproved is no fault.
func (c *Claim) falseSteps() Text {
	var sentences []Text
	for _, s := range c.Steps {
		if s.Verdict == wire.Refuted || s.Reason == wire.Undefined {
			sentences = append(sentences, fill("The step on line {}, {}, is {}", plainf("%d", s.Line), code(s.Text), plain(closed(report.StepFault(s)))))
		}
	}
	return joined(" ", sentences...)
}
