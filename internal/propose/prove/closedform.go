package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/algebra"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// closedForm guesses the partial sums or products of a fold, as the step that would confirm them.
// It also returns the value of the whole fold.
func (s *inductor) closedForm(r *kernel.Region, fold node) (st kernel.Step, value node, ok bool) {
	indices, term, err := r.Terms(fold)
	if err != nil {
		return st, value, false
	}
	for _, inner := range s.series(term) {
		_, innerValue, ok := s.closedForm(indices, inner)
		if !ok {
			return st, value, false
		}
		term = s.k.Replace(term, inner, innerValue)
	}
	if s.g.HasFold(term) {
		return st, value, false
	}
	g, q := s.g, sequence{s.inspector, s.forms, indices, r.Next()}
	lo, hi := g.Arg(fold, 0), g.Arg(fold, 1)
	// between(a, b) is the fold from a to b.
	between := q.sumBetween
	if g.Op(fold) == expr.OpProd {
		between = q.productBetween
	}
	span := between(term)
	if span == nil {
		return st, value, false
	}
	for _, way := range []struct {
		end           string
		partial, last node
	}{{kernel.Lower, span(lo, q.t), hi}, {kernel.Upper, span(q.t, hi), lo}} {
		partial := s.forms.simplify(indices, way.partial)
		st, value = stepWith("telescope", way.end, fold, partial), s.k.At(partial, q.t, way.last)
		// A factor that is 0 leaves a pole in the products that start before it, or end after it.
		if subgoals, err := s.k.Apply(r.Shows(g.Bool(true)), st); err == nil && !slices.ContainsFunc(subgoals[1:3], s.samples.isFalse) {
			return st, value, true
		}
	}
	return st, value, false
}

// sequence does algebra on functions of the integer t.
type sequence struct {
	inspector
	forms  *forms
	region *kernel.Region
	t      node
}

const (
	// Both keep the polynomials of Gosper's algorithm small.
	maxDispersion = 6  // the greatest shift at which two factors are compared
	maxFactors    = 12 // of a ratio of terms, counting repeats
)

func (q sequence) shifted(n node, by int) node {
	return q.k.At(n, q.t, q.g.Add(q.t, q.g.Int(int64(by))))
}

// coefficients is nil unless n is a polynomial in t, and not 0.
func (q sequence) coefficients(n node) (coefs []node) {
	q.region.Ring().Use(func(c *algebra.Context) { coefs, _ = c.Polynomial(n, q.t) })
	return coefs
}

// factors holds a product, sorted by how its factors depend on t.
type factors struct {
	constant     node
	above, below []node // polynomials, with repeats
	others       []algebra.Factor
}

func (q sequence) factors(n node) (f factors, ok bool) {
	var product algebra.Product
	if q.region.Ring().Use(func(c *algebra.Context) { product, ok = c.Factor(n) }); !ok {
		return f, false
	}
	f.constant = q.g.Rat(product.Constant)
	for _, factor := range product.Factors {
		switch {
		case !q.g.DependsOn(factor.Node, q.t):
			f.constant = q.g.Mul(f.constant, q.g.PowInt(factor.Node, factor.Power))
		case q.coefficients(factor.Node) == nil:
			f.others = append(f.others, factor)
		case len(f.above)+len(f.below)+max(factor.Power, -factor.Power) > maxFactors:
			return f, false
		case factor.Power > 0:
			f.above = append(f.above, slices.Repeat([]node{factor.Node}, factor.Power)...)
		default:
			f.below = append(f.below, slices.Repeat([]node{factor.Node}, -factor.Power)...)
		}
	}
	return f, true
}

// pairOff removes each two factors whose quotient is b(t + h)/b(t), for an h from least up.
// It returns a function u for which u(t + 1)/u(t) is the product of those quotients.
func (q sequence) pairOff(f *factors, least int) node {
	g, u := q.g, q.g.Int(1)
	for _, a := range slices.Clone(f.above) {
		for j, b := range f.below {
			h, scale, ok := q.shiftBetween(a, b)
			if !ok || h < least {
				continue
			}
			for m := min(h, 0); m < max(h, 0); m++ {
				u = g.Mul(u, g.PowInt(q.shifted(b, m), h/max(h, -h)))
			}
			i := slices.Index(f.above, a)
			f.constant, f.above, f.below = g.Mul(f.constant, scale), slices.Delete(f.above, i, i+1), slices.Delete(f.below, j, j+1)
			break
		}
	}
	return u
}

// shiftBetween finds a small h with a(t) = scale * b(t + h). The two leading coefficients give the only candidate.
func (q sequence) shiftBetween(a, b node) (h int, scale node, ok bool) {
	g, as, bs := q.g, q.coefficients(a), q.coefficients(b)
	d := len(as) - 1
	if d < 1 || len(bs) != len(as) {
		return 0, expr.None, false
	}
	scale = g.Div(as[d], bs[d])
	shift, ok := g.IntValue(q.forms.simplify(q.region, g.Div(g.Sub(g.Div(as[d-1], as[d]), g.Div(bs[d-1], bs[d])), g.Int(int64(d)))))
	ok = ok && -maxDispersion <= shift && shift <= maxDispersion
	return int(shift), scale, ok && q.region.Ring().IsZero(g.Sub(a, g.Mul(scale, q.shifted(b, int(shift)))))
}

