package dist

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// A law's checks guard the whole mean over its draw, as they would in a nest of expectations. A check that depends
// on no draw stands outside all the means. Any other stands on the body, where every method meets it, and where
// saved certificates expect it. That is the same thing as long as the law has some mass, even out of range, so the
// checks without which it may have none also stand around its sum: see check.ofMass.

// Draw is one draw from a distribution. Its Values are placeholders, one for each coordinate.
type Draw struct {
	Values []expr.Node
	dist   *Dist
}

// Draw returns a new draw from p, which may depend on the values of earlier draws.
func (b *Builder) Draw(p *Dist) Draw {
	values := make([]node, p.Dim())
	for i := range values {
		values[i] = b.g.Fresh()
	}
	return Draw{values, p}
}

// Atoms lists, for each coordinate, the atoms of its tables. Any other value of positive
// probability lies in a countable set that is the same for all parameters.
func (p *Dist) Atoms() [][]expr.Node {
	if p.factors != nil {
		return slices.Concat(slicex.Map(p.factors, (*Dist).Atoms)...)
	}
	atoms := make([][]node, p.Dim())
	if p.table != nil {
		atoms[0] = p.table.atoms
	}
	for _, term := range p.parts {
		for i, own := range term.Atoms() {
			atoms[i] = append(atoms[i], own...)
		}
	}
	return atoms
}

func valuesOf(draws []Draw) []node {
	return slices.Concat(slicex.Map(draws, func(d Draw) []node { return d.Values })...)
}

// whereValid takes a mean of body, which is undefined if a draw comes from a law out of range with positive probability.
func (b *Builder) whereValid(body node, draws []Draw, mean func(body node, draws []Draw) node) (node, error) {
	e := b.newExpansion(valuesOf(draws)...)
	outer := &Dist{}
	for _, c := range checksOf(slicex.Map(draws, func(d Draw) *Dist { return d.dist })...) {
		if e.isFree(c.holds) {
			outer.checks = append(outer.checks, c)
		} else {
			body = b.g.Require(c.holds, body, c.reason)
		}
	}
	return b.finish(mean(body, draws), outer)
}

// massGuards are the checks that stand around the sum over a draw from p, which follows the earlier draws.
func (e *expansion) massGuards(p *Dist, earlier []Draw) (guards []check) {
	alwaysHolds := func(c check) bool {
		return e.Knows(e.isDefined(e.overDraws(e.require([]check{c}, e.zero), earlier)))
	}
	for _, c := range p.checks {
		if c.ofMass && !e.isFree(c.holds) && (!e.KnowsMeans || !alwaysHolds(c)) {
			guards = append(guards, c)
		}
	}
	return guards
}

// variable is a draw of one number.
type variable struct {
	x node
	*Dist
	// guards are its massGuards.
	guards []check
	// inner says that its mean lies within another.
	inner bool
}

// from is v as a draw from one term of its mixture.
func (v variable) from(term *Dist) variable {
	v.Dist = term
	return v
}

func placeholders(vars []variable) []node {
	return slicex.Map(vars, func(v variable) node { return v.x })
}

// needed leaves out the variables that neither body nor a needed law depends on.
func (b *Builder) needed(body node, vars []variable) []variable {
	reached := map[node]bool{}
	mark := func(roots ...node) {
		for _, n := range b.g.Reachable(roots...) {
			reached[n] = true
		}
	}
	mark(body)
	var kept []variable
	for _, v := range slices.Backward(vars) {
		if reached[v.x] {
			kept = append(kept, v)
			mark(v.parameters()...)
		}
	}
	slices.Reverse(kept)
	return kept
}
