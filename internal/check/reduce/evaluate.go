package reduce

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// evaluator reads a typed expression as a term. Where its needs hold, the two have the same value, or are both undefined.
type evaluator struct {
	*Terms
	variables map[*resolve.Symbol]Node
	lets      map[*resolve.Symbol]lazy
	terms     map[termKey]fixedTerm
	// pending is the least index among the terms of each seq that are being made, and rests is that of the innermost, or nil.
	pending map[*resolve.Symbol]int64
	rests   latest
	nesting int

	seqs *seqs
	// making is the rule that is being read at every index, and writing has the seqs without a start that are being written out.
	making  ruleAt
	writing []*term.Definition
	// fixed, if set, sees each term that is asked for at a constant index, and whether it has a line of its own.
	fixed func(d *term.Definition, given bool)
}

// value is a term, or else a seq or a function that is known by its name.
type value struct {
	node     Node
	seq      *term.Definition
	function *resolve.Symbol
	table    *table
}

// lazy is a value whose needs count only where it is used.
type lazy struct {
	value
	needs []Node
}

type env struct {
	symbol *resolve.Symbol
	value  lazy
	outer  *env
}

func (in *env) with(s *resolve.Symbol, n Node) *env { return &env{s, lazy{value: value{node: n}}, in} }

func newEvaluator(t *Terms, variables map[*resolve.Symbol]Node) *evaluator {
	return &evaluator{
		Terms: t, variables: variables, lets: map[*resolve.Symbol]lazy{}, terms: map[termKey]fixedTerm{}, pending: map[*resolve.Symbol]int64{},
		seqs: &seqs{read: map[*resolve.Symbol]*recurrence{}, samples: map[*resolve.Symbol]Node{}},
	}
}

func noRule(at syntax.Node) *RefusedError {
	return refuse("the claim uses %s, for which there is no general rule", syntax.Quote(at))
}

func (e *evaluator) delay(x term.Expr, in *env) (l lazy) {
	l.needs = e.collect(func() { l.value = e.eval(x, in) })
	return l
}

func (e *evaluator) force(l lazy) value {
	e.need(l.needs...)
	return l.value
}

func (e *evaluator) node(x term.Expr, in *env) Node {
	v := e.eval(x, in)
	if v.seq != nil || v.function != nil || v.table != nil {
		panic(noRule(x))
	}
	return v.node
}

// mostNesting keeps the stack small. A seq takes a few levels for each term.
const mostNesting = 5000

func (e *evaluator) eval(x term.Expr, in *env) value {
	e.spend()
	if e.nesting++; e.nesting > mostNesting {
		panic(tooDeep())
	}
	defer func() { e.nesting-- }()
	if e.Laws {
		if v, ok := e.withTables(x, in); ok {
			return v
		}
	}
	if kinds := x.Sort().Kinds; kinds&term.Family != 0 && kinds != term.Family { // its code could be taken for a number
		panic(noRule(x))
	}
	switch x := x.(type) {
	case *term.Local:
		for in.symbol != x.Symbol {
			in = in.outer
		}
		return e.force(in.value)
	case *term.Use:
		return e.use(x)
	case *term.FunctionName:
		return value{function: x.Symbol}
	case *term.Call:
		var params *env
		for i, param := range x.Params {
			params = &env{param, e.delay(x.Args[i], in), params}
		}
		return e.eval(x.Body, params)
	case *term.Dispatch:
		switch f := e.eval(x.Callee, in); {
		case x.Functions[f.function] != nil:
			return e.eval(x.Functions[f.function], in)
		case x.OfRealFunction != nil:
			return e.eval(x.OfRealFunction, in)
		}
	}
	return value{node: e.operation(x, in)}
}

func (e *evaluator) use(x *term.Use) value {
	s := x.Symbol
	if n, ok := e.variables[s]; ok {
		return value{node: n}
	}
	switch {
	case s.Kind == resolve.Seq && x.Seq.Err == nil:
		return value{seq: x.Definition}
	case x.Body == nil:
		panic(noRule(x))
	}
	if _, ok := e.lets[s]; !ok {
		e.lets[s] = e.delay(x.Body, nil)
		e.name(s.Name, e.lets[s].value)
	}
	return e.force(e.lets[s])
}

func (e *evaluator) name(text string, v value) {
	if v.seq == nil && v.function == nil && v.table == nil {
		e.Names = append(e.Names, Named{text, v.node})
	}
}

// operands evaluates the arguments of an operation, and applies what is left of its rule of typing.
func (e *evaluator) operands(o *term.Operands, in *env) []Node {
	args := slicex.Map(o.Args, func(arg term.Expr) Node { return e.node(arg, in) })
	e.checkKinds(o, args)
	return args
}

func (e *evaluator) checkKinds(o *term.Operands, args []Node) {
	if err := o.Check(func(i int) term.Sort {
		s := e.Sort(args[i])
		if typed := o.Args[i].Sort(); typed.Is(term.Family) || s.Shape == member {
			return term.Of(typed.Kinds)
		}
		if s.Shape == Function && s.Length == expr.None {
			return term.Of(term.NumberFunction)
		}
		if s.Shape == lawShape && s.Length != expr.None {
			return term.Of(term.VectorLaw)
		}
		return term.Of(typedKinds[s.Shape])
	}); err != nil {
		panic(refuse("%s", err.Cause))
	}
}