func (q sequence) sumBetween(term node) func(a, b node) node {
	anti := q.antidifference(term)
	if anti == expr.None {
		return nil
	}
	// S(b) + term(b) is S(b + 1), and is defined at the last index.
	return func(a, b node) node { return q.g.Sub(q.k.At(q.g.Add(anti, term), q.t, b), q.k.At(anti, q.t, a)) }
}

func (q sequence) productBetween(term node) func(a, b node) node {
	g := q.g
	f, ok := q.factors(term)
	if !ok {
		return nil
	}
	u := q.pairOff(&f, -maxDispersion)
	for i, factor := range slices.Concat(f.above, f.below) {
		line, power := q.coefficients(factor), 1
		if len(line) != 2 {
			return nil
		}
		if i >= len(f.above) {
			power = -1
		}
		f.constant = g.Mul(f.constant, g.PowInt(line[1], power))
		u = g.Mul(u, g.PowInt(g.Unary(expr.OpGamma, g.Add(q.t, g.Div(line[0], line[1]))), power))
	}
	for _, factor := range f.others {
		logarithm := expr.None
		if g.Op(factor.Node) == expr.OpExp {
			logarithm = q.antidifference(g.Arg(factor.Node, 0))
		}
		if logarithm == expr.None {
			return nil
		}
		u = g.Mul(u, g.PowInt(g.Exp(logarithm), factor.Power))
	}
	return func(a, b node) node {
		b = g.Add(b, g.Int(1))
		ratio := g.Div(q.k.At(u, q.t, b), q.k.At(u, q.t, a))
		return g.Mul(g.Pow(q.forms.simplify(q.region, f.constant), g.Sub(b, a)), ratio)
	}
}

// antidifference guesses a function S with S(t + 1) - S(t) = term, or returns expr.None.
func (q sequence) antidifference(term node) node {
	if anti := q.gosper(term); anti != expr.None {
		return anti
	}
	for _, parts := range [][]node{q.summands(term), q.dissimilar(term)} {
		if len(parts) < 2 || len(parts) > maxFactors {
			continue
		}
		var antis []node
		for _, part := range parts {
			if q.region.Ring().IsZero(q.g.Sub(q.g.Sub(part, q.shifted(part, 1)), term)) {
				return q.g.Neg(part)
			}
			antis = append(antis, q.gosper(part))
		}
		if !slices.Contains(antis, expr.None) {
			return q.g.Total(antis...)
		}
	}
	return expr.None
}

// dissimilar multiplies out the first factor of a term that is a sum but no polynomial.
func (q sequence) dissimilar(term node) []node {
	f, _ := q.factors(term)
	for _, factor := range f.others {
		if parts := q.summands(factor.Node); factor.Power > 0 && len(parts) > 1 {
			for i, part := range parts {
				parts[i] = q.g.Mul(part, q.g.Div(term, factor.Node))
			}
			return parts
		}
	}
	return nil
}

// gosper is Gosper's algorithm, for a term whose ratio to the next is a rational function of t.
// With that ratio as a(t)/b(t) * c(t + 1)/c(t), it solves a(t)x(t + 1) - b(t - 1)x(t) = c(t).
func (q sequence) gosper(term node) node {
	g := q.g
	f, ok := q.factors(term)
	if !ok {
		return expr.None
	}
	rest := g.Div(term, g.Product(f.above...))
	ratio, ok := q.factors(g.Div(q.shifted(rest, 1), rest))
	if ok && len(ratio.others) > 0 {
		// A power of what may be 0 splits only while its exponent stays >= 0, as that of b^(n - t) does backward.
		ratio, ok = q.factors(q.shifted(q.forms.simplify(q.region, g.Div(rest, q.shifted(rest, -1))), 1))
	}
	if !ok || len(ratio.others) > 0 {
		return expr.None
	}
	c := g.Mul(g.Product(f.above...), q.pairOff(&ratio, 1))
	a, b := g.Mul(ratio.constant, g.Product(ratio.above...)), q.shifted(g.Product(ratio.below...), -1)
	x, left := g.Int(0), q.coefficients(c)
	for residual, j := c, len(left); j >= 0 && left != nil; j-- {
		power := g.PowInt(q.t, j)
		image := g.Sub(g.Mul(a, q.shifted(power, 1)), g.Mul(b, power))
		if coefs := q.coefficients(image); len(coefs) == len(left) {
			scale := g.Div(left[len(left)-1], coefs[len(coefs)-1])
			x, residual = g.Add(x, g.Mul(scale, power)), g.Sub(residual, g.Mul(scale, image))
			left = q.coefficients(residual)
		}
	}
	if left != nil {
		return expr.None
	}
	return q.forms.simplify(q.region, g.Div(g.Mul(g.Mul(b, x), term), c))
}
