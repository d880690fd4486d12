package instance

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// builtin is a predeclared function, constant or domain: its signature, its help, and its meaning in each form that it has.
type builtin struct {
	term.Signature
	help string

	apply  func(c *call) value
	binder func(c *call, e *term.Binder) value
	domain func(c *call) domain
}

// sig is the signature of a function, or of a constant if it has no parameters.
func sig(name string, result term.Rule, params ...term.Param) term.Signature {
	return term.Signature{Name: name, Params: params, Result: result}
}

// row is a function or a constant.
func row(s term.Signature, help string, apply func(c *call) value) builtin {
	return builtin{Signature: s, help: help, apply: apply}
}

var givesNumber = term.Gives(term.Number)

// Builtin describes a predeclared name.
type Builtin struct{ Area, Name, Usage, Help string }

var (
	builtins    = map[string]*builtin{}
	builtinList []Builtin
	universe    *term.Universe
)

func init() {
	var signatures []*term.Signature
	for _, area := range []struct {
		name  string
		table []builtin
	}{
		{"scalars", scalarBuiltins}, {"vectors", vectorBuiltins}, {"matrices", matrixBuiltins}, {"binders", binderBuiltins},
		{"families", familyBuiltins}, {"distributions", distributionBuiltins}, {"domains", domainBuiltins},
		{"functions", functionBuiltins}, {"convex sets", setBuiltins}, {"laws", lawBuiltins}, {"information", informationBuiltins},
	} {
		for _, b := range area.table {
			builtins[b.Name], signatures = &b, append(signatures, &b.Signature)
			builtinList = append(builtinList, Builtin{area.name, b.Name, b.Usage(), b.help})
		}
	}
	universe = term.NewUniverse(signatures)
}

// Builtins lists every builtin function, constant, family and domain, area by area.
func Builtins() []Builtin { return slices.Clone(builtinList) }

// ofMatrix sets the hint for a matrix in place of a number or a vector.
func (b builtin) ofMatrix(hint string) builtin {
	b.OfMatrix = hint
	return b
}

// call is a call of a builtin, whose arguments have the sorts of its signature.
type call struct {
	*lowering
	name  string
	at    syntax.Node
	in    *env
	terms []term.Expr
	args  []value
	// inner is the argument that is a domain, or nil.
	inner term.Domain
	// valid gathers the conditions of the distributions among the arguments: see composition.
	valid []expr.Node
}

func (l *lowering) newCall(name string, at syntax.Node, o *term.Operands, in *env) *call {
	c := &call{lowering: l, name: name, at: at, in: in, terms: o.Args, args: l.operands(o, in)}
	for _, arg := range c.args {
		if a, ok := arg.(array); ok {
			for _, n := range a.entries {
				l.spend(1 + l.bulk(n))
			}
		}
	}
	return c
}

func (c *call) arrayAt(i int) array { return c.asArray(c.args[i]) }

func (c *call) numberAt(i int) expr.Node { return c.arrayAt(i).entries[0] }

// vectorAt returns the entries of a vector. A number counts as a vector of length 1.
func (c *call) vectorAt(i int) []expr.Node { return c.arrayAt(i).entries }

// length returns an argument that is the length of a vector.
func (c *call) length(i int) int {
	n := c.asKnown(c.numberAt(i), c.terms[i], "a length")
	if n < 0 {
		panic(syntax.Errorf(c.terms[i].Pos(), "a length cannot be negative, but %s is %d", syntax.Quote(c.terms[i]), n))
	}
	checkLength(c.at, n)
	return int(n)
}

func (c *call) matrixDims(i, j int) []int { return checkedDims(c.at, c.length(i), c.length(j)) }

func checkedDims(at syntax.Node, rows, cols int) []int {
	if rows == 0 || cols == 0 {
		panic(syntax.Errorf(at.Pos(), "a matrix needs a row and a column, but %s is %d by %d", syntax.Quote(at), rows, cols))
	}
	checkLength(at, int64(rows*cols))
	return []int{rows, cols}
}

// check gives an error of package dist the place of the call.
func (c *call) check(err error) {
	if err != nil {
		panic(syntax.Errorf(c.at.Pos(), "%s: %v", c.name, err))
	}
}

// result is a quantity of the distributions among the arguments.
func (c *call) result(n expr.Node, err error) array {
	c.check(err)
	return scalar(c.guarded(c.valid, n))
}
