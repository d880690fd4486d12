package block

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// reader reads one block. It writes the user's formulas and defs again, under names that clash
// neither with one another nor with any that the written-out claim has.
type reader struct {
	claim *resolve.Claim
	text  string
	errs  syntax.ErrorList

	lets       map[string]bool
	taken      map[string]bool
	renamed    map[*resolve.Symbol]string
	totalNames map[string]string
	defs       strings.Builder
	constant   string

	// The form being read, and the new name of each of its totals.
	form   *Form
	totals map[string]string
}

var identifier = regexp.MustCompile(`[\pL_][\pL\pN_']*`)

func newReader(claim *resolve.Claim) *reader {
	r := &reader{
		claim: claim, text: claim.Info().Text,
		lets: map[string]bool{}, taken: map[string]bool{}, renamed: map[*resolve.Symbol]string{}, totalNames: map[string]string{},
	}
	for _, name := range slices.Concat(reserved(), namesIn(Fixed, EachStep, AtEnd)) {
		r.taken[name] = true
	}
	var used []*syntax.Name
	for _, stmt := range claim.Tree.Stmts {
		switch stmt := stmt.(type) {
		case *syntax.Let:
			r.lets[stmt.Name.Text], used = true, append(used, resolve.NamesIn(stmt.Body)...)
		case *syntax.Assume:
			used = append(used, resolve.NamesIn(stmt.Cond)...)
		case *syntax.BoundLine:
			used = append(used, resolve.NamesIn(stmt.Body)...)
		}
	}
	for s := range resolve.Reach(used) {
		r.taken[s.Name] = r.taken[s.Name] || s.Kind == resolve.Builtin
	}
	return r
}

// errorf takes the place and the hint, and returns the function that takes the cause.
func (r *reader) errorf(at syntax.Node, hint string, args ...any) func(cause string, args ...any) {
	return func(cause string, causeArgs ...any) {
		r.errs = append(r.errs, syntax.Errorf(at.Pos(), cause, causeArgs...).WithHint(hint, args...))
	}
}

// fresh is the name itself if that is free.
func (r *reader) fresh(name string) string {
	if r.taken[name] {
		name += "_own"
		for r.taken[name] || strings.Contains(r.text, name) {
			name += "'"
		}
	}
	r.taken[name] = true
	return name
}

// nameOf gives a def or the const its name. It writes a def out the first time, after those that it uses.
func (r *reader) nameOf(s *resolve.Symbol) string {
	if name, done := r.renamed[s]; done {
		return name
	}
	name := r.fresh(s.Name)
	r.renamed[s] = name
	if s.Let == nil {
		r.errorf(s.Decl, "use c2 for the noise's greatest variance")("a bound cannot use the family %s", s.Name)
	} else if s.Global {
		body := rewrite(s.Let.Body, func(e syntax.Expr) (string, bool) {
			if used, ok := e.(*syntax.Name); ok && resolve.SymbolOf(used).Global {
				return r.nameOf(resolve.SymbolOf(used)), true
			}
			return "", false
		})
		between := s.Let.Start.Source.Text[s.Let.Name.End:s.Let.Body.Pos().Offset]
		fmt.Fprintf(&r.defs, "def %s%s%s\n", name, between, body)
	}
	return name
}

// rewrite is e as it was typed, but for the parts that replace has other text for.
func rewrite(e syntax.Expr, replace func(syntax.Expr) (string, bool)) string {
	if text, ok := replace(e); ok {
		return text
	}
	if all, ok := e.(*syntax.Call); ok && all.Fun.Pos() != all.Pos() { // "COND for ...", which has no all in its text
		return "all(" + rewrite(all.Args[0], replace) + ")"
	}
	var b strings.Builder
	span := e.Extent()
	source, at := span.Start.Source.Text, span.Start.Offset
	for _, child := range syntax.Children(e) {
		inner := child.Extent()
		b.WriteString(source[at:inner.Start.Offset] + rewrite(child, replace))
		at = inner.End
	}
	return b.String() + source[at:span.End]
}

// usage gathers the inputs of one formula as it is written.
type usage struct {
	*reader
	inputs []input
	// binders has the variables of the binders so far, which must not capture the inputs of a let.
	binders []string
	written int
	inMean  bool
}

type input struct {
	name  string
	scope Scope
	at    syntax.Node
}

// longestFormula stops lets that double in size, line after line.
const longestFormula = 100_000

func (u *usage) write(e syntax.Expr) string {
	return rewrite(e, func(e syntax.Expr) (string, bool) {
		switch e := e.(type) {
		case *syntax.Comprehension:
			for _, clause := range e.Clauses {
				for _, name := range clause.Names {
					u.binders = append(u.binders, name.Text)
				}
			}
		case *syntax.Call:
			return u.call(e)
		case *syntax.Name:
			return u.name(e)
		}
		return "", false
	})
}

