package review

import (
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func (p *Part) chooseMain() {
	p.main = slicex.Filter(p.Claims, func(c *Claim) bool { return c.Marks.Main })
	if p.inferred = len(p.main) == 0; p.inferred {
		p.main = slicex.Filter(p.Claims, func(c *Claim) bool {
			return len(c.neededBy)+len(c.citedBy) == 0 && !c.isRepair && c.fault() != falseStep && c.fault() != reading
		})
	}
	if len(p.main) == 0 { // they all serve other parts, or one another
		p.main = slices.Clone(p.Claims)
	}
	// The order of several files is not the paper's, but that of the results' numbers is.
	if slices.ContainsFunc(p.main, func(c *Claim) bool { return report.File(c.Result) != report.File(p.main[0].Result) }) {
		order := collate.New(language.English, collate.Numeric)
		slices.SortStableFunc(p.main, func(a, b *Claim) int { return order.CompareString(a.Marks.Label, b.Marks.Label) })
	}
	for _, c := range p.main {
		c.isMain = true
	}
}

// Opening is what must be read first: any claim that missed its expectation, and a line for each of several parts.
func (r *Review) Opening() (blocks []Block) {
	if r.interrupted {
		blocks = append(blocks, Block{Paragraph: styled(Fails, report.Interruption)})
	}
	var unexpected, summaries List
	for _, c := range slicex.Filter(r.Claims(), func(c *Claim) bool { return !c.OK }) {
		expected := "be " + string(c.Expect)
		if c.Expect == "holds" {
			expected = "hold"
		}
		text := fill("{} was expected to {}, but {}.", c.link(), plain(expected), plain(c.checked().one))
		unexpected.Items = append(unexpected.Items, Item{Text: text})
	}
	if n := len(unexpected.Items); n > 0 {
		blocks = append(blocks, Block{Paragraph: styled(Fails, report.Count(n, "claim")+" not as expected:")}, Block{List: &unexpected})
	}
	for _, p := range r.Parts {
		name := Text{{Text: p.Title, Style: Strong, Anchor: p.Anchor}}
		if p.Version != "" {
			name = fill("{} ({})", name, plain(p.Version))
		}
		summaries.Items = append(summaries.Items, Item{Text: fill("{}. {}", name, p.summary())})
	}
	if len(r.Parts) > 1 {
		blocks = append(blocks, Block{List: &summaries})
	}
	if len(r.Parts) == 0 {
		return blocks
	}
	return append(blocks, Block{Remark: fill(
		"{} means true at every point of the domains stated below. {} means that no counterexample was found, and no proof. {} means that there is a counterexample.",
		styled(Holds, "Proved"), styled(Likely, "Stands on a search"), styled(Fails, "Fails"))})
}

func (p *Part) summary() Text {
	if len(p.main) == 1 {
		return plainf("The one main result checked here %s.", p.main[0].printed().one)
	}
	var counts []Text
	for _, s := range standings {
		switch n := len(slicex.Filter(p.main, func(c *Claim) bool { return c.printed() == s })); {
		case n == 1:
			counts = append(counts, plainf("1 %s", s.one))
		case n > 1:
			counts = append(counts, plainf("%d %s", n, s.several))
		}
	}
	last := len(counts) - 1
	return fill("Of the {} checked here, {}.", plain(report.Count(len(p.main), "main result")), joined(" and ", joined(", ", counts[:last]...), counts[last]))
}

// Blocks is the part's answer: its main results, its faults, what rests on what, and its constants.
func (p *Part) Blocks() []Block {
	blocks := []Block{{Heading: &Heading{1, p.Title, p.Anchor}}}
	if version := plain("No version is given."); !p.isFile {
		if p.Version != "" {
			version = fill("Version checked: {}.", styled(Strong, p.Version))
		}
		blocks = append(blocks, Block{Paragraph: joined(" ", plain(closed(p.Authors)), version)})
	}
	blocks = append(blocks, heading(2, "Main results"), Block{Paragraph: p.summary()}, Block{Table: p.mainTable()})
	if p.inferred && len(p.main) < len(p.Claims) {
		blocks = append(blocks, Block{Remark: plain("No claim is marked as a main result, so these are the ones that serve no other.")})
	}
	for _, note := range p.Notes {
		blocks = append(blocks, Block{Remark: plain(note)})
	}
	return slices.Concat(blocks, p.faults(), p.dependencies(), p.constants())
}

// Description is the claim's title. That of a refuted claim may be a false statement, so it never stands alone.
func (c *Claim) Description() Text {
	if c.Title != "" && c.Verdict == wire.Refuted {
		return styled(Aside, "Refuted: "+closed(c.Title))
	}
	return styled(Aside, closed(c.Title))
}

func (c *Claim) name() Text {
	if c.Place() == "" {
		return c.link()
	}
	return Text{{Text: c.Place(), Anchor: c.Anchor}}
}

func (p *Part) mainTable() *Table {
	t := &Table{Columns: []Column{{"Result", 27}, {"Verdict", 17}, {"What that changes", 56}}}
	for _, c := range p.main {
		var lead Text
		switch {
		case c.Marks.Effect != "" && !c.marksAreStale():
		case c.Marks.Why != "":
			lead = c.why()
		default:
			lead = c.grounds()
		}
		t.Rows = append(t.Rows, []Text{joined(" ", c.name(), c.Description()), c.Standing(), joined(" ", lead, c.falseSteps(), c.consequences())})
	}
	return t
}

func (p *Part) constants() []Block {
	t := &Table{Columns: []Column{{"Claim", 34}, {"Stated", 22}, {"Fails for", 22}, {"Proved for", 22}}}
	for _, c := range slicex.Filter(p.Claims, func(c *Claim) bool { return c.Constant != nil }) {
		k := *c.Constant
		t.Rows = append(t.Rows, []Text{c.link(), code(k.Name + " = " + k.Stated), code(failingValues(k)), code(provedValue(k))})
	}
	if len(t.Rows) == 0 {
		return nil
	}
	return []Block{heading(2, "How sharp the constants are"), {Table: t}}
}

func failingValues(k wire.Constant) string {
	if k.Witnessed == nil && k.RuledOut != "" {
		return k.Name + " = " + k.RuledOut
	}
	return report.FailingRange(k)
}

func provedValue(k wire.Constant) string {
	if k.Proved == nil {
		return ""
	}
	return k.Name + " = " + *k.Proved
}
