package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// ofSum is the mean of a body that sees independent variables only through one weighted
// sum of them, or of their squares, whose law is known. Otherwise the value is None.
func (b *Builder) ofSum(body node, vars []variable) (value, guard node) {
	g := b.g
	for _, n := range b.bottlenecks(body, placeholders(vars)) {
		for power, lawOf := range []func([]node, []variable) (*Dist, func(node) node){b.lawOfSum, b.lawOfSquares} {
			e := b.newExpansion(placeholders(vars)...)
			offset, slopes, ok := e.affine(n, power+1)
			// The guards are read at every point, so they may be undefined only where the body is.
			if !ok || slices.ContainsFunc(e.guards, b.mayBeUndefined) && !b.alwaysReads(body, n) {
				continue
			}
			if sum, total := lawOf(slopes, vars); sum != nil {
				x := g.Fresh()
				return b.expect(b.at(body, n, g.Add(offset, total(x))), []variable{{x: x, Dist: sum}}), g.And(e.guards...)
			}
		}
	}
	return expr.None, expr.None
}

// alwaysReads reports whether n is evaluated wherever body is.
func (b *Builder) alwaysReads(body, n node) bool {
	read := map[node]bool{body: true}
	for _, m := range slices.Backward(b.g.Reachable(body)) {
		args := b.g.Args(m)
		if op := b.g.Op(m); op == expr.OpIf || op == expr.OpAnd || op == expr.OpOr || op == expr.OpXLogY || op.IsFold() {
			args = args[:1]
		}
		for _, a := range args {
			read[a] = read[a] || read[m]
		}
	}
	return read[n]
}

// bottlenecks lists nodes through which body has all its dependence on xs, innermost first.
func (b *Builder) bottlenecks(body node, xs []node) []node {
	g, e := b.g, b.newExpansion(xs...)
	var found []node
	// Going down the graph in order, waiting holds the dependent nodes that have been reached but not passed.
	waiting := map[node]bool{body: true}
	for _, n := range slices.Backward(g.Reachable(body)) {
		if !waiting[n] {
			continue
		}
		if len(g.Args(n)) == 0 {
			continue
		}
		if len(waiting) == 1 {
			found = append(found, n)
		}
		if g.Op(n).IsFold() {
			break
		}
		delete(waiting, n)
		for _, a := range g.Args(n) {
			if !e.isFree(a) {
				waiting[a] = true
			}
		}
	}
	slices.Reverse(found)
	return found
}

// lawsOf gives the variables' laws, if all are of one kind.
func lawsOf[L law](vars []variable) []L {
	var laws []L
	for _, v := range vars {
		l, ok := v.law.(L)
		if !ok {
			return nil
		}
		laws = append(laws, l)
	}
	return laws
}

func allSame(nodes []node) bool { return len(slices.Compact(slices.Clone(nodes))) == 1 }

// lawOfSum gives a law, and the function of a draw from it that is distributed as
// Σ slopes[i]·vars[i]. The law is nil if none is known.
func (b *Builder) lawOfSum(slopes []node, vars []variable) (*Dist, func(node) node) {
	g := b.g
	if laws := lawsOf[normal](vars); laws != nil {
		var means, variances []node
		for i, l := range laws {
			means, variances = append(means, g.Mul(slopes[i], l.mu)), append(variances, g.Square(g.Mul(slopes[i], l.sigma)))
		}
		return b.Normal(b.zero, b.one), func(z node) node { return g.Add(g.Total(means...), g.Mul(g.Sqrt(g.Total(variances...)), z)) }
	}
	if allSame(slopes) {
		if sum, offset, step := b.lawOfPlainSum(vars); sum != nil {
			return &Dist{law: sum}, func(x node) node { return g.Mul(slopes[0], g.Add(offset, g.Mul(step, x))) }
		}
		if sum := b.convolution(slices.Repeat([]node{b.one}, len(vars)), vars); sum != nil {
			return sum, func(x node) node { return g.Mul(slopes[0], x) }
		}
	}
	return b.convolution(slopes, vars), func(x node) node { return x }
}

// lawOfPlainSum gives the sum of the variables as offset + step·X.
func (b *Builder) lawOfPlainSum(vars []variable) (x law, offset, step node) {
	g := b.g
	if laws := lawsOf[poisson](vars); laws != nil {
		return poisson{b, g.Total(slicex.Map(laws, func(l poisson) node { return l.rate })...)}, b.zero, b.one
	}
	if laws := lawsOf[gamma](vars); laws != nil && allSame(slicex.Map(laws, func(l gamma) node { return l.rate })) {
		return gamma{b, g.Total(slicex.Map(laws, func(l gamma) node { return l.shape })...), laws[0].rate}, b.zero, b.one
	}
	if laws := lawsOf[binomial](vars); laws != nil && allSame(slicex.Map(laws, func(l binomial) node { return l.p })) {
		sum := laws[0]
		sum.n = g.Total(slicex.Map(laws, func(l binomial) node { return l.n })...)
		return sum, b.zero, b.one
	}
	t, n := vars[0].table, b.whole(len(vars))
	differs := func(v variable) bool {
		return v.table == nil || !slices.Equal(v.table.atoms, t.atoms) || !slices.Equal(v.table.probs, t.probs)
	}
	if t == nil || len(t.atoms) != 2 || slices.ContainsFunc(vars, differs) {
		return nil, expr.None, expr.None
	}
	return binomial{b, n, t.probs[1], t.probs[0], t.tilts != nil}, g.Mul(n, t.atoms[0]), g.Sub(t.atoms[1], t.atoms[0])
}

// mostConvolutionSteps bounds the products that one convolution may take.
const mostConvolutionSteps = 50_000

// convolution is the law of a weighted sum of tables whose values are all rational, or nil.
func (b *Builder) convolution(slopes []node, vars []variable) *Dist {
	g := b.g
	sum, steps := &table{atoms: []node{b.zero}, probs: []node{b.one}}, 0
	for i, v := range vars {
		if v.table == nil {
			return nil
		}
		if steps += len(sum.atoms) * len(v.table.atoms); steps > mostConvolutionSteps {
			return nil
		}
		next, place := &table{}, map[node]int{}
		for j, atom := range v.table.atoms {
			value := g.Mul(slopes[i], atom)
			if g.Op(value) != expr.OpRat {
				return nil
			}
			for k, before := range sum.atoms {
				total, prob := g.Add(before, value), g.Mul(sum.probs[k], v.table.probs[j])
				if at, ok := place[total]; ok {
					next.probs[at] = g.Add(next.probs[at], prob)
					continue
				}
				place[total] = len(next.atoms)
				next.atoms, next.probs = append(next.atoms, total), append(next.probs, prob)
			}
		}
		sum = next
	}
	return &Dist{table: sum}
}

// lawOfSquares is lawOfSum for the squares of centred normal variables: a chi-square law.
func (b *Builder) lawOfSquares(slopes []node, vars []variable) (*Dist, func(node) node) {
	g, laws := b.g, lawsOf[normal](vars)
	if laws == nil || !allSame(slopes) || slices.ContainsFunc(laws, func(l normal) bool { return l.mu != b.zero || l.sigma != laws[0].sigma }) {
		return nil, nil
	}
	chiSquare := gamma{b, g.Half(b.whole(len(vars))), g.Frac(1, 2)}
	return &Dist{law: chiSquare}, func(x node) node { return g.Mul(g.Mul(slopes[0], laws[0].variance()), x) }
}
