// Package mathml typesets claims as MathML Core, the way a paper would state them.
package mathml

import (
	"html/template"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Formula is a run of math elements. Browsers break no line inside one, so a long formula is several.
type Formula []template.HTML

// Line is a few words, such as "for all", and the formulas that they introduce.
type Line struct {
	Lead     Lead
	Formulas []Formula
}

// Lead says what part of a statement a line is.
type Lead string

const (
	ForAll   Lead = "for all"
	With     Lead = "with"
	Assuming Lead = "assuming"
	Then     Lead = "then"
	Where    Lead = "where"
)

// Statement is a claim, with the defs that it uses apart.
type Statement struct {
	Lines []Line
	Defs  []Definition
	// Families has the user's own, as they were typed.
	Families []string
	// Cited has the claims that it cites.
	Cited  []Lemma
	setter setter
}

// Definition is a def.
type Definition struct {
	Name    string
	Formula Formula
}

// Lemma is a cited claim.
type Lemma struct {
	ID    string
	Lines []Line
}

// longestSource keeps the work small. Nobody reads a longer statement typeset.
const longestSource = 30_000

// Typeset takes the source of a result. It reports false unless that is a claim of a readable length.
func Typeset(source string) (s Statement, ok bool) {
	if len(source) > longestSource {
		return s, false
	}
	file, errs := syntax.Parse("", []byte(source))
	if len(errs) > 0 || len(file.Claims) == 0 || len(file.Claims) > 1 && len(file.Claims[len(file.Claims)-1].Steps) == 0 {
		return s, false
	}
	last := len(file.Claims) - 1
	for _, cited := range file.Claims[:last] {
		s.Cited = append(s.Cited, Lemma{cited.ID, newSetter(file, cited).lines(cited)})
	}
	s.setter = newSetter(file, file.Claims[last])
	s.Lines = s.setter.lines(file.Claims[last])
	for _, def := range file.Defs {
		s.Defs = append(s.Defs, Definition{def.Name.Text, s.setter.definition(def)})
	}
	for _, family := range file.Families {
		s.Families = append(s.Families, family.Verbatim())
	}
	return s, true
}

func (t setter) lines(claim *syntax.Claim) (lines []Line) {
	for _, stmt := range claim.Stmts {
		lead, formula := t.statement(stmt)
		if last := len(lines) - 1; last >= 0 && lines[last].Lead == lead {
			lines[last].Formulas = append(lines[last].Formulas, formula)
		} else if formula != nil {
			lines = append(lines, Line{lead, []Formula{formula}})
		}
	}
	return lines
}

func (t setter) statement(stmt syntax.Stmt) (Lead, Formula) {
	switch stmt := stmt.(type) {
	case *syntax.For:
		return ForAll, formula(t.names(stmt.Names) + mo("∈") + t.domain(stmt.Domain))
	case *syntax.Let:
		return With, t.definition(stmt)
	case *syntax.Seq:
		return With, t.equation(tag("msub", t.name(stmt.Name.Text), t.bare(stmt.Index)), stmt.Body)
	case *syntax.Assume:
		return Assuming, formula(t.pieces(syntax.Unparen(stmt.Cond))...)
	case *syntax.BoundLine:
		return t.boundLine(stmt)
	case *syntax.Show:
		return Then, formula(t.pieces(syntax.Unparen(stmt.Cond))...)
	}
	return "", nil
}

func (t setter) definition(let *syntax.Let) Formula {
	head := t.name(let.Name.Text)
	if let.Function {
		head += fence("(", t.names(let.Params), ")")
	}
	return t.equation(head, let.Body)
}

func (t setter) equation(head markup, body syntax.Expr) Formula {
	pieces := t.pieces(syntax.Unparen(body))
	if _, isCondition := syntax.Unparen(body).(*syntax.Chain); isCondition {
		return formula(slices.Insert(pieces, 0, head+infix(":⟺"))...)
	}
	return formula(slices.Insert(pieces, 0, head+infix("="))...)
}

func formula(pieces ...markup) (f Formula) {
	for _, piece := range pieces {
		f = append(f, template.HTML(`<math displaystyle="true">`+piece+"</math>"))
	}
	return f
}
