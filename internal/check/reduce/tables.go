package reduce

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// table is a vector or a matrix of probabilities, as a plan with Laws reads it: by the random variables that have it as their law.
// The zero table stands for an index, of which nothing is known.
type table struct {
	form tableForm
	// dims has its length, or its numbers of rows and columns.
	dims []Node
	// of has a random variable for each of those, or the channels that it is the product of.
	of []Node
}

type tableForm int

const (
	lawTable      tableForm = iota + 1 // of one random variable, or of two
	channelTable                       // each row is a law
	backwardTable                      // the transpose of that
	onesTable                          // a vector of ones
)

func tableValue(t table) value { return value{node: expr.None, table: &t} }

func (t table) is(form tableForm, dims int) bool { return t.form == form && len(t.dims) == dims }

// marginal is the law of a row, for side 0, or of a column.
func (t table) marginal(side int) table {
	return table{lawTable, t.dims[side : side+1], t.of[side : side+1]}
}

func (t table) transposed() table {
	t.dims = []Node{t.dims[1], t.dims[0]}
	switch t.form {
	case lawTable:
		t.of = []Node{t.of[1], t.of[0]}
	case channelTable:
		t.form = backwardTable
	case backwardTable:
		t.form = channelTable
	}
	return t
}

// tableVariable reads a variable of a for line over simplex, joint or channel, with the condition that the domain has members.
func (e *evaluator) tableVariable(d *term.Definition) (t table, inhabited Node) {
	named, ok := d.Domain.(*term.Named)
	if !ok || !slices.Contains([]string{"simplex", "joint", "channel"}, named.Signature.Name) {
		panic(noRule(d.Domain))
	}
	g, name := e.G, d.Symbol.Name
	t = table{form: lawTable, dims: e.operands(&named.Operands, nil)}
	for _, size := range t.dims {
		// A simplex of length 0 is empty, where a matrix with no rows is an error.
		e.need(g.IsInteger(size), g.LessEq(g.Int(int64(len(t.dims)-1)), size))
	}
	switch named.Signature.Name {
	case "simplex":
		t.of = []Node{e.Symbol(name, Sort{Random, t.dims[0]})}
	case "joint":
		t.of = []Node{e.Symbol(name+".row", Sort{Random, t.dims[0]}), e.Symbol(name+".column", Sort{Random, t.dims[1]})}
	default:
		t.form, t.of = channelTable, []Node{e.Symbol(name, Sort{Channel, t.dims[1]})}
	}
	return t, g.LessEq(g.Int(1), t.dims[0])
}

func (e *evaluator) tableOf(x term.Expr, in *env) table {
	if v := e.eval(x, in); v.table != nil && v.table.form != 0 {
		return *v.table
	}
	panic(noRule(x))
}

// withTables reads what gives or takes a table. It reports false for anything else, and for names and calls, which only pass one on.
func (e *evaluator) withTables(x term.Expr, in *env) (value, bool) {
	switch x := x.(type) {
	case *term.Local, *term.Call, *term.Dispatch:
		return value{}, false
	case *term.Use:
		if x.Symbol.Kind != resolve.Variable || !isTable(x.Sort()) {
			return value{}, false
		}
		t, _ := e.tableVariable(x.Definition)
		return tableValue(t), true
	case *term.Apply:
		if name := x.Signature.Name; name == "len" {
			return value{node: e.tableOf(x.Args[0], in).dims[0]}, true
		} else if name == "entropy" || name == "mutual_info" {
			return value{node: e.informationIn(x, e.tableOf(x.Args[0], in))}, true
		}
	}
	if !isTable(x.Sort()) {
		return value{}, false
	}
	return tableValue(e.tableOperation(x, in)), true
}

func isTable(s term.Sort) bool { return s.Is(term.Vector | term.Matrix) }

func (e *evaluator) informationIn(x *term.Apply, t table) Node {
	switch {
	case x.Signature.Name == "entropy" && t.form == lawTable:
		return e.Make(Entropy, e.Together(t.of...))
	case t.is(lawTable, 2):
		return e.Information(t.of[0], t.of[1], e.Together())
	}
	panic(noRule(x))
}

func (e *evaluator) tableOperation(x term.Expr, in *env) (t table) {
	switch x := x.(type) {
	case *term.Apply:
		if len(x.Args) != 1 {
			break
		}
		switch of := e.tableOf(x.Args[0], in); {
		case x.Signature.Name == "transpose" && len(of.dims) == 2:
			t = of.transposed()
		case x.Signature.Name == "diag" && of.is(lawTable, 1):
			t = diagonal(of)
		}
	case *term.Arithmetic:
		switch x.Op {
		case syntax.MatMul:
			t = e.tableProduct(e.tableOf(x.Args[0], in), e.tableOf(x.Args[1], in))
		case syntax.Div:
			t = e.fedUniformly(e.tableOf(x.Args[0], in), e.node(x.Args[1], in))
		}
	case *term.Binder:
		if x.Signature == nil {
			t = e.listedTable(x, in)
		}
	}
	if t.form == 0 {
		panic(noRule(x))
	}
	return t
}

// diagonal is the joint law of a variable with itself.
func diagonal(p table) table {
	return table{lawTable, slices.Repeat(p.dims, 2), slices.Repeat(p.of, 2)}
}

// tableProduct is a @ b, or the zero table if that is of no known form.
func (e *evaluator) tableProduct(a, b table) table {
	last := len(a.dims) - 1
	e.need(e.G.Equal(a.dims[last], b.dims[0]))
	dims := slices.Concat(a.dims[:last], b.dims[1:])
	switch {
	case a.form == lawTable && b.form == channelTable:
		return table{lawTable, dims, append(slices.Clone(a.of[:last]), e.fed(a.of[last], b.of, a.of[0]))}
	case a.form == backwardTable && b.form == lawTable:
		return table{lawTable, dims, append([]Node{e.fed(b.of[0], a.of, b.of[len(b.of)-1])}, b.of[1:]...)}
	case a.form == channelTable && b.form == channelTable:
		return table{channelTable, dims, slices.Concat(a.of, b.of)}
	case a.form == backwardTable && b.form == backwardTable:
		return table{backwardTable, dims, slices.Concat(b.of, a.of)}
	case a.is(lawTable, 2) && b.form == onesTable:
		return a.marginal(0)
	case a.form == onesTable && b.is(lawTable, 2):
		return b.marginal(1)
	}
	return table{}
}

// fedUniformly is a channel divided by its number of rows: the law of a uniform input with its output.
func (e *evaluator) fedUniformly(w table, rows Node) table {
	if w.form != channelTable {
		return table{}
	}
	e.need(e.G.Equal(rows, w.dims[0]))
	// No variable of a claim has a name with a space.
	return e.tableProduct(diagonal(table{lawTable, w.dims[:1], []Node{e.Symbol("uniform input", Sort{Random, w.dims[0]})}}), w)
}

// fed sends x through some channels in turn, with a noise that is new to another variable.
func (e *evaluator) fed(x Node, channels []Node, other Node) Node {
	for _, w := range channels {
		input := x
		for k := int64(0); k == 0 || e.Descends(other, x); k++ {
			x = e.Make(Output, input, w, e.G.Int(k))
		}
	}
	return x
}
