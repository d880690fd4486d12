package plain

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// reader reads one claim at one point.
type reader struct {
	claim *resolve.Claim
	// point is the texts that were given, if any, and variables are the values that have been bound.
	point     map[string]string
	variables world
	// work is what is left of the budget, and precise how many more calls may go to bigfloat.
	work, precise int
	literals      map[*syntax.Number]*num
	integrating   bool
	// delicate says that a derivative, an integral or a series was read, whose existence the rules may be unable to show.
	delicate bool
	// truncated says that an infinite range was cut short, beyond which an integral or a series may yet diverge.
	truncated bool
	// lengthy says that a long rational was met, so that two kinks may lie very close together.
	lengthy bool
}

func (r *reader) spend(work int) {
	if r.work -= work; r.work < 0 {
		panic(abstain("too much work"))
	}
}

// world holds the values of the for variables, and the lets and seqs that were computed from them.
type world map[*resolve.Symbol]value

// env gives the names of an expression their values.
type env struct {
	world  world
	locals *local
}

// local is a parameter, or the variable of a binder or of a seq.
type local struct {
	symbol *resolve.Symbol
	value  lazy
	outer  *local
}

func (in env) with(s *resolve.Symbol, v lazy) env { return env{in.world, &local{s, v, in.locals}} }

func ready(v value) lazy { return func() value { return v } }

func (r *reader) delayed(e syntax.Expr, in env) lazy {
	var v value
	return func() value {
		if v == nil {
			v = r.eval(e, in)
		}
		return v
	}
}

func (r *reader) number(e syntax.Expr, in env) *num { return number(r.eval(e, in)) }

func (r *reader) eval(e syntax.Expr, in env) value {
	r.spend(1)
	v := r.evalNode(e, in)
	if x, ok := v.(*num); ok && x.rat != nil {
		bits := max(x.rat.Num().BitLen(), x.rat.Denom().BitLen())
		r.lengthy = r.lengthy || bits > shortRational
		r.spend(bits / 64)
	}
	return v
}

func (r *reader) evalNode(e syntax.Expr, in env) value {
	switch e := e.(type) {
	case *syntax.Number:
		if r.literals[e] == nil {
			r.literals[e] = exact(e.Value())
		}
		return r.literals[e]
	case *syntax.Name:
		return r.named(resolve.SymbolOf(e), in)
	case *syntax.Paren:
		return r.eval(e.X, in)
	case *syntax.Unary:
		return r.unary(e, in)
	case *syntax.Binary:
		return r.binary(e, in)
	case *syntax.Chain:
		holds, left := yes, r.eval(e.Terms[0], in)
		for i := 0; i < len(e.Ops) && holds != no && holds != undefined; i++ {
			right := r.eval(e.Terms[i+1], in)
			holds, left = and(holds, r.compare(left, e.Ops[i], right)), right
		}
		return holds
	case *syntax.Call:
		return r.call(e, in)
	case *syntax.Index:
		return r.index(r.eval(e.X, in), e.Indices, in)
	case *syntax.List:
		return listOf(mapped(e.Items, func(item syntax.Expr) value { return r.eval(item, in) }))
	case *syntax.Comprehension:
		return r.listed(e, in)
	case *syntax.Set:
		return r.set(e, in)
	case *syntax.Interval:
		lo, hi := r.eval(e.Lo, in), r.eval(e.Hi, in)
		if _, isPair := lo.(*randomVariable); isPair {
			return list{lo, hi}
		}
		return interval(number(lo), number(hi), e.LoOpen, e.HiOpen)
	}
	panic(abstain("an unknown kind of expression"))
}

func (r *reader) named(s *resolve.Symbol, in env) value {
	switch s.Kind {
	case resolve.Builtin:
		return r.builtin(s.Name)
	case resolve.Local:
		for l := in.locals; l != nil; l = l.outer {
			if l.symbol == s {
				return l.value()
			}
		}
	}
	if in.world[s] == nil {
		in.world[s] = r.defined(s, env{world: in.world})
	}
	return in.world[s]
}

// defined is the value of a let, a def, a seq or a family. None of them sees a local.
func (r *reader) defined(s *resolve.Symbol, top env) value {
	switch {
	case s.Kind == resolve.Seq:
		return r.sequence(s, top)
	case s.Kind == resolve.Family:
		return r.ownFamily(s.Family, top)
	case s.Kind != resolve.Let:
		panic(abstain(s.Name + " has no value that we can read"))
	case s.Let == r.claim.Const:
		return r.eval(r.claim.ConstBody, top)
	case !s.Let.Function:
		return r.eval(s.Let.Body, top)
	}
	return function(func(args []lazy) value {
		if len(args) != len(s.Let.Params) {
			panic(abstain("a wrong number of arguments"))
		}
		in := top
		for i, param := range s.Let.Params {
			in = in.with(resolve.SymbolOf(param), args[i])
		}
		return r.eval(s.Let.Body, in)
	})
}