func (u *usage) call(e *syntax.Call) (string, bool) {
	callee := resolve.NamedBy(e.Fun)
	if callee == nil || callee.Kind != resolve.Builtin && !callee.Global {
		return "", false
	}
	if callee.Kind == resolve.Builtin && callee.Name == "mean" && len(e.Args) == 1 && u.isOfTotals(e.Args[0]) {
		return u.mean(e), true
	}
	return rewrite(e, func(part syntax.Expr) (string, bool) {
		switch {
		case part == syntax.Expr(e):
			return "", false
		case part != e.Fun:
			return u.write(part), true
		case callee.Global:
			return u.nameOf(callee), true
		}
		return part.Extent().Verbatim(), true
	}), true
}

// isOfTotals tells the mean over runs from the builtin mean of a list.
func (u *usage) isOfTotals(e syntax.Expr) bool {
	switch syntax.Unparen(e).(type) {
	case *syntax.List, *syntax.Comprehension:
		return false
	}
	seen := map[*resolve.Symbol]bool{}
	var reaches func(e syntax.Expr) bool
	reaches = func(e syntax.Expr) bool {
		name, ok := e.(*syntax.Name)
		if !ok {
			return slices.ContainsFunc(syntax.Children(e), reaches)
		}
		if s := resolve.SymbolOf(name); isAbbreviation(s) && !seen[s] {
			seen[s] = true
			return reaches(s.Let.Body)
		}
		return u.totals[name.Text] != ""
	}
	return reaches(e)
}

func isAbbreviation(s *resolve.Symbol) bool {
	return s != nil && s.Kind == resolve.Let && !s.Global && !s.Let.Const
}

// mean makes a mean over runs an input.
func (u *usage) mean(e *syntax.Call) string {
	if u.inMean {
		u.errorf(e, "inside mean, a total is that of one run")("a mean over runs cannot hold another")
		return "0"
	}
	inner := &usage{reader: u.reader, inMean: true}
	f := inner.formula(e.Args[0])
	for _, in := range inner.inputs {
		if in.scope != Fixed && in.name != "T" && !u.form.Averages(in.name) {
			u.errorf(in.at, "it may hold the totals, T and the constants")("a mean over runs cannot hold %s", in.name)
		}
	}
	same := slices.IndexFunc(u.form.Means, func(other *Formula) bool { return other.text == f.text })
	if same < 0 {
		f.Name, f.Func = u.fresh(fmt.Sprint("mean", len(u.form.Means)+1)), u.compile(e, "value", f.Inputs, f.text, false)
		same, u.form.Means = len(u.form.Means), append(u.form.Means, f)
	}
	return u.input(u.form.Means[same].Name, AtEnd, e)
}

func (u *usage) name(e *syntax.Name) (string, bool) {
	s := resolve.SymbolOf(e)
	scope, known := scopes[e.Text]
	switch {
	case s != nil && s.Kind == resolve.Local:
		return "", false
	case isAbbreviation(s):
		return u.abbreviation(e, s.Let), true
	case s != nil && s.Kind == resolve.Let && !s.Global:
		return u.nameOf(s), true
	case u.totals[e.Text] != "":
		return u.input(u.totals[e.Text], AtEnd, e), true
	case known:
		// To hide a def that is a number, as a claim's variable does, would silently change the bound.
		if s != nil && s.Global && s.Let != nil && !s.Let.Function {
			u.errorf(e, "rename the def, or write let %s = ... inside the bound", e)("%s is a def, and also a name that every bound has", e)
		}
		return u.input(e.Text, scope, e), true
	case s != nil && s.Global:
		return u.nameOf(s), true
	case u.lets[e.Text]:
		u.errorf(e, "define it above this line")("%s is used before it is defined", e)
	case s == nil || s.Builtin.Most > 0:
		return u.input(e.Text, EachStep, e), true
	}
	return "", false
}

func (u *usage) abbreviation(at *syntax.Name, let *syntax.Let) string {
	if u.written > longestFormula {
		return "0"
	}
	before, binders := len(u.inputs), slices.Clone(u.binders)
	text := "(" + u.write(let.Body) + ")"
	if u.written += len(text); u.written > longestFormula && len(u.errs) == 0 {
		u.errorf(at, "write some of them as defs")("with its lets written out, the formula passes the limit of %d characters", longestFormula)
	}
	for _, name := range binders {
		usesSymbol := slices.ContainsFunc(resolve.NamesIn(let.Body), func(n *syntax.Name) bool {
			return n.Text == name && resolve.SymbolOf(n).Kind != resolve.Local
		})
		if usesSymbol || slices.ContainsFunc(u.inputs[before:], func(in input) bool { return in.name == name }) {
			u.errorf(at, "rename the variable")("%s uses %s, which is also a binder's variable here", at, name)
		}
	}
	return text
}

func (u *usage) input(name string, scope Scope, at syntax.Node) string {
	u.inputs = append(u.inputs, input{name, scope, at})
	return name
}

func (u *usage) formula(e syntax.Expr) *Formula {
	f := &Formula{Typed: syntax.OneLine(e), text: u.write(e)}
	for _, in := range u.inputs {
		if !slices.Contains(f.Inputs, in.name) {
			f.Inputs = append(f.Inputs, in.name)
		}
	}
	return f
}