var typedKinds = map[Shape]term.Kind{
	Number: term.Number, Condition: term.Condition, Vector: term.Vector, Function: term.VectorFunction, Set: term.ConvexSet,
	matrixShape: term.Matrix, lawShape: term.Law, Random: term.RandomVariable,
}

func (e *evaluator) operation(x term.Expr, in *env) Node {
	switch x := x.(type) {
	case *term.Literal:
		return e.G.Rat(x.Value)
	case *term.Narrowed:
		return e.operands(&x.Operands, in)[0]
	case *term.Apply:
		args := e.operands(&x.Operands, in)
		if n, ok := e.ofFamily(x, args); ok {
			return n
		}
		return e.apply(x, args)
	case *term.Member:
		return e.tilt(x, in)
	case *term.Arithmetic:
		return e.arithmetic(x, e.operands(&x.Operands, in))
	case *term.Comparison:
		args, links := e.operands(&x.Operands, in), []Node(nil)
		for i, op := range x.Chain.Ops {
			links = append(links, e.compare(op, args[i], args[i+1]))
		}
		return e.G.And(links...)
	case *term.Connective:
		return e.connective(x, in)
	case *term.Choice:
		return e.choice(x, in)
	case *term.Membership:
		member, d := e.node(x.X, in), e.domain(x.Domain, in)
		if e.needFinite(member); e.Sort(member) == d.sort && (d.sort.Shape != lawShape || e.isListed(member)) {
			return d.contains(member)
		}
	case *term.Index:
		return e.index(x, in)
	case *term.Binder:
		return e.binder(x, in)
	case *term.Evaluation:
		args := e.operands(&x.Operands, in)
		e.needFinite(args[1])
		return e.Make(Value, args...)
	case *term.Formula:
		f := e.Bind(Formula, Scope{Sort: e.space(x)}, func(y Node) Node { return e.node(x.Body, in.with(x.Param, y)) })
		if body := e.Atom(e.Atom(f).Body()); body.Kind == Value && body.Args[1] == e.Atom(f).Variable() && e.IsClosed(body.Args[0]) {
			return body.Args[0] // it only renames a function
		}
		e.needFinite(f)
		e.name(syntax.OneLine(x.Source()), value{node: f})
		return f
	}
	panic(noRule(x))
}

// space is the sort of the points of a formula.
func (e *evaluator) space(f *term.Formula) Sort {
	s := f.Sort()
	if s.Is(term.NumberFunction) {
		return number
	}
	if n, ok := s.Rows.Value(); ok && s.Is(term.VectorFunction) {
		return Sort{Vector, e.G.Int(int64(n))}
	}
	if n, ok := e.variables[s.Rows.Variable]; ok && s.Is(term.VectorFunction) {
		return Sort{Vector, n}
	}
	panic(noRule(f))
}

func (e *evaluator) connective(x *term.Connective, in *env) Node {
	g, left := e.G, e.node(x.X, in)
	reached, right := left, g.Bool(true)
	if x.Op == syntax.Or {
		reached = g.Not(left)
	}
	if g.Op(reached) != expr.OpFalse {
		e.guarded(reached, func() { right = e.node(x.Y, in) })
	}
	if x.Op == syntax.And {
		return g.And(left, right)
	}
	return g.Implies(reached, right)
}

func (e *evaluator) choice(x *term.Choice, in *env) Node {
	g, cond := e.G, e.node(x.Cond, in)
	// Whether a number is repeated depends on whether the shape settles the condition, and a plan may settle more than that.
	unlike := func() *RefusedError {
		return refuse("the branches of %s are not of one length; write 0*v for a vector of zeros", syntax.Quote(x))
	}
	settled := func(taken, other term.Expr) Node {
		n := e.node(taken, in)
		if e.Sort(n) == number && other.Sort().Kinds&(term.Vector|term.Matrix|term.Probabilities) != 0 {
			panic(unlike())
		}
		return n
	}
	switch g.Op(cond) {
	case expr.OpTrue:
		return settled(x.Args[0], x.Args[1])
	case expr.OpFalse:
		return settled(x.Args[1], x.Args[0])
	}
	var yes, no Node
	e.guarded(cond, func() { yes = e.node(x.Args[0], in) })
	e.guarded(g.Not(cond), func() { no = e.node(x.Args[1], in) })
	switch {
	case e.Sort(yes) != e.Sort(no):
		panic(unlike())
	case e.Sort(yes).Shape == Condition:
		return g.Or(g.And(cond, yes), g.And(g.Not(cond), no))
	}
	return e.Entrywise(func(v ...Node) Node { return g.If(cond, v[0], v[1]) }, yes, no)
}

func (e *evaluator) index(x *term.Index, in *env) Node {
	of := e.eval(x.Args[0], in)
	if of.table != nil {
		panic(noRule(x))
	}
	if of.seq == nil && of.function == nil && e.isMatrix(of.node) {
		return e.cell(x, of.node, in)
	}
	if len(x.Positions) != 1 || x.Positions[0].To != nil {
		panic(noRule(x))
	}
	i := e.node(x.Positions[0].From, in)
	if of.seq != nil {
		return e.termAt(of.seq, i, x)
	}
	if of.function != nil || e.Sort(of.node).Shape != Vector {
		panic(noRule(x))
	}
	e.need(e.InRange(e.G.Int(1), e.Sort(of.node).Length, i))
	return e.Make(Entry, of.node, i)
}
