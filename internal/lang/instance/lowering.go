package instance

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// lowering is the state of turning one shape of a claim, or one expression, into a graph.
// A fault in the user's text panics with a *syntax.Error, an overLimit or a reported.
type lowering struct {
	g     *expr.Graph
	dist  *dist.Builder
	claim *Claim
	shape Shape
	out   problem.Problem

	memo
	variables map[*symbol]value // of the for lines; nil for one whose domain has an error
	openConst expr.Node         // stands for the const, or is None
	// probing is set while a term of an empty binder is lowered only to learn its dimensions.
	// No term of a seq is made meanwhile, since it may depend on the very term that holds the sum.
	probing  bool
	unrolled int // the product of the lengths of the binders being written out

	facts
	makeups    map[*dist.Dist]makeup
	outOfRange map[expr.Node]*syntax.Error // the undefined nodes that stand for a bad index
	origins    map[expr.Node]syntax.Expr

	statement            syntax.Pos // being lowered; a limit is reported there
	caller               syntax.Pos // the outermost call being expanded
	depth, work, charged int
	errs                 syntax.ErrorList
	refused              bool // a limit was passed
	incomplete           bool // something was skipped, for an error that has been reported
}

// memo holds the values of lets and of calls.
type memo struct {
	lets     map[*symbol]value
	calls    map[callKey]value
	numbered map[value]int // the arguments that are not arrays, for callKey
}

func newMemo() memo { return memo{map[*symbol]value{}, map[callKey]value{}, map[value]int{}} }

type callKey struct {
	function *symbol
	args     string
	probing  bool
}

// reported is the panic on reaching something whose error has already been given.
type reported struct{}

func newLowering(at syntax.Pos) *lowering {
	g := expr.New()
	return &lowering{
		g: g, dist: dist.New(g), out: problem.Problem{Graph: g}, memo: newMemo(), facts: newFacts(),
		variables: map[*symbol]value{}, outOfRange: map[expr.Node]*syntax.Error{}, origins: map[expr.Node]syntax.Expr{},
		makeups: map[*dist.Dist]makeup{}, openConst: expr.None, unrolled: 1, statement: at,
	}
}

// catch runs f and returns the user's error that stopped it, if any. A limit goes on unwinding.
func (l *lowering) catch(f func()) (err *syntax.Error, ok bool) {
	depth, caller, unrolled := l.depth, l.caller, l.unrolled
	defer func() {
		switch r := recover().(type) {
		case nil:
		case reported:
		case *syntax.Error:
			if err = r; l.caller != caller && (l.caller.Line() != r.Pos.Line() || l.caller.Source != r.Pos.Source) {
				err.Cause += fmt.Sprintf(", in the call at %s", l.caller)
			}
		default:
			panic(r)
		}
		l.depth, l.caller, l.unrolled = depth, caller, unrolled
	}()
	f()
	return nil, true
}

// quietly runs f, and drops the error that stopped it.
func (l *lowering) quietly(f func()) { _, _ = l.catch(f) }

// attempt runs f, and records the error that stopped it.
func (l *lowering) attempt(f func()) {
	err, ok := l.catch(f)
	if err != nil {
		l.errs = append(l.errs, err)
	}
	l.incomplete = l.incomplete || !ok
}

// run is attempt for a whole job, which a limit may end.
func (l *lowering) run(f func()) {
	defer func() {
		switch r := recover().(type) {
		case nil:
			return
		case overLimit:
			l.errs = append(l.errs, r.err)
		case *expr.LimitError:
			l.errs = append(l.errs, syntax.Errorf(l.statement, "%v", r))
		default:
			panic(r)
		}
		l.errs[len(l.errs)-1].Limit, l.refused, l.incomplete = true, true, true
	}()
	l.attempt(f)
}

// finish is run for an entry point.
func (l *lowering) finish(f func()) error {
	return fault.Catch(func() error {
		l.run(f)
		return l.errs.Err()
	})
}

func (l *lowering) eval(e syntax.Expr, in *env) value {
	cost := 1
	switch e.(type) {
	case *syntax.Call, *syntax.Index, *syntax.Comprehension:
		cost = callCost
	}
	l.descend(cost)
	v := l.dispatch(e, in)
	l.depth -= cost
	l.spend(cost)
	if a, ok := v.(array); ok && !l.probing {
		l.noteOrigin(a, e)
	}
	return v
}

func (l *lowering) noteOrigin(a array, e syntax.Expr) {
	const mostOrigins = 10_000
	if _, isName := e.(*syntax.Name); isName || len(l.origins) >= mostOrigins {
		return
	}
	l.spend(len(a.entries) / 8)
	for _, n := range a.entries {
		if _, seen := l.origins[n]; !seen && (len(l.g.Args(n)) > 0 || l.g.Op(n) == expr.OpUndefined) {
			l.origins[n] = e
		}
	}
}

func (l *lowering) dispatch(e syntax.Expr, in *env) value {
	switch e := e.(type) {
	case *syntax.Number:
		n := l.g.Rat(e.Value())
		l.spend(l.bulk(n))
		return scalar(n)
	case *syntax.Name:
		s := symbolOf(e)
		if s != nil && s.kind == localSymbol {
			return in.lookup(s)
		}
		return l.force(s, e)
	case *syntax.Paren:
		return l.eval(e.X, in)
	case *syntax.Unary:
		return l.unary(e, in)
	case *syntax.Binary:
		return l.binary(e, in)
	case *syntax.Chain:
		return condition(l.g.And(mapped(l.links(e, in), func(k link) expr.Node { return k.cond })...))
	case *syntax.Call:
		return l.call(e, in)
	case *syntax.Index:
		return l.index(e, in)
	case *syntax.List:
		list := l.stack(e, mapped(e.Items, func(item syntax.Expr) operand { return l.operand(item, in, "a list holds numbers or rows") }))
		list.pair = list.isVector() && len(list.entries) == 2
		return list
	case *syntax.Comprehension:
		return l.comprehension(e, in)
	case *syntax.Set, *syntax.Interval:
		panic(notAValue(e))
	}
	panic(reported{})
}

