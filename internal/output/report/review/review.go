// Package review arranges results as a referee's report: for each paper its main results, its faults and
// what rests on what. It chooses the words and their order once, for the web page, Markdown and LaTeX.
//
// It knows no claim by name. All that it says follows from the verdicts, and from the marks in the claims' files.
package review

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Review is the claims of a document, by paper.
type Review struct {
	Parts       []*Part
	interrupted bool
	byID        map[string][]*Claim
}

// Part is the claims of one paper, or of one file that names no paper.
type Part struct {
	wire.Paper
	Anchor string
	Claims []*Claim
	isFile bool
	// main lists the main results. They are inferred if no claim is marked as one.
	main     []*Claim
	inferred bool
}

// Claim is a result with its place in the review.
type Claim struct {
	report.Claim
	Anchor string
	review *Review
	isMain bool
	// needs is what its printed proof relies on, and cites what the proof that was checked does.
	needs, cites, repairs []reference
	neededBy, citedBy     []*Claim
	isRepair              bool
}

// reference is an id, with its claim if the report has it.
type reference struct {
	id    string
	claim *Claim
}

// Of arranges the claims of a document.
func Of(d report.Document) *Review {
	r := &Review{byID: map[string][]*Claim{}}
	r.interrupted = slices.ContainsFunc(d.Checks, func(c wire.Check) bool { return c.Interrupted })
	type identity struct{ title, version, file string }
	parts := map[identity]*Part{}
	for _, result := range d.Claims() {
		c := &Claim{Claim: withCatalogMarks(result), Anchor: "claim-" + terminal.Inert(result.ID), review: r}
		if r.byID[c.ID] = append(r.byID[c.ID], c); len(r.byID[c.ID]) > 1 {
			c.Anchor += fmt.Sprint("-", len(r.byID[c.ID]))
		}
		key := identity{file: report.File(c.Result)}
		if c.Paper != nil {
			key = identity{title: c.Paper.Title, version: c.Paper.Version}
		}
		if parts[key] == nil {
			paper := wire.Paper{Title: cmp.Or(key.title, key.file, "Claims"), Version: key.version}
			parts[key] = &Part{Paper: paper, Anchor: fmt.Sprint("part-", len(parts)+1), isFile: c.Paper == nil}
			r.Parts = append(r.Parts, parts[key])
		}
		parts[key].add(c)
	}
	for _, c := range r.Claims() {
		c.connect()
	}
	for _, part := range r.Parts {
		part.chooseMain()
	}
	return r
}

// Claims lists those of every part.
func (r *Review) Claims() (claims []*Claim) {
	for _, part := range r.Parts {
		claims = append(claims, part.Claims...)
	}
	return claims
}

// Has reports whether a claim with that id is in the review.
func (r *Review) Has(id string) bool { return len(r.byID[id]) > 0 }

func (p *Part) add(c *Claim) {
	if p.Claims = append(p.Claims, c); c.Paper == nil {
		return
	}
	p.Authors = cmp.Or(p.Authors, c.Paper.Authors)
	for _, note := range c.Paper.Notes {
		if !slices.Contains(p.Notes, note) {
			p.Notes = append(p.Notes, note)
		}
	}
}

// find looks in the claim's own run. Failing that it takes one of the same paper, since other runs may reuse an id.
func (c *Claim) find(id string) reference {
	candidates := c.review.byID[id]
	at := slices.IndexFunc(candidates, func(other *Claim) bool { return other.Run == c.Run })
	if at < 0 {
		at = slices.IndexFunc(candidates, c.sharesPartWith)
	}
	if at < 0 {
		return reference{id: id}
	}
	return reference{id, candidates[at]}
}

func (c *Claim) sharesPartWith(other *Claim) bool {
	if c.Paper == nil || other.Paper == nil {
		return c.Paper == other.Paper && report.File(c.Result) == report.File(other.Result)
	}
	return c.Paper.Title == other.Paper.Title && c.Paper.Version == other.Paper.Version
}

func (c *Claim) findAll(ids []string) (found []reference) {
	seen := map[string]bool{}
	for _, id := range ids {
		if !seen[id] {
			seen[id], found = true, append(found, c.find(id))
		}
	}
	return found
}

func (c *Claim) connect() {
	c.needs, c.repairs, c.cites = c.findAll(c.Marks.Needs), c.findAll(c.Marks.Repairs), c.findAll(c.citedIDs())
	for _, other := range present(c.needs) {
		other.neededBy = append(other.neededBy, c)
	}
	for _, other := range present(c.cites) {
		other.citedBy = append(other.citedBy, c)
	}
	for _, other := range present(c.repairs) {
		other.isRepair = true
	}
}

func present(references []reference) (claims []*Claim) {
	for _, r := range references {
		if r.claim != nil {
			claims = append(claims, r.claim)
		}
	}
	return claims
}

// citedIDs is what a proof rests on, without what comes with another of those. A claim with no proof has its use lines.
func (c *Claim) citedIDs() (ids []string) {
	if c.Verdict != wire.Proved {
		for _, step := range c.Steps {
			if words := strings.Fields(step.Text); len(words) > 1 && words[0] == "use" {
				ids = append(ids, words[1])
			}
		}
		return ids
	}
	// RestsOn has each claim after those that it cites.
	indirect := map[string]bool{}
	for _, id := range slices.Backward(c.RestsOn) {
		if indirect[id] {
			continue
		}
		ids = append(ids, id)
		if cited := c.find(id).claim; cited != nil {
			for _, below := range cited.RestsOn {
				indirect[below] = true
			}
		}
	}
	slices.Reverse(ids)
	return ids
}

// An id with no dot or underscore may be an ordinary word.
var compoundID = regexp.MustCompile(`\w+(?:[._]\w+)+`)

// linked is a note, with a link for each id in it.
func (c *Claim) linked(note string) (t Text) {
	start := 0
	for _, at := range compoundID.FindAllStringIndex(note, -1) {
		if r := c.find(note[at[0]:at[1]]); r.claim != nil {
			t, start = slices.Concat(t, plain(note[start:at[0]]), r.claim.link()), at[1]
		}
	}
	return append(t, plain(note[start:])...)
}

func (c *Claim) link() Text { return Text{{Text: c.ID, Style: Code, Anchor: c.Anchor}} }

// Place is what the paper calls the claim. It is empty if the file does not say.
// It is never the title, which may be a false statement.
func (c *Claim) Place() string { return cmp.Or(c.Marks.Label, c.Citation) }

// Stated is the text to typeset: a bound as it was written, and not as it was written out on the exact models.
func (c *Claim) Stated() string { return cmp.Or(c.Definition, c.Source) }

// mention names a claim inside a sentence.
func (c *Claim) mention() Text {
	if c.Marks.Label == "" {
		return c.link()
	}
	return Text{{Text: c.Marks.Label, Anchor: c.Anchor}}
}
