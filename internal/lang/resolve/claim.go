package resolve

import (
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Claim is a claim whose names all have their symbols.
type Claim struct {
	Tree      *syntax.Claim
	Stmts     []syntax.Stmt // those of Tree, but for the hypotheses that Without has dropped
	Variables []*Symbol
	Const     *syntax.Let
	ConstBody syntax.Expr // Const.Body, or what WithConst has put in its place
	Universe  *Universe
	Steps     []*Step
	// Cited are the claims that its steps cite, and those that these do, each after all that it cites.
	Cited []*Claim
	// IsPart says that Part made it, so that it has no text, and Aided that it takes some steps as given.
	IsPart, Aided bool
	// Nearsighted counts the first Stmts of a part, which may see other lengths of vectors than they do in the claim or in another part.
	Nearsighted int

	uses     []*syntax.Name // every name that its lines use
	inner    []syntax.Span  // defs and imports that stand between its lines
	warnings []string
	faults   syntax.ErrorList // which, in an imported file, count only if it is cited
}

// Expect is the verdict that a claim's expect line asks for.
type Expect int

// The expectations, in the order of syntax.Expectations.
const (
	ExpectHolds Expect = iota
	ExpectProved
	ExpectRefuted
	ExpectVacuous
	ExpectUndefined
)

func (e Expect) String() string { return syntax.Expectations[e] }

// Info describes a claim.
type Info struct {
	ID, Title string
	Source    string // the text of the source line
	Notes     []string
	Paper     *syntax.Paper // or nil
	Marks     syntax.Marks
	File      string
	Line      int
	Expect    Expect
	Warnings  []string // of texts that may not mean what their writer did
	// Text is a claim file that stands alone: the claim as written, after the defs, families
	// and cited claims that it needs, imported ones too. Loading it gives the same claim, as the last.
	Text       string
	Const      *Const   // or nil
	Hypotheses []string // each comma-separated part of each assume line, as written
}

// Const is a claim's const line.
type Const struct{ Name, Text string }

// Info describes the claim.
func (c *Claim) Info() Info {
	info := Info{
		ID: c.Tree.ID, Title: c.Tree.Title, Source: c.Tree.Source, Notes: slices.Clone(c.Tree.Notes),
		File: c.Tree.Pos().File(), Line: c.Tree.Pos().Line(),
		Expect:   Expect(max(0, slices.Index(syntax.Expectations, c.Tree.Expect))),
		Warnings: slices.Clone(c.warnings), Text: c.standalone(),
	}
	info.Marks = c.Tree.Marks
	info.Marks.Repairs, info.Marks.Needs = slices.Clone(info.Marks.Repairs), slices.Clone(info.Marks.Needs)
	if paper := c.Tree.Paper; paper != nil {
		info.Paper = new(*paper)
		info.Paper.Notes = slices.Clone(paper.Notes)
	}
	if c.Const != nil {
		info.Const = &Const{Name: c.Const.Name.Text, Text: syntax.OneLine(c.ConstBody)}
	}
	for _, assume := range hypotheses(c.Stmts) {
		info.Hypotheses = append(info.Hypotheses, syntax.OneLine(assume.Cond))
	}
	return info
}

// Declares reports whether a line of the claim declares a name.
func (c *Claim) Declares(name string) bool {
	_, declared := declaredIn(c.Tree)[name]
	return declared
}

func hypotheses(stmts []syntax.Stmt) (assumes []*syntax.Assume) {
	for _, stmt := range stmts {
		if assume, ok := stmt.(*syntax.Assume); ok {
			assumes = append(assumes, assume)
		}
	}
	return assumes
}

func (c *Claim) cut(spans []syntax.Span) { c.inner = append(c.inner, spans...) }

// WithConst is the claim with another value of its const, which may use only builtins.
func (c *Claim) WithConst(text string) (*Claim, error) {
	if c.Const == nil {
		return nil, syntax.ErrorList{syntax.Errorf(c.Tree.Pos(), "claim %s has no const", c.Tree.ID).
			WithHint("mark the constant to sharpen with a line such as: const C = 2")}
	}
	body, err := c.Universe.ParseClosed(c.Const.Name.Text, text)
	if err != nil {
		return nil, err
	}
	changed := *c
	changed.ConstBody, changed.uses = body, slices.Concat(c.uses, NamesIn(body))
	return &changed, nil
}

// Without is the claim without Info().Hypotheses[i].
func (c *Claim) Without(i int) (*Claim, error) {
	assumes := hypotheses(c.Stmts)
	if i < 0 || i >= len(assumes) {
		return nil, fmt.Errorf("claim %s has no hypothesis number %d", c.Tree.ID, i+1)
	}
	changed := *c
	changed.Stmts = slices.DeleteFunc(slices.Clone(c.Stmts), func(s syntax.Stmt) bool { return s == assumes[i] })
	return &changed, nil
}
