package instance

import (
	"cmp"
	"container/heap"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Shape fixes the families, and the integers and listed values that lowering needs as constants.
type Shape struct {
	choices []choice
	// empty names a variable that has no value to take. Such a shape lowers to a Bind that fails.
	empty string
	// law is that of the random variables. Without one they are constants.
	law *JointLaw
}

type choice struct {
	name, text string
	index      int64 // the integer itself, or a place in the set or in dist.FamilyKinds
	atoms      int   // of a finite family or a law
	isSize     bool  // it is from a range of integers
	// given says that text is a function or a set that a point has spelled out, and param is then the x of "f(x) = ...", or "".
	given bool
	param string
}

// String gives "F = gaussian, d = 2", or "" if nothing is fixed.
func (s Shape) String() string {
	return strings.Join(slicex.Map(s.choices, func(c choice) string { return c.name + " = " + c.text }), ", ")
}

// Integer is the value of a variable, if the shape fixes it as a whole number.
func (s Shape) Integer(name string) (int, bool) {
	c, _ := s.lookup(name)
	n, err := strconv.Atoi(c.text)
	return n, err == nil
}

func (s Shape) lookup(name string) (choice, bool) {
	i := slices.IndexFunc(s.choices, func(c choice) bool { return c.name == name })
	if i < 0 {
		return choice{}, false
	}
	return s.choices[i], true
}

func (s Shape) with(c choice) Shape { return Shape{choices: append(slices.Clip(s.choices), c)} }

// options are the values to try for one variable of the shape, simplest first.
type options struct {
	count      int
	at         func(rank int) choice
	exhaustive bool // they are the whole domain
	ordered    bool // a later one is larger, rather than just different
	drawn      int  // if not 0, a draw takes only one of the first so many
}

// optionsOf returns the options for v, if v is part of the shape.
func (l *lowering) optionsOf(v *resolve.Symbol, d domain) (options, bool) {
	switch d := d.(type) {
	case allFamilies:
		return familyOptions(v.Name, d), true
	case catalogued:
		return d.options(v.Name), true
	case allLaws:
		return lawOptions(v.Name), true
	case numbers:
		return l.integerOptions(v, d), d.integer && v.Need != resolve.NeedNone
	case choices:
		// A variable is a finite real, so a set that may hold anything else is taken item by item.
		values, ok := numbersIn(d)
		plain := ok && v.Need == resolve.NeedNone && every(values, l.g.IsReal)
		return options{count: len(d.items), exhaustive: true, at: func(i int) choice { return l.item(v, d, i) }}, !plain
	}
	return options{}, false
}

func (l *lowering) item(v *resolve.Symbol, set choices, i int) choice {
	c := choice{name: v.Name, index: int64(i)}
	if set.texts != nil {
		c.text = set.texts[i]
	} else {
		c.text = fmt.Sprintf("(%s)[%d]", v.Domain, i+1)
	}
	if a, ok := set.items[i].(array); ok && a.isNumber() && l.g.Op(a.entries[0]) == expr.OpRat {
		c.text = l.g.Format(a.entries[0])
	}
	return c
}

// integerOptions runs up from the low end. With no known low end it runs down from the high one,
// and with neither it runs outward from 1.
func (l *lowering) integerOptions(v *resolve.Symbol, d numbers) options {
	const reach = 1 << 60 // beyond it, the arithmetic below could overflow
	lo, loKnown := l.g.IntValue(d.lo)
	hi, hiKnown := l.g.IntValue(d.hi)
	loKnown, hiKnown = loKnown && -reach < lo && lo < reach, hiKnown && -reach < hi && hi < reach
	o := options{count: triedLengths, ordered: true, drawn: triedLengths}
	if v.Need == resolve.NeedSide {
		o.count, o.drawn = triedSides, MaxSide
	}
	if loKnown && hiKnown && hi-lo < MaxLength {
		o.count, o.exhaustive = int(max(0, hi-lo+1)), true
	}
	o.at = func(rank int) choice {
		step := int64(rank)
		switch {
		case loKnown:
			return integerChoice(v, lo+step)
		case hiKnown:
			return integerChoice(v, hi-step)
		case rank%2 == 0:
			return integerChoice(v, 1-step/2)
		}
		return integerChoice(v, 2+step/2)
	}
	return o
}

func integerChoice(v *resolve.Symbol, n int64) choice {
	return choice{name: v.Name, text: strconv.FormatInt(n, 10), index: n, isSize: true}
}

// enumeration walks the tree of a claim's shapes, which has a level for each variable of the shape.
// It lowers domains only, and of the other lines just what those use.
type enumeration struct {
	claim *Claim
	// narrow may replace a variable's options.
	narrow func(l *lowering, v *resolve.Symbol, d domain, o options) options
	// partial is set once some shape has been left out.
	partial bool
}

func (c *Claim) enumeration(narrow func(*lowering, *resolve.Symbol, domain, options) options) *enumeration {
	return &enumeration{claim: c, narrow: narrow, partial: len(c.randomVariables()) > 0}
}

// level is the choice of one variable, after those in prefix.
type level struct {
	options
	prefix   Shape
	variable int
}

// next finds the first variable of the shape from the given one on. It returns nil if prefix is a whole shape,
// or if a domain has an error, which lowering that shape will report.
func (e *enumeration) next(prefix Shape, from int) (found *level) {
	if len(prefix.choices) > MaxFixed {
		e.partial = true
		return nil
	}
	var l *lowering
	for i, definition := range e.claim.typed.Variables[from:] {
		v := definition.Symbol
		if !mayBeFixed(definition) {
			continue
		}
		if l == nil {
			l = e.claim.lowering(prefix)
		}
		l.run(func() {
			d := l.domain(definition.Domain, l.top)
			if o, ok := l.optionsOf(v, d); ok {
				if e.narrow != nil {
					o = e.narrow(l, v, d, o)
				} else if e.claim.isDimension(v) {
					o = e.claim.fewDimensions(v, prefix, o)
				}
				found = &level{o, prefix, from + i}
			}
		})
		if l.incomplete {
			e.partial = true
			return nil
		}
		if found != nil {
			e.partial = e.partial || !found.exhaustive
			return found
		}
	}
	return nil
}

// mayBeFixed is false for a variable whose domain is never part of a shape.
func mayBeFixed(variable *term.Definition) bool {
	switch d := variable.Domain.(type) {
	case *term.Interval, *term.PointsOf:
		return false
	case *term.Named:
		return d.Member().Is(term.Family | objectKinds)
	}
	return true
}

// branch is an option that has not been followed yet.
type branch struct {
	*level
	rank, cost, serial int
}

type frontier []branch

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool {
	return cmp.Or(f[i].cost-f[j].cost, f[i].serial-f[j].serial) < 0
}
func (f *frontier) Push(b any) { *f = append(*f, b.(branch)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// simplestFirst yields the shapes by the total of their ranks, so that no variable waits for another to run out.
// A shape that ends at an empty domain is yielded if something is stated above that domain, or if there is no other.
func (e *enumeration) simplestFirst(yield func(Shape) bool) {
	const (
		mostBarren = 20_000 // branches in a row that lead to no shape
		sizeCost   = 16     // so that every family is tried at one size before any at the next
	)
	var open frontier
	var empty Shape
	serial, barren, yielded := 0, 0, false
	push := func(at *level, rank, cost int) {
		if serial++; rank < at.count {
			heap.Push(&open, branch{at, rank, cost, -serial})
		}
	}
	descend := func(shape Shape, from, cost int) (more bool) {
		if below := e.next(shape, from); below != nil && below.count > 0 {
			push(below, 0, cost)
			return true
		} else if below != nil {
			v := e.claim.resolved.Variables[below.variable]
			if shape.empty = v.Name; !e.claim.statesBefore(v) {
				if empty.empty == "" {
					empty = shape
				}
				return true
			}
		}
		barren, yielded = 0, true
		return yield(shape)
	}
	if !descend(Shape{}, 0, 0) {
		return
	}
	for ; len(open) > 0 && barren < mostBarren; barren++ {
		b := heap.Pop(&open).(branch)
		if b.ordered {
			push(b.level, b.rank+1, b.cost+sizeCost)
		} else {
			push(b.level, b.rank+1, b.cost+1)
		}
		if !descend(b.prefix.with(b.at(b.rank)), b.variable+1, b.cost) {
			return
		}
	}
	e.partial = e.partial || len(open) > 0
	if !yielded {
		yield(empty)
	}
}

// statesBefore reports whether a conclusion, or a hypothesis that might be undefined, stands above the for line of v.
func (c *Claim) statesBefore(v *resolve.Symbol) bool {
	return slices.ContainsFunc(c.resolved.Stmts, func(stmt syntax.Stmt) bool {
		_, shows := stmt.(*syntax.Show)
		_, assumes := stmt.(*syntax.Assume)
		return (shows || assumes) && stmt.Pos().Offset < v.Declared().Offset
	})
}

// draw follows one path down the tree, taking the option that pick chooses at each level.
func (e *enumeration) draw(pick func(options) int) (shape Shape, ok bool) {
	for at := e.next(shape, 0); at != nil; at = e.next(shape, at.variable+1) {
		if at.count == 0 {
			return shape, false
		}
		shape = shape.with(at.at(pick(at.options)))
	}
	return shape, true
}

// Simplest lists up to so many shapes, simplest first. all is true only if they are fewer, and cover the whole claim.
func (c *Claim) Simplest(count int) (shapes []Shape, all bool) {
	e := c.enumeration(nil)
	for shape := range e.simplestFirst {
		if shapes = append(shapes, shape); len(shapes) >= count {
			return shapes, false
		}
	}
	return shapes, !e.partial && !c.typed.Abstract
}

// Shapes lists the claim's shapes, simplest first; there is at least one. If there are more than limit,
// it gives the simplest half of limit and draws the rest with rng, over every scale up to a moderate size.
// all is true only if the list covers the whole claim, so that proving each shape proves it.
func (c *Claim) Shapes(limit int, rng *rand.Rand) (shapes []Shape, all bool) {
	limit = max(limit, 1)
	if shapes, all = c.Simplest(limit + 1); len(shapes) <= limit {
		return shapes, all
	}
	e, simplest := c.enumeration(nil), slices.Clone(shapes)
	shapes = shapes[:(limit+1)/2]
	key := func(s Shape) string { return fmt.Sprint(s.choices) }
	seen := map[string]bool{}
	for _, shape := range shapes {
		seen[key(shape)] = true
	}
	add := func(shape Shape, ok bool) {
		if ok && len(shapes) < limit && !seen[key(shape)] {
			shapes, seen[key(shape)] = append(shapes, shape), true
		}
	}
	for attempt := 0; attempt < 4*limit && len(shapes) < limit; attempt++ {
		add(e.draw(func(o options) int {
			if o.drawn > 0 {
				o.count = min(o.count, o.drawn)
			}
			switch style := rng.IntN(8); {
			case !o.ordered:
				return rng.IntN(o.count)
			case attempt == 0 || style == 0:
				return o.count - 1
			case style < 4 && o.exhaustive:
				return rng.IntN(o.count)
			}
			// Each power of two is as likely as the next.
			return rng.IntN(min(o.count, 2<<rng.IntN(bits.Len(uint(o.count)))))
		}))
	}
	for _, shape := range simplest {
		add(shape, true)
	}
	return shapes, false
}
