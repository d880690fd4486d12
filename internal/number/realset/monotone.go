package realset

import "math"

// Kernel encloses the value of a function at one number.
type Kernel[N any] func(N) Set[N]

// Shape describes a continuous, strictly monotone function on a closed range of extended reals.
type Shape struct {
	from, through, to mark // the start of the domain, a known point inside it, and its end
	falls             bool
}

// mark is a point of a graph. Where y is NaN the value is irrational, and the kernel is asked.
type mark struct{ x, y float64 }

var inf, irrational = math.Inf(1), math.NaN()

// The shapes of the monotone primitives. Cosh is described on its rising half.
var (
	SqrtShape     = &Shape{from: mark{0, 0}, through: mark{1, 1}, to: mark{inf, inf}}
	ExpShape      = &Shape{from: mark{-inf, 0}, through: mark{0, 1}, to: mark{inf, inf}}
	Expm1Shape    = &Shape{from: mark{-inf, -1}, to: mark{inf, inf}}
	LogShape      = &Shape{from: mark{0, -inf}, through: mark{1, 0}, to: mark{inf, inf}}
	Log1pShape    = &Shape{from: mark{-1, -inf}, to: mark{inf, inf}}
	SoftplusShape = &Shape{from: mark{-inf, 0}, through: mark{0, irrational}, to: mark{inf, inf}}
	AtanShape     = &Shape{from: mark{-inf, irrational}, to: mark{inf, irrational}}
	AsinShape     = &Shape{from: mark{-1, irrational}, to: mark{1, irrational}}
	SinhShape     = &Shape{from: mark{-inf, -inf}, to: mark{inf, inf}}
	CoshShape     = &Shape{from: mark{0, 1}, through: mark{1, irrational}, to: mark{inf, inf}}
	TanhShape     = &Shape{from: mark{-inf, -1}, to: mark{inf, 1}}
	ErfShape      = TanhShape
	ErfcShape     = &Shape{from: mark{-inf, 2}, through: mark{0, 1}, to: mark{inf, 0}, falls: true}
)

// The minimum of gamma on the positive numbers lies between these two.
const (
	BeforeGammaMinimum = 1.4616321449
	AfterGammaMinimum  = 1.4616321450
)

// The shapes of the gamma functions on the positive numbers. The value given at 0 is only a limit,
// so the caller keeps 0 out.
var (
	GammaFallingShape  = &Shape{from: mark{0, inf}, through: mark{1, 1}, to: mark{BeforeGammaMinimum, irrational}, falls: true}
	GammaRisingShape   = &Shape{from: mark{AfterGammaMinimum, irrational}, through: mark{2, 1}, to: mark{inf, inf}}
	LgammaFallingShape = &Shape{from: mark{0, inf}, through: mark{1, 0}, to: mark{BeforeGammaMinimum, irrational}, falls: true}
	LgammaRisingShape  = &Shape{from: mark{AfterGammaMinimum, irrational}, through: mark{2, 0}, to: mark{inf, inf}}
	DigammaShape       = &Shape{from: mark{0, -inf}, through: mark{1, irrational}, to: mark{inf, inf}}
	OddPolygammaShape  = &Shape{from: mark{0, inf}, through: mark{1, irrational}, to: mark{inf, 0}, falls: true}
	EvenPolygammaShape = &Shape{from: mark{0, -inf}, through: mark{1, irrational}, to: mark{inf, 0}}
)

// Monotone encloses a function of the given shape over x. The kernel is never asked for a value
// that the shape gives.
func (g Algebra[N, A]) Monotone(x Set[N], shape *Shape, kernel Kernel[N]) Set[N] {
	var z Set[N]
	inside := g.Within(x, shape.from.x, shape.to.x, Open)
	if inside.Has(Real) {
		first := g.valueAt(inside.Lo, shape, kernel)
		last := first
		if g.Ends.Cmp(inside.Lo, inside.Hi) != 0 {
			last = g.valueAt(inside.Hi, shape, kernel)
		}
		if shape.falls {
			z = g.Span(last, first, inside.Has(HiOpen), inside.Has(LoOpen))
		} else {
			z = g.Span(first, last, inside.Has(LoOpen), inside.Has(HiOpen))
		}
		if inside.Flags == x.Flags && g.Ends.Cmp(inside.Lo, x.Lo) == 0 && g.Ends.Cmp(inside.Hi, x.Hi) == 0 {
			return z
		}
	}
	from, to := g.Value(shape.from.x), g.Value(shape.to.x)
	if g.Intersect(x, from).Has(Defined) {
		z = g.Hull(z, g.valueAt(g.Ends.Of(shape.from.x), shape, kernel))
	}
	if g.Intersect(x, to).Has(Defined) {
		z = g.Hull(z, g.valueAt(g.Ends.Of(shape.to.x), shape, kernel))
	}
	return z.With(x.Flags&Undefined | Undefined.If(g.canBeLess(x, from) || g.canBeLess(to, x)))
}

// valueAt encloses the value at v, strictly between the values at the marks on either side.
func (g Algebra[N, A]) valueAt(v N, shape *Shape, kernel Kernel[N]) Set[N] {
	side := g.Ends.Cmp(v, g.Ends.Of(shape.through.x))
	outer := shape.to
	switch {
	case side == 0:
		outer = shape.through
	case side < 0:
		outer = shape.from
	}
	if !math.IsNaN(outer.y) && g.Ends.Cmp(v, g.Ends.Of(outer.x)) == 0 {
		return g.Value(outer.y)
	}
	if side == 0 {
		return kernel(v)
	}
	least, most := shape.through.y, outer.y
	if (side < 0) != shape.falls {
		least, most = most, least
	}
	if math.IsNaN(least) {
		least = -inf
	}
	if math.IsNaN(most) {
		most = inf
	}
	return g.Within(kernel(v), least, most, Open)
}
