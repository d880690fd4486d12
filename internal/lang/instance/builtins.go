package instance

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// builtin is a predeclared function, constant or domain. Its usage gives its name and, by its commas,
// the most arguments that it takes.
type builtin struct {
	usage, help string
	least, most int    // arguments; least is the same as most unless it is set
	sizes       []need // what lowering must know of each argument

	apply    func(c *call) value
	binder   func(c *call, e *syntax.Comprehension) value // for a call on "EXPR for ..."
	constant func(l *lowering) value                      // for the bare name
	domain   func(c *call) domain
}

const anyNumber = math.MaxInt

var (
	lengthFirst  = []need{needLength}
	lengthSecond = []need{needNone, needLength}
	sides        = []need{needSide, needSide}
)

// Builtin describes a predeclared name.
type Builtin struct{ Area, Name, Usage, Help string }

var (
	builtinSymbols = map[string]*symbol{}
	builtinNames   []string
	builtinList    []Builtin
)

func init() {
	for _, area := range []struct {
		name  string
		table []builtin
	}{
		{"scalars", scalarBuiltins}, {"vectors", vectorBuiltins}, {"matrices", matrixBuiltins}, {"binders", binderBuiltins},
		{"families", familyBuiltins}, {"distributions", distributionBuiltins}, {"domains", domainBuiltins},
	} {
		for _, b := range area.table {
			name, params, called := strings.Cut(b.usage, "(")
			switch {
			case !called:
			case b.most != 0:
			case b.binder != nil:
				b.most = 1
			default:
				b.most = strings.Count(params, ",") + 1
			}
			b.least = cmp.Or(b.least, b.most)
			builtinSymbols[name] = &symbol{kind: builtinSymbol, name: name, builtin: &b}
			builtinNames = append(builtinNames, name)
			builtinList = append(builtinList, Builtin{area.name, name, b.usage, b.help})
		}
	}
}

// Builtins lists every builtin function, constant, family and domain, area by area.
func Builtins() []Builtin { return slices.Clone(builtinList) }

func (l *lowering) builtinValue(s *symbol, use *syntax.Name) value {
	switch {
	case s.builtin.constant != nil:
		return s.builtin.constant(l)
	case s.builtin.domain != nil && s.builtin.most == 0:
		panic(notAValue(use))
	}
	return function{s}
}

func (l *lowering) callBuiltin(s *symbol, e *syntax.Call, in *env) value {
	b, c := s.builtin, l.newCall(s, e, in)
	if binder, ok := e.Args[0].(*syntax.Comprehension); ok && b.binder != nil && len(e.Args) == 1 {
		return b.binder(c, binder)
	}
	switch {
	case b.domain != nil:
		panic(notAValue(e))
	case b.apply == nil:
		panic(syntax.Errorf(e.Pos(), "%s needs a for inside its brackets", s.name).WithHint("write %s", b.usage))
	}
	return b.apply(c)
}

// call is a call of a builtin. Its arguments are lowered when they are first asked for.
type call struct {
	*lowering
	name string
	e    *syntax.Call
	in   *env
	args []value
	// valid gathers the conditions of the distributions among the arguments: see makeup.
	valid []expr.Node
}

func (l *lowering) newCall(s *symbol, e *syntax.Call, in *env) *call {
	return &call{lowering: l, name: s.name, e: e, in: in, args: make([]value, len(e.Args))}
}

func (c *call) arg(i int) value {
	if c.args[i] == nil {
		c.args[i] = c.eval(c.e.Args[i], c.in)
		if a, ok := c.args[i].(array); ok {
			for _, n := range a.entries {
				c.spend(1 + c.bulk(n))
			}
		}
	}
	return c.args[i]
}

func (c *call) operandAt(i int, rule string) operand {
	return operand{c.asArray(c.arg(i), c.e.Args[i], rule), c.e.Args[i]}
}

func (c *call) numberAt(i int) expr.Node {
	return c.asNumber(c.arg(i), c.e.Args[i], c.name+" needs a number here")
}

// pointwiseAt returns an argument that is a number or a vector.
func (c *call) pointwiseAt(i int) operand {
	rule := c.name + " takes a number or a vector"
	x := c.operandAt(i, rule)
	if x.isMatrix() {
		hint, ok := matrixForms[c.name]
		if !ok {
			hint = "take a row, as in %s[i], or an entry, as in %[1]s[i, j]"
		}
		panic(mismatch(x.array, x.at, rule).WithHint(hint, quote(x.at)))
	}
	return x
}

var matrixForms = map[string]string{
	"exp":  "for the matrix exponential, write expm(%s)",
	"log":  "for the matrix logarithm, write logm(%s)",
	"ln":   "for the matrix logarithm, write logm(%s)",
	"sqrt": "for the matrix square root, write sqrtm(%s)",
	"norm": "say which norm: opnorm(%s) or frobenius(%[1]s)",
}

// vectorAt returns the entries of a vector. A number counts as a vector of length 1.
func (c *call) vectorAt(i int) []expr.Node { return c.pointwiseAt(i).entries }

// vectorsAt returns two vectors of one length.
func (c *call) vectorsAt(i, j int) (u, v []expr.Node) {
	x, y := c.pointwiseAt(i), c.pointwiseAt(j)
	if len(x.entries) != len(y.entries) {
		sameShape(c.e.Pos(), c.name, x, y)
	}
	return x.entries, y.entries
}

// length returns an argument that is the length of a vector.
func (c *call) length(i int) int {
	n := c.known(c.e.Args[i], c.in, "a length")
	if n < 0 {
		panic(syntax.Errorf(c.e.Args[i].Pos(), "a length cannot be negative, but %s is %d", quote(c.e.Args[i]), n))
	}
	checkLength(c.e, n)
	return int(n)
}

func (c *call) matrixDims(i, j int) []int { return c.checkedDims(c.length(i), c.length(j)) }

func (c *call) checkedDims(rows, cols int) []int {
	if rows == 0 || cols == 0 {
		panic(syntax.Errorf(c.e.Pos(), "a matrix needs a row and a column, but %s is %d by %d", quote(c.e), rows, cols))
	}
	checkLength(c.e, int64(rows*cols))
	return []int{rows, cols}
}

// check gives an error of package dist the place of the call.
func (c *call) check(err error) {
	if err != nil {
		panic(syntax.Errorf(c.e.Pos(), "%s: %v", c.name, err))
	}
}

// result is a quantity of the distributions among the arguments.
func (c *call) result(n expr.Node, err error) array {
	c.check(err)
	return scalar(c.guarded(c.valid, n))
}
