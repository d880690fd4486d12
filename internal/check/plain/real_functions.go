package plain

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// realFunction is a function of a number or a vector: a formula, a table, or one that we drew.
type realFunction struct {
	at func(x value) *num
	// space is nil where we cannot tell it.
	space *domain
	table *table
	drawn *bowl
}

func (*realFunction) isValue() {}

// bowl is curvature*huber(norm(x - centre), width), whose properties are known. With no width it is a quadratic.
type bowl struct {
	curvature, width *num
	centre           value
}

// testedPoints is how many points, or pairs, a condition on a whole space is tested at.
const testedPoints = 6

func (r *reader) squared(v value) *num { return sum(mapped(entries(v), square)) }

func (r *reader) inner(u, v value) *num { return sum(entries(r.zip(u, v, mul))) }

func huber(x, delta *num) *num {
	loss := pick(is(abs(x), below|level, delta), mul(half, square(x)), mul(delta, sub(abs(x), mul(half, delta))))
	return provided(is(delta, above, zero), loss)
}

func (r *reader) functionsOn(x value) *domain {
	space, ok := x.(*domain)
	if !ok {
		space = r.tuples(r.count(x), reals())
	}
	return &domain{
		contains: func(v value) *num {
			as[*realFunction](v).space = space
			return yes
		},
		draw: func(d *dice) value {
			b := &bowl{curvature: []*num{half, one, fraction(1, 64), neg(half), zero}[d.IntN(5)], centre: space.draw(d)}
			if d.IntN(2) == 0 {
				b.width = []*num{half, one}[d.IntN(2)]
			}
			return &realFunction{drawn: b, at: func(x value) *num {
				distance := r.squared(r.zip(x, b.centre, sub))
				if b.width == nil {
					return mul(b.curvature, mul(half, distance))
				}
				return mul(b.curvature, huber(sqrt(distance), b.width))
			}}
		},
	}
}

// formulaFor reads the "f(x) = ..." of the point, or gives nil.
func (r *reader) formulaFor(s *resolve.Symbol) *realFunction {
	for key, text := range r.point {
		param, ok := strings.CutPrefix(strings.TrimSuffix(key, ")"), s.Name+"(")
		if !ok {
			continue
		}
		body, err := syntax.ParseExpr(s.Name, text)
		if err != nil {
			break
		}
		x := &syntax.Name{Span: body.Extent(), Text: param}
		if r.claim.Universe.Close(body, x) == nil {
			return &realFunction{at: func(v value) *num { return r.number(body, env{world: world{}}.with(resolve.SymbolOf(x), ready(v))) }}
		}
	}
	return nil
}

// realFunction reads a let as one too. Its space is the reals, if no variable of the claim is more than a number or a function of one.
func (r *reader) realFunction(v value) *realFunction {
	call, isLet := v.(function)
	if !isLet {
		return as[*realFunction](v)
	}
	f := &realFunction{at: func(x value) *num { return number(call([]lazy{ready(x)})) }}
	if !slices.ContainsFunc(r.claim.Variables, func(s *resolve.Symbol) bool {
		_, isNumber := r.variables[s].(*num)
		other, isFunction := r.variables[s].(*realFunction)
		return !isNumber && (!isFunction || other.space == nil || other.space.ends == nil)
	}) {
		f.space = reals()
	}
	return f
}

// valueAt is f(x), which has no value unless x is finite.
func (f *realFunction) valueAt(x value) *num {
	if finite := allOf(mapped(entries(x), isReal)...); finite != yes {
		return provided(finite, unknown)
	}
	return f.at(x)
}

func (r *reader) ofFunctions(name string, x []value) value {
	switch name {
	case "functions":
		return r.functionsOn(x[0])
	case "huber":
		return r.zip(x[0], x[1], huber)
	case "table":
		return r.table(as[list](x[0]), entries(x[1]), as[list](x[2]))
	case "grad":
		return r.gradient(r.realFunction(x[0]), x[1])
	case "prox":
		return r.prox(r.realFunction(x[0]), number(x[1]), x[2])
	case "convex", "differentiable":
		return r.has(name, r.realFunction(x[0]), zero)
	case "strongly_convex", "smooth", "lipschitz":
		k := number(x[1])
		if inRange := allOf(is(k, above|level, zero), isReal(k)); inRange != yes {
			return provided(inRange, unknown)
		}
		return r.has(name, r.realFunction(x[0]), k)
	case "minimizers":
		return r.minimizers(r.realFunction(x[0]))
	case "subgradients":
		return r.subgradients(r.realFunction(x[0]), x[1])
	}
	return nil
}

func (r *reader) gradient(f *realFunction, x value) value {
	y := f.valueAt(x)
	switch b := f.drawn; {
	case !y.isFinite():
		return r.filled(x, unknown)
	case f.table != nil:
		return r.rowWhere(f.table, func(w row) value { return w.x }, x).slope
	case b != nil:
		out, scale := r.zip(x, b.centre, sub), b.curvature
		if b.width != nil {
			scale = div(mul(scale, b.width), greatest(b.width, sqrt(r.squared(out))))
		}
		return r.zip(out, scale, mul)
	}
	along := func(path ...int) value {
		return r.slope(y, func(step *num) value { return f.at(shifted(x, path, step)) })
	}
	if items, ok := x.(list); ok {
		return generate(len(items), func(i int) value { return along(i) })
	}
	return along()
}

