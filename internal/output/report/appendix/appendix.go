// Package appendix writes a report in Markdown or LaTeX: the answer for each paper, the experiments,
// and then each statement as a formula with its proof, its counterexample or its search.
package appendix

import (
	"cmp"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/mathml"
	"github.com/lemmacheck/lemmacheck/internal/output/report/review"
)

// A format writes the parts of a report. All its arguments are plain text.
type format interface {
	heading(level int, text string)
	paragraph(review.Text)
	remark(review.Text)
	table(review.Table)
	list(review.List)
	// formulas writes nothing, and reports false, if one of them is too large.
	formulas([]mathml.Line) bool
	verbatim(text string)
	facts(mathml.Statement, []review.Fact)
}

type writer struct {
	format
	review *review.Review
	// defined has the last definition that was written for each name, and stated the lemmas that were.
	defined map[string]mathml.Formula
	stated  map[string]bool
}

func write(f format, d report.Document) {
	w := writer{f, review.Of(d), map[string]mathml.Formula{}, map[string]bool{}}
	w.blocks(w.review.Opening())
	if sentence := review.BoundsSentence(d.Trains); sentence != "" {
		w.paragraph(words(sentence))
	}
	for _, part := range w.review.Parts {
		w.blocks(part.Blocks())
	}
	if len(d.Trains) > 0 {
		w.experiments(d)
	}
	for _, part := range w.review.Parts {
		w.evidence(part)
	}
	w.remark(words("Made with " + review.Provenance(d) + "."))
}

func words(text string) review.Text { return review.Text{{Text: text}} }

func (w writer) blocks(blocks []review.Block) {
	for _, b := range blocks {
		switch {
		case b.Heading != nil:
			w.heading(b.Heading.Level, b.Heading.Text)
		case b.Table != nil:
			w.table(*b.Table)
		case b.List != nil:
			w.list(*b.List)
		case b.Remark != nil:
			w.remark(b.Remark)
		default:
			w.paragraph(b.Paragraph)
		}
	}
}

func (w writer) experiments(d report.Document) {
	w.heading(1, "Experiments")
	for _, train := range d.Trains {
		for _, e := range train.Experiments {
			w.blocks(review.Experiment(e))
		}
		w.blocks(review.Conclusions(train))
	}
	bounds := review.DistinctBounds(d.Trains)
	for _, b := range bounds {
		if b.Definition != "" {
			w.heading(2, "The bound "+b.ID)
			w.statement(b.Definition)
			w.remark(words(review.BoundNotation))
		}
	}
	w.blocks(review.Sources(bounds))
}

func (w writer) evidence(part *review.Part) {
	w.heading(1, "Statements and evidence: "+part.Title)
	w.remark(words("Each statement is exactly what was checked. A definition is given where it is first used. " +
		"A proof is the outline of a certificate, which lemmacheck replay checks in full from the saved result."))
	for _, c := range part.Claims {
		w.heading(2, cmp.Or(c.Place(), c.ID))
		w.paragraph(slices.Concat(review.Text{{Text: c.ID, Style: review.Code}, {Text: ": "}}, c.Standing(), words(". "), c.Description()))
		statement := w.statement(c.Stated())
		for _, remark := range c.Remarks() {
			w.paragraph(remark)
		}
		w.facts(statement, c.Facts())
		for _, lemma := range statement.Cited {
			if slices.Contains(c.RestsOn, lemma.ID) && !w.review.Has(lemma.ID) && !w.stated[lemma.ID] {
				w.stated[lemma.ID] = true
				w.paragraph(review.Text{{Text: "The lemma "}, {Text: lemma.ID, Style: review.Code}, {Text: " is:"}})
				if !w.formulas(lemma.Lines) {
					w.remark(words("It is too large to set here. The saved result has it."))
				}
			}
		}
	}
}

// statement sets a source as formulas, with the definitions that are new. One that is too large is given as it was typed.
func (w writer) statement(source string) mathml.Statement {
	s, ok := mathml.Typeset(source)
	lines := slices.Clone(s.Lines)
	defs := slices.DeleteFunc(slices.Clone(s.Defs), func(def mathml.Definition) bool { return slices.Equal(w.defined[def.Name], def.Formula) })
	if len(defs) > 0 {
		where := mathml.Line{Lead: mathml.Where}
		for _, def := range defs {
			where.Formulas = append(where.Formulas, def.Formula)
		}
		lines = append(lines, where)
	}
	if !ok || !w.formulas(lines) {
		w.verbatim(source)
		return s
	}
	for _, def := range defs {
		w.defined[def.Name] = def.Formula
	}
	for _, family := range s.Families {
		w.verbatim(family)
	}
	return s
}

// valueOf gives a point that a verdict rests on in full.
func valueOf(f review.Fact) review.Text {
	if f.Decisive && f.Exact != "" {
		return review.Text{{Text: f.Exact, Style: review.Code}}
	}
	return f.Text
}

// standsAlone says that each formula after that lead takes a line of its own.
func standsAlone(lead mathml.Lead) bool { return lead != mathml.ForAll && lead != mathml.Assuming }
