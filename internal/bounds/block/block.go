// Package block reads the bound blocks of a claim file. It gives each formula as a function
// of floats, for traces, and writes the bound out as ordinary claims about the exact models.
//
// Nothing here is trusted: a verdict is about the claim that is written out, which the result holds in full.
package block

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds/formula"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Bound is a bound on the expected generalization gap of a noisy gradient method. It never changes.
type Bound struct {
	ID, Title, Source string
	// Text is a file that stands alone: the block as written, after the defs that it needs.
	Text string
	// Noises lists the kinds of noise that it covers. It is empty for every family of bounded variance.
	Noises []string
	// Forms are tried in order on a trace. Each is a bound in its own right.
	Forms []*Form

	tree *syntax.Claim
	// defs and constant are those that the formulas use, under the names that these have for them.
	defs, constant string
}

// Form is one way to compute a bound.
type Form struct {
	// Each of Terms is summed over the steps of a run, and each of Means is a formula in those sums.
	// Value takes the mean of each over the runs, under its Name.
	Terms, Means []*Formula
	Value        *Formula
	// When must hold for the form to be chosen.
	When, Assumes []*Condition
	Notes         []string
}

// Formula is an expression of a block, with its lets written out.
type Formula struct {
	Name string
	// Typed is the expression as it was typed, on one line.
	Typed string
	// Inputs names the arguments of Func.
	Inputs []string
	Func   *formula.Func

	text string
}

// Reads reports whether any of the names is an input.
func (f *Formula) Reads(names ...string) bool {
	return slices.ContainsFunc(f.Inputs, func(input string) bool { return slices.Contains(names, input) })
}

// Condition is a hypothesis. Its Func gives 1 where it holds.
type Condition struct {
	*Formula
	Scope Scope
	// Ratio is set for a single comparison, and has the same inputs. Where both sides are positive,
	// it is the quotient that is at least 1 if the condition holds. Elsewhere it is -1.
	Ratio *formula.Func
	// Strict says that a ratio of 1 is not enough.
	Strict bool
}

// Formulas lists all those of the form.
func (f *Form) Formulas() []*Formula {
	all := slices.Concat(f.Terms, f.Means, []*Formula{f.Value})
	for _, c := range slices.Concat(f.When, f.Assumes) {
		all = append(all, c.Formula)
	}
	return all
}

// Reads reports whether any of the names is an input of any of its formulas.
func (f *Form) Reads(names ...string) bool {
	return slices.ContainsFunc(f.Formulas(), func(each *Formula) bool { return each.Reads(names...) })
}

// Averages reports whether a name is that of a term's total or of a mean.
func (f *Form) Averages(name string) bool {
	return slices.ContainsFunc(slices.Concat(f.Terms, f.Means), func(each *Formula) bool { return each.Name == name })
}

// Pos is the place of the block's id.
func (b *Bound) Pos() syntax.Pos { return b.tree.IDPos }

// Read returns the bounds of a file, or all their errors.
func Read(file *instance.File) (all []*Bound, err error) {
	var errs syntax.ErrorList
	for _, resolved := range file.Resolved().Bounds {
		r := newReader(resolved)
		all, errs = append(all, r.bound()), append(errs, r.errs...)
	}
	return all, errs.Err()
}

// CheckUnique reports the ids that two bounds share.
func CheckUnique(all []*Bound) error {
	var errs syntax.ErrorList
	first := map[string]syntax.Pos{}
	for _, b := range all {
		if earlier, ok := first[b.ID]; ok {
			errs = append(errs, syntax.Errorf(b.Pos(), "duplicate id: %s is already the id of the bound at %s:%d", b.ID, earlier.File(), earlier.Line()).
				WithHint("rename one of them, such as %s_2", b.ID))
		}
		first[b.ID] = b.Pos()
	}
	return errs.Err()
}

// mostAverages limits a form's terms and means, since its interval takes the value at every corner of theirs.
const mostAverages = 8