func (r *reader) call(e *syntax.Call, in env) value {
	if s := resolve.NamedBy(e.Fun); s != nil && s.Kind == resolve.Builtin {
		if len(e.Separators) > 0 {
			return r.separated(s.Name, e, in)
		}
		if v := r.form(s, e.Args, in); v != nil {
			return v
		}
	}
	callee := r.eval(e.Fun, in)
	if f, ok := callee.(*family); ok && len(e.Args) == 1 {
		return r.member(f, r.eval(e.Args[0], in))
	}
	if f, ok := callee.(*realFunction); ok && len(e.Args) == 1 {
		return f.valueAt(r.eval(e.Args[0], in))
	}
	return as[function](callee)(mapped(e.Args, func(arg syntax.Expr) lazy { return r.delayed(arg, in) }))
}

// form reads a call of a builtin that needs the text of its arguments. It gives nil for the others.
func (r *reader) form(s *resolve.Symbol, args []syntax.Expr, in env) value {
	if len(args) == 1 && s.Builtin.Binds {
		if binder, ok := args[0].(*syntax.Comprehension); ok {
			return r.binder(s.Name, binder, in)
		}
	}
	switch s.Name {
	case "if":
		return r.choice(args[0], args[1], args[2], in)
	case "diff":
		return r.diff(args[0], args[1], in)
	case "laws":
		return r.lawsOn(r.domain(args[0], in, true))
	case "vector":
		return r.arrays(args[:1], args[1:], in)
	case "matrix":
		return r.arrays(args[:2], args[2:], in)
	}
	return nil
}

func (r *reader) unary(e *syntax.Unary, in env) value {
	switch x := r.eval(e.X, in); e.Op {
	case syntax.Not:
		return not(number(x))
	case syntax.Sub:
		return r.each(x, neg)
	default:
		return x
	}
}

func (r *reader) binary(e *syntax.Binary, in env) value {
	x := r.eval(e.X, in)
	// next reads the second condition, unless the first has settled the answer.
	next := func(settled *num) *num {
		if first := number(x); first == settled || first == undefined {
			return unknown
		}
		return r.number(e.Y, in)
	}
	switch e.Op {
	case syntax.And:
		return and(number(x), next(no))
	case syntax.Or:
		return or(number(x), next(yes))
	case syntax.Implies:
		return or(not(number(x)), next(no))
	case syntax.In:
		d := r.domain(e.Y, in, true)
		if point, isVector := x.(list); isVector {
			if spoiled(entries(point)...) != nil {
				return unknown
			}
			return d.contains(point)
		}
		if d.isEmpty() && spoiled(number(x)) != nil {
			return unknown
		}
		return d.contains(number(x))
	case syntax.Through:
		return integers(number(x), r.number(e.Y, in))
	case syntax.Add:
		return r.zip(x, r.eval(e.Y, in), add)
	case syntax.Sub:
		return r.zip(x, r.eval(e.Y, in), sub)
	case syntax.Mul:
		return r.zip(x, r.eval(e.Y, in), mul)
	case syntax.Div:
		return r.zip(x, r.eval(e.Y, in), div)
	case syntax.Pow:
		return r.zip(x, r.eval(e.Y, in), r.pow)
	case syntax.MatMul:
		return r.times(as[list](x), as[list](r.eval(e.Y, in)))
	}
	panic(abstain("an unknown operator"))
}

var relations = map[syntax.Op]relation{syntax.Less: below, syntax.LessEq: below | level, syntax.MoreEq: above | level, syntax.More: above}

func (r *reader) compare(x value, op syntax.Op, y value) *num {
	switch op {
	case syntax.Equal:
		return r.equal(x, y)
	case syntax.Unequal:
		return not(r.equal(x, y))
	}
	return is(number(x), relations[op], number(y))
}

// choice is if(cond, a, b). The other branch is read only to see whether it is a vector.
func (r *reader) choice(cond, a, b syntax.Expr, in env) value {
	holds := r.number(cond, in)
	if holds != yes && holds != no {
		return r.zip(r.eval(a, in), r.eval(b, in), func(x, y *num) *num { return pick(holds, x, y) })
	}
	if holds == no {
		a, b = b, a
	}
	chosen := r.eval(a, in)
	x, isNumber := chosen.(*num)
	if !isNumber {
		return chosen
	}
	other := r.glance(b, in)
	if _, ok := other.(*num); ok {
		return x
	} else if _, ok := other.(list); ok && comparesVariable(cond) {
		return r.filled(other, x)
	}
	return unsized{x} // the shape may or may not settle the condition
}

// glance gives the value of an expression of which only the dimensions count, or nil.
func (r *reader) glance(e syntax.Expr, in env) (v value) {
	precise := r.precise
	r.precise = 0
	attempt(func() { v = r.eval(e, in) })
	r.precise = precise
	return v
}

// comparesVariable reports whether cond compares a variable over all the reals with a literal, which no shape settles.
func comparesVariable(cond syntax.Expr) bool {
	chain, ok := syntax.Unparen(cond).(*syntax.Chain)
	if !ok || len(chain.Ops) != 1 {
		return false
	}
	s := resolve.NamedBy(chain.Terms[0])
	if _, literal := chain.Terms[1].(*syntax.Number); !literal || s == nil || s.Kind != resolve.Variable {
		return false
	}
	over := resolve.NamedBy(s.Domain)
	return over != nil && over.Kind == resolve.Builtin && over.Name == "reals"
}

func fraction(a, b int) *num { return &num{rat: big.NewRat(int64(a), int64(b))} }
