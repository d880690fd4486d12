package instance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Claim is a loaded claim. It has only unexported fields, so that a public type can be declared from it.
type Claim struct {
	tree      *syntax.Claim
	stmts     []syntax.Stmt // those of tree, but for the hypotheses that Without has dropped
	variables []*symbol
	uses      []*syntax.Name // every name that its lines use
	constant  *syntax.Let
	constBody syntax.Expr   // constant.Body, or what WithConst has put in its place
	inner     []syntax.Span // defs and imports that stand between its lines
	warnings  []string
	witnesses []map[string]string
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
	File      string
	Line      int
	Expect    Expect
	Warnings  []string // of texts that may not mean what their writer did
	// Text is a claim file that stands alone: the claim as written, after the defs and
	// families that it needs, imported ones too. Loading it gives the same claim.
	Text       string
	Const      *Const   // or nil
	Hypotheses []string // each comma-separated part of each assume line, as written
}

// Const is a claim's const line.
type Const struct{ Name, Text string }

// Info describes the claim.
func (c *Claim) Info() Info {
	info := Info{
		ID: c.tree.ID, Title: c.tree.Title, Source: c.tree.Source, Notes: slices.Clone(c.tree.Notes),
		File: c.tree.Pos().File(), Line: c.tree.Pos().Line(),
		Expect:   Expect(max(0, slices.Index(syntax.Expectations, c.tree.Expect))),
		Warnings: slices.Clone(c.warnings), Text: c.standalone(),
	}
	if c.constant != nil {
		info.Const = &Const{Name: c.constant.Name.Text, Text: oneLine(c.constBody)}
	}
	for _, assume := range hypotheses(c.stmts) {
		info.Hypotheses = append(info.Hypotheses, oneLine(assume.Cond))
	}
	return info
}

func hypotheses(stmts []syntax.Stmt) (assumes []*syntax.Assume) {
	for _, stmt := range stmts {
		if assume, ok := stmt.(*syntax.Assume); ok {
			assumes = append(assumes, assume)
		}
	}
	return assumes
}

// oneLine is e as it was typed, unless that takes several lines.
func oneLine(e syntax.Expr) string {
	if typed := e.Extent().Verbatim(); !strings.Contains(typed, "\n") {
		return typed
	}
	return e.String()
}

func (c *Claim) cut(spans []syntax.Span) { c.inner = append(c.inner, spans...) }

// WithConst is the claim with another value of its const, which may use only builtins.
func (c *Claim) WithConst(text string) (*Claim, error) {
	if c.constant == nil {
		return nil, syntax.ErrorList{syntax.Errorf(c.tree.Pos(), "claim %s has no const", c.tree.ID).
			WithHint("mark the constant to sharpen with a line such as: const C = 2")}
	}
	body, uses, err := parseClosed(c.constant.Name.Text, text)
	if err != nil {
		return nil, err
	}
	changed := *c
	changed.constBody, changed.uses = body, slices.Concat(c.uses, uses)
	return &changed, nil
}

// Without is the claim without Info().Hypotheses[i].
func (c *Claim) Without(i int) (*Claim, error) {
	assumes := hypotheses(c.stmts)
	if i < 0 || i >= len(assumes) {
		return nil, fmt.Errorf("claim %s has no hypothesis number %d", c.tree.ID, i+1)
	}
	changed := *c
	changed.stmts = slices.DeleteFunc(slices.Clone(c.stmts), func(s syntax.Stmt) bool { return s == assumes[i] })
	return &changed, nil
}

// parseClosed reads an expression that may use only builtins, and returns the names in it.
func parseClosed(name, text string) (syntax.Expr, []*syntax.Name, error) {
	e, err := syntax.ParseExpr(name, text)
	if err != nil {
		return nil, nil, err
	}
	var errs syntax.ErrorList
	r := resolver{errs: &errs}
	r.expr(e, nil, needNone)
	for _, err := range errs {
		if strings.HasPrefix(err.Hint, "bind it") {
			err.Hint = "only numbers and builtins may be used here"
		}
	}
	return e, r.uses, errs.Err()
}

// Expression lowers a lone constant expression: a number, a condition, a vector or a matrix.
// dims is empty, [length] or [rows, columns].
func Expression(src string) (g *expr.Graph, nodes []expr.Node, dims []int, err error) {
	e, _, err := parseClosed("expression", src)
	if err != nil {
		return nil, nil, nil, err
	}
	l := newLowering(e.Pos())
	err = l.finish(func() {
		v := l.eval(e, nil)
		if cond, ok := v.(condition); ok {
			nodes = []expr.Node{expr.Node(cond)}
		} else {
			a := l.asArray(v, e, "only a number, a condition, a vector or a matrix has a value to print")
			nodes, dims = a.entries, a.dims
		}
		l.checkReached(nodes...)
	})
	return l.g, nodes, dims, err
}

// Func lowers a def of the file, or of its imports, with the arguments Var(0), Var(1)...
// The node is a number or a condition.
func (f *File) Func(name string) (g *expr.Graph, n expr.Node, arity int, err error) {
	s := f.scope.lookup(name)
	if s == nil || s.let == nil {
		return nil, expr.None, 0, fmt.Errorf("no def is named %s", name)
	}
	l := newLowering(s.Declared())
	err = l.finish(func() {
		var params *env
		for i, param := range s.let.Params {
			params = params.with(symbolOf(param), scalar(l.g.Var(i)))
		}
		v := l.eval(s.let.Body, params)
		if cond, ok := v.(condition); ok {
			n = expr.Node(cond)
		} else {
			n = l.asNumber(v, s.let.Body, name+" must give a number or a condition")
		}
	})
	return l.g, n, len(s.let.Params), err
}
