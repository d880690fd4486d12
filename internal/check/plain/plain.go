// Package plain reads a claim a second time, at one point, straight from its syntax tree.
//
// It is written from the language manual, and shares only the parser and the resolver with what gives a
// verdict: it has environments and loops, and no graph and no rewriting. A number is a rational or an
// interval. Finite draws are enumerated, other means are integrated, a divergence is its definition, and a
// derivative is a difference. It abstains from whatever it does not know, cannot afford, or finds too close
// to call. So it never decides a verdict, and can only contradict one.
package plain

import (
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// Effort limits a reading.
type Effort struct {
	// Work counts operations on numbers, of about a microsecond each.
	Work int
	// Precise is how many exponentials and logarithms get 26 digits, from bigfloat. The rest get 12.
	Precise int
}

// Read reads a claim at a point, which gives each for variable its value in the claim language.
func Read(claim *resolve.Claim, point map[string]string, effort Effort) Reading {
	r := newReader(claim, effort)
	r.point = point
	return r.walk(func(s *resolve.Symbol, d *domain) value {
		if f := r.formulaFor(s); f != nil {
			return f
		}
		// A listed item may be named by its text, which can use the names of the claim.
		for i, item := range d.texts {
			if spells(point[s.Name], item) {
				return d.list()[i]
			}
		}
		e, err := claim.Universe.ParseClosed(s.Name, point[s.Name])
		if err != nil {
			panic(abstain("the value of " + s.Name))
		}
		return r.eval(e, env{world: world{}})
	})
}

// Sample reads a claim at points of its own choice, which depend on nothing but the claim: the lowest ends
// of the domains, the highest, and then draws. It stops when so many have met the hypotheses, or the work is spent.
func Sample(claim *resolve.Claim, points int, work int) (readings []Reading) {
	// A hypothesis that few draws meet is not worth more.
	const drawsPerPoint = 8
	dice := &dice{Rand: montecarlo.Stream(0, claim.Tree.ID)}
	seen := map[string]bool{}
	for i := 0; i < points*drawsPerPoint && len(readings) < points && work > 0; i++ {
		if dice.end = 0; i < 2 {
			dice.end = 2*i - 1
		}
		// No one point may take all the work, as the largest shape easily would.
		r := newReader(claim, Effort{Work: work / 2})
		reading := r.walk(func(_ *resolve.Symbol, d *domain) value { return d.draw(dice) })
		work -= work/2 - max(r.work, 0)
		if point := reading.Point(); reading.May&Inadmissible == 0 && !seen[point] {
			readings, seen[point] = append(readings, reading), true
		}
		if len(claim.Variables) == 0 {
			break
		}
	}
	return readings
}

func newReader(claim *resolve.Claim, effort Effort) *reader {
	return &reader{claim: claim, work: effort.Work, precise: effort.Precise, literals: map[*syntax.Number]*num{}}
}

// walk takes the lines in order, and keeps every outcome that the conditions so far allow.
func (r *reader) walk(valueOf func(*resolve.Symbol, *domain) value) Reading {
	top := env{world: world{}}
	r.variables = top.world
	reading := Reading{variables: r.claim.Variables, values: top.world}
	// ifEnded is what the point comes to if nothing more is claimed of it, and 0 once no later line can be reached.
	ifEnded := Inadmissible
	read := func(condition func() *num) *num {
		holds := unknown
		if why := attempt(func() { holds = condition() }); why != "" && reading.Abstained == "" {
			reading.Abstained = why
		}
		return holds
	}
	restrict := func(holds *num) {
		if mayBe(holds, no) {
			reading.May |= ifEnded
		}
		if mayBe(holds, undefined) {
			reading.May |= Undefined
		}
		if !mayBe(holds, yes) {
			ifEnded = 0
		}
	}
	conclude := func(holds *num) {
		if mayBe(holds, no) {
			reading.May |= Fails
		}
		before := ifEnded
		ifEnded = 0
		if mayBe(holds, undefined) || mayBe(holds, yes) && before&Undefined != 0 {
			ifEnded |= Undefined
		}
		if mayBe(holds, yes) && before != Undefined {
			ifEnded |= Holds
		}
	}
	for _, stmt := range r.claim.Stmts {
		if ifEnded == 0 {
			break
		}
		switch stmt := stmt.(type) {
		case *syntax.Let, *syntax.Seq:
		case *syntax.For:
			for _, name := range stmt.Names {
				restrict(read(func() *num { return r.bind(resolve.SymbolOf(name), top, valueOf) }))
			}
		case *syntax.Assume:
			restrict(read(func() *num { return r.number(stmt.Cond, top) }))
		case *syntax.Show:
			for _, l := range r.links(stmt.Cond, top) {
				if ifEnded != 0 {
					l.holds = read(func() *num { return r.readLink(l, top) })
					reading.links = append(reading.links, l)
					conclude(l.holds)
				}
			}
		default:
			restrict(unknown)
			reading.May |= Fails
		}
	}
	reading.May |= ifEnded
	reading.delicate, reading.truncated = r.delicate, r.truncated
	return reading
}

func mayBe(cond, outcome *num) bool {
	switch cond {
	case yes, no, undefined:
		return cond == outcome
	}
	return cond == unknown || outcome != undefined
}

func (r *reader) bind(s *resolve.Symbol, top env, valueOf func(*resolve.Symbol, *domain) value) *num {
	d := r.domain(s.Domain, top, true)
	v := valueOf(s, d)
	top.world[s] = v
	// Whether an item of a set that has no value makes a point, and which, the manual leaves open.
	if holds := d.contains(v); holds != undefined || d.ends != nil && spoiled(d.ends.lo, d.ends.hi) != nil {
		return holds
	}
	return unknown
}

// link is a conclusion, or one comparison of a chain.
type link struct {
	cond  syntax.Expr
	terms []lazy // of a comparison
	op    syntax.Op
	sides []*num // of a comparison of numbers, once it is read
	holds *num
}

func (r *reader) links(cond syntax.Expr, top env) (links []*link) {
	chain, ok := syntax.Unparen(cond).(*syntax.Chain)
	if !ok {
		return []*link{{cond: cond}}
	}
	terms := mapped(chain.Terms, func(e syntax.Expr) lazy { return r.delayed(e, top) })
	for i := range chain.Ops {
		links = append(links, &link{cond: &syntax.Chain{Terms: chain.Terms[i : i+2], Ops: chain.Ops[i : i+1]}, terms: terms[i : i+2], op: chain.Ops[i]})
	}
	return links
}

func (r *reader) readLink(l *link, top env) *num {
	if l.terms == nil {
		return r.number(l.cond, top)
	}
	left, right := l.terms[0](), l.terms[1]()
	x, leftIsNumber := left.(*num)
	if y, ok := right.(*num); ok && leftIsNumber {
		l.sides = []*num{x, y}
	}
	return r.compare(left, l.op, right)
}

// Point writes the point that was read.
func (g Reading) Point() string {
	var parts []string
	for _, s := range g.variables {
		switch v := g.values[s].(type) {
		case nil:
		case fmt.Stringer:
			parts = append(parts, s.Name+" = "+v.String())
		default:
			parts = append(parts, s.Name+" in "+s.Domain.String())
		}
	}
	return strings.Join(parts, ", ")
}