func notAValue(e syntax.Expr) *syntax.Error {
	return syntax.Errorf(e.Pos(), "%s is a domain, which can only follow in", quote(e)).
		WithHint("write a vector in square brackets, as in [1, 2] or [i for i in 1..n]")
}

func (l *lowering) operand(e syntax.Expr, in *env, rule string) operand {
	return operand{l.asArray(l.eval(e, in), e, rule), e}
}

// force returns the value of a name that is not local, and lowers its definition on first use.
func (l *lowering) force(s *symbol, use *syntax.Name) value {
	switch {
	case s == nil:
		panic(reported{})
	case s.kind == variableSymbol:
		return l.variable(s)
	case s.kind == builtinSymbol:
		return l.builtinValue(s, use)
	case s.let != nil && s.let.Function:
		return function{s}
	}
	if v, ok := l.lets[s]; ok {
		return v
	}
	// The value is kept, so it must be the real one even during a probe.
	defer func(outer bool) { l.probing = outer }(l.probing)
	l.probing = false
	var v value
	switch {
	case s.kind == seqSymbol:
		v = l.sequence(s)
	case s.kind == familySymbol:
		v = l.userFamily(s.family)
	case !s.let.Const:
		v = l.eval(s.let.Body, nil)
	case l.openConst != expr.None:
		v = scalar(l.openConst)
	default:
		v = scalar(l.number(l.claim.constBody, nil, "a const is one number"))
	}
	l.lets[s] = v
	return v
}

func (l *lowering) call(e *syntax.Call, in *env) value {
	callee := namedBy(e.Fun)
	if arityError(e, callee) != nil {
		panic(reported{})
	}
	if callee != nil && callee.builtin != nil && callee.builtin.most > 0 {
		return l.callBuiltin(callee, e, in)
	}
	switch fun := l.eval(e.Fun, in).(type) {
	case function:
		if err := arityError(e, fun.symbol); err != nil {
			panic(err)
		}
		if fun.builtin != nil {
			return l.callBuiltin(fun.symbol, e, in)
		}
		return l.callDefined(fun.symbol, e, in)
	case family:
		return l.member(fun, e, in)
	default:
		name, args := quote(e.Fun), strings.Join(mapped(e.Args, syntax.Expr.String), ", ")
		err := syntax.Errorf(e.Pos(), "%s is %s, so it cannot be called", name, fun.kind())
		if a, ok := fun.(array); ok && a.isNumber() {
			panic(err.WithHint("for a product, write %s*(%s)", name, args))
		} else if _, ok := fun.(distribution); ok {
			panic(err.WithHint("for its density, write pdf(%s, %s)", name, args))
		}
		panic(err.WithHint("for an entry, write %s[%s]", name, args))
	}
}

// callDefined expands a def or a let. The arguments are graphs, so one that the body
// does not use, or uses only under a guard, is not evaluated either.
func (l *lowering) callDefined(s *symbol, e *syntax.Call, in *env) value {
	if len(e.Args) != len(s.let.Params) {
		if _, broken := s.let.Body.(*syntax.Bad); broken {
			panic(reported{})
		}
		panic(syntax.Errorf(e.Pos(), "%s takes no arguments", s.name))
	}
	args := mapped(e.Args, func(arg syntax.Expr) value { return l.eval(arg, in) })
	key, lasting := l.keyOf(s, args)
	key.probing = l.probing
	if v, ok := l.calls[key]; ok && lasting {
		return v
	}
	var params *env
	for i, param := range s.let.Params {
		params = params.with(symbolOf(param), args[i])
	}
	caller := l.caller
	l.caller = cmp.Or(caller, e.Pos())
	v := l.eval(s.let.Body, params)
	l.caller = caller
	if lasting {
		l.calls[key] = v
	}
	return v
}

// keyOf identifies a call. One that is given a seq does not last, since it may ask for a term that is not yet made.
func (l *lowering) keyOf(s *symbol, args []value) (key callKey, lasting bool) {
	var text []byte
	for _, arg := range args {
		switch arg := arg.(type) {
		case array:
			l.spend(len(arg.entries))
			text = appendNodes(append(text, 'a', byte(len(arg.dims))), arg.entries)
			if arg.isMatrix() {
				text = binary.AppendUvarint(text, uint64(arg.rows()))
			} else if arg.pair {
				text = append(text, 'p')
			}
		case *sequence:
			return callKey{}, false
		default:
			if _, ok := l.numbered[arg]; !ok {
				l.numbered[arg] = len(l.numbered)
			}
			text = binary.AppendUvarint(append(text, 'v'), uint64(l.numbered[arg]))
		}
	}
	return callKey{function: s, args: string(text)}, true
}

func appendNodes(text []byte, nodes []expr.Node) []byte {
	text = binary.AppendUvarint(text, uint64(len(nodes)))
	for _, n := range nodes {
		text = binary.AppendUvarint(text, uint64(n))
	}
	return text
}