func (r *reader) prox(f *realFunction, eta *num, x value) value {
	switch b := f.drawn; {
	case is(eta, above, zero) != yes || !eta.isFinite():
		return r.filled(x, provided(is(eta, above, zero), unknown))
	case f.table != nil:
		return r.rowWhere(f.table, func(w row) value { return r.zip(w.x, r.zip(w.slope, eta, mul), add) }, x).x
	case b == nil || is(b.curvature, above|level, zero) != yes:
		panic(abstain("a proximal point"))
	}
	out, step := r.zip(x, f.drawn.centre, sub), mul(eta, f.drawn.curvature)
	pull := div(step, add(one, step))
	if width := f.drawn.width; width != nil {
		pull = div(mul(step, width), greatest(mul(add(one, step), width), sqrt(r.squared(out))))
	}
	return r.zip(x, r.zip(out, pull, mul), sub)
}

// falsified is no if the test clearly fails at one of some draws, and unknown otherwise.
func (r *reader) falsified(test func(d *dice, turn int) *num) *num {
	r.delicate = true // the first reading may stop at another point, where there is no value
	d, precise := &dice{Rand: montecarlo.Stream(0, r.claim.Tree.ID)}, r.precise
	r.precise = 0
	defer func() { r.precise = precise }()
	for turn := range testedPoints {
		holds := unknown
		if attempt(func() { holds = test(d, turn) }); holds == no {
			return no
		}
	}
	return unknown
}

// has tests a formula by the definitions, at midpoints.
func (r *reader) has(property string, f *realFunction, k *num) *num {
	switch {
	case f.table != nil:
		return r.tableHas(property, f.table, k)
	case f.drawn != nil:
		return f.drawn.has(property, k)
	case f.space == nil || property == "differentiable":
		return unknown
	}
	return r.falsified(func(d *dice, _ int) *num {
		x, y := f.space.draw(d), f.space.draw(d)
		apart, fx, fy := r.squared(r.zip(x, y, sub)), f.at(x), f.at(y)
		sag, allowed := sub(add(fx, fy), mul(two, f.at(r.zip(r.zip(x, y, add), half, mul)))), mul(k, div(apart, whole(4)))
		switch property {
		case "smooth":
			return is(abs(sag), below|level, allowed)
		case "lipschitz":
			return is(square(sub(fx, fy)), below|level, mul(square(k), apart))
		}
		return is(sag, above|level, allowed)
	})
}

func (b *bowl) has(property string, k *num) *num {
	switch {
	case len(entries(b.centre)) == 0, property == "differentiable":
		return yes
	case property == "smooth":
		return is(abs(b.curvature), below|level, k)
	case property == "lipschitz" && b.width == nil:
		return is(b.curvature, level, zero)
	case property == "lipschitz":
		return is(mul(abs(b.curvature), b.width), below|level, k)
	case b.width == nil:
		return is(k, below|level, b.curvature)
	}
	return is(k, below|level, least(b.curvature, zero))
}

// supports tests the definition of a subgradient: at the rows of a table, or at points near x and far from it.
func (r *reader) supports(f *realFunction, x, g value) *num {
	if b := f.drawn; b != nil {
		return and(b.has("convex", zero), r.equal(g, r.gradient(f, x)))
	}
	above := func(y value) *num {
		return is(f.at(y), above|level, add(f.valueAt(x), r.inner(g, r.zip(y, x, sub))))
	}
	if f.table != nil {
		return notShown(allOf(mapped(f.table.rows, func(w row) *num { return above(w.x) })...))
	}
	return r.falsified(func(d *dice, turn int) *num {
		return above(r.each(x, func(t *num) *num { return add(t, mul(twoTo(4-4*turn), whole(d.IntN(5)-2))) }))
	})
}

// notShown is what a necessary condition says of the whole.
func notShown(necessary *num) *num {
	if necessary == no {
		return no
	}
	return unknown
}

func (r *reader) minimizers(f *realFunction) *domain {
	return &domain{
		contains: func(x value) *num { return r.supports(f, x, r.filled(x, zero)) },
		draw: func(*dice) value {
			if f.drawn == nil {
				panic(abstain("a minimiser"))
			}
			return f.drawn.centre
		},
	}
}

func (r *reader) subgradients(f *realFunction, x value) *domain {
	return &domain{
		contains: func(g value) *num { return r.supports(f, x, g) },
		draw:     func(*dice) value { return r.gradient(f, x) },
	}
}

// everywhere is "all" over a continuum. It tests the values that the point gives to its variables, and some draws.
func (r *reader) everywhere(e *syntax.Comprehension, in env) *num {
	return r.falsified(func(d *dice, turn int) *num {
		inner := in
		for _, v := range boundBy(e) {
			over := r.domain(v.domain, inner, true)
			var x value
			if given, err := r.claim.Universe.ParseClosed(v.symbol.Name, r.point[v.symbol.Name+strings.Repeat("'", turn)]); err == nil {
				x = r.eval(given, env{world: world{}})
			} else {
				x = over.draw(d)
			}
			if inner = inner.with(v.symbol, ready(x)); over.contains(x) != yes || v.filter != nil && r.number(v.filter, inner) != yes {
				return unknown
			}
		}
		return r.number(e.Body, inner)
	})
}

// isOverContinuum tells the binder's own domain from one inside its body. A discrete "all" stops at the first term with no value.
func (r *reader) isOverContinuum(v bound, in env) bool {
	return attempt(func() { r.members(r.domain(v.domain, in, false)) }) == overContinuum
}