func (r *reader) bound() *Bound {
	tree := r.claim.Tree
	b := &Bound{ID: tree.ID, Title: tree.Title, Source: tree.Source, Text: r.text, tree: tree}
	lines := [][]syntax.Stmt{nil}
	for _, stmt := range tree.Stmts {
		switch stmt := stmt.(type) {
		case *syntax.Let:
			r.checkLet(stmt)
		case *syntax.BoundLine:
			switch stmt.Word {
			case "otherwise":
				lines = append(lines, nil)
			case "noise":
				b.Noises = append(b.Noises, r.noise(stmt.Name))
			}
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], stmt)
	}
	for _, stmts := range lines {
		if len(r.errs) == 0 {
			b.Forms = append(b.Forms, r.readForm(stmts))
		}
	}
	b.defs, b.constant = r.defs.String(), r.constant
	return b
}

func (r *reader) checkLet(let *syntax.Let) {
	switch {
	case let.Function:
		r.errorf(let, "write def %s(...) above the bound", let.Name)("a let of a bound takes no arguments")
	case let.Name.Text == LossRange:
		r.errorf(let.Name, "call it K, or add the line: assume C == 1")("in a bound, C is the range of the loss")
	case let.Const:
		use := &usage{reader: r}
		if r.constant = r.nameOf(resolve.SymbolOf(let.Name)) + " = " + use.write(let.Body); len(use.inputs) > 0 {
			r.errorf(use.inputs[0].at, "write let %s = ...", let.Name)("a const is a number, and cannot use %s", use.inputs[0].name)
		}
	}
}

func (r *reader) noise(name *syntax.Name) string {
	known := []string{"sgd", "sign"}
	for _, kind := range dist.FamilyKinds {
		if kind.Smooth {
			known = append(known, strings.TrimSuffix(kind.Name, "_family"))
		}
	}
	noise := strings.ToLower(name.Text)
	if !slices.Contains(known, noise) {
		r.errorf(name, "choose from %s", strings.Join(known, ", "))("%s is no noise that training has", name)
	}
	return noise
}

func (r *reader) readForm(stmts []syntax.Stmt) *Form {
	r.form, r.totals = &Form{}, map[string]string{}
	f := r.form
	// The terms come first, since any line may name their totals.
	var terms []*syntax.BoundLine
	for _, stmt := range stmts {
		if line, ok := stmt.(*syntax.BoundLine); ok && line.Word == "term" {
			terms, f.Terms = append(terms, line), append(f.Terms, &Formula{Name: r.declareTotal(line)})
		}
	}
	for i, line := range terms {
		name := f.Terms[i].Name
		f.Terms[i] = r.number(line.Body, "term", EachStep)
		f.Terms[i].Name = name
	}
	for _, stmt := range stmts {
		if assume, ok := stmt.(*syntax.Assume); ok {
			f.Assumes = append(f.Assumes, r.condition(assume.Cond, "assume"))
		}
		switch line, ok := stmt.(*syntax.BoundLine); {
		case !ok:
		case line.Word == "note":
			f.Notes = append(f.Notes, line.Text)
		case line.Word == "when":
			f.When = append(f.When, r.condition(line.Body, "when"))
		case line.Word == "value" && f.Value != nil:
			r.errorf(line, "keep one, or start another form with a line: otherwise")("the bound already has a value")
		case line.Word == "value":
			f.Value = r.number(line.Body, "value", AtEnd)
		}
	}
	var first syntax.Node = r.claim.Tree
	if len(stmts) > 0 && stmts[0] != r.claim.Tree.Stmts[0] {
		first = stmts[0]
	}
	switch {
	case f.Value == nil:
		r.errorf(first, "add a line such as: value C*sqrt(total)/n")("bound %s has no value", r.claim.Tree.ID)
	case len(f.Terms)+len(f.Means) > mostAverages:
		r.errorf(first, "add some of the terms together")("the bound passes the limit of %d terms and means", mostAverages)
	case len(r.errs) == 0:
		for i, term := range f.Terms {
			if !f.Reads(term.Name) {
				r.errorf(terms[i], "use %s in the value line, or remove this one", term.Name)("the sum of this term is never used")
			}
		}
	}
	return f
}

func (r *reader) declareTotal(line *syntax.BoundLine) string {
	name := "total"
	if line.Name != nil {
		name = line.Name.Text
	}
	if _, known := scopes[name]; known || r.lets[name] || r.totals[name] != "" {
		r.errorf(line, "give each term a name of its own, as in: term noise_sum = 1/alpha^2")("%s already has a meaning in this bound", name)
	}
	if r.totalNames[name] == "" {
		r.totalNames[name] = r.fresh(name)
	}
	r.totals[name] = r.totalNames[name]
	return r.totals[name]
}
