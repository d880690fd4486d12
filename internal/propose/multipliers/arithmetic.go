package multipliers

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// ringCost is the work of one unit of a poly.Ring.
const ringCost = 6

// arithmetic is a ring whose work goes to a meter.
type arithmetic struct {
	*poly.Ring
	meter   Meter
	charged int
}

func (a *arithmetic) poll() {
	a.meter.Spend(ringCost * int64(a.Used()-a.charged))
	a.charged = a.Used()
	a.meter.Poll()
}

// calculate runs a search that uses exact arithmetic.
func calculate[T any](m Meter, search func(a *arithmetic) (T, error)) (result T, err error) {
	a := &arithmetic{Ring: poly.NewRing(int(min(1<<30, 1+m.Left()/ringCost))), meter: m}
	if !a.Try(func() { result, err = search(a) }) {
		err = ErrNotFound
	}
	a.poll()
	return result, err
}

var (
	ratOne  = big.NewRat(1, 1)
	fracOne = poly.FracOf(ratOne)
)

func variable(v int) poly.Frac { return poly.Frac{Term: poly.Var(v)[0]} }

func whole(e poly.Exponent) int {
	k, _ := e.Int()
	return k
}

// Variables lists those of f, ascending.
func Variables(f poly.Frac) (vars []int) {
	for p := range f.Powers {
		vars = append(vars, p.Var)
	}
	slices.Sort(vars)
	return slices.Compact(vars)
}

// Factors lists those of f with its variables among them.
func Factors(f poly.Frac) []poly.Factor {
	var list []poly.Factor
	for _, p := range f.Mono {
		list = append(list, poly.Factor{Poly: poly.Var(p.Var), Power: whole(p.Exp)})
	}
	return append(list, f.Factors...)
}

func (a *arithmetic) power(p poly.Poly, k int) poly.Frac { return a.Power(a.Frac(p), k) }

// substitute puts a value, which may itself hold v, in the place of v.
func (a *arithmetic) substitute(f poly.Frac, v int, value poly.Frac) poly.Frac {
	if f.IsZero() {
		return f
	}
	num, den := a.Expand(value)
	if len(den[0].Mono) == 0 && len(den) == 1 && num.Cmp(poly.Var(v)) == 0 {
		return f
	}
	result := poly.Frac{Term: poly.Term{Coef: f.Coef, Mono: f.Mono.Without(v)}}
	result = a.Product(result, a.Power(value, whole(f.Mono.Degree(v))))
	for _, factor := range f.Factors {
		degree := whole(factor.Poly.Degree(v))
		if degree == 0 {
			result = a.Product(result, poly.Frac{Term: fracOne.Term, Factors: []poly.Factor{factor}})
			continue
		}
		var sum poly.Poly
		for _, s := range factor.Poly.Slices(v) {
			sum = a.Add(sum, a.Mul(s.Coef, a.Mul(a.Pow(num, whole(s.Exp)), a.Pow(den, degree-whole(s.Exp)))))
		}
		result = a.Product(result, a.Power(a.Product(a.Frac(sum), a.Power(value.Denominator(), -degree)), factor.Power))
	}
	a.poll()
	return result
}

// fix puts numbers for variables. It gives up at a pole.
func (a *arithmetic) fix(f poly.Frac, at Values) poly.Frac {
	result := poly.FracOf(f.Coef)
	for _, factor := range Factors(f) {
		terms := make([]poly.Term, len(factor.Poly))
		for i, t := range factor.Poly {
			terms[i].Coef = t.Coef
			for _, p := range t.Mono {
				if value, ok := at[p.Var]; ok {
					terms[i].Coef = a.Power(poly.FracOf(value), whole(p.Exp)).Times(terms[i].Coef).Coef
				} else {
					terms[i].Mono = append(terms[i].Mono, p)
				}
			}
		}
		result = a.Product(result, a.power(a.Collect(terms), factor.Power))
	}
	a.poll()
	return result
}
