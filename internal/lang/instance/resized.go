package instance

import (
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// Fixed is a variable that a shape fixes, with its value.
type Fixed struct {
	Name, Text string
	// IsSize says that it ranges over integers, and Size is then its value.
	IsSize bool
	Size   int
}

// Fixed lists the variables of the shape in order.
func (s Shape) Fixed() []Fixed {
	return slicex.Map(s.choices, func(c choice) Fixed { return Fixed{c.name, c.text, c.isSize, int(c.index)} })
}

// Resized is s with some other sizes. Each size is moved into its range, which may depend on those before it.
func (c *Claim) Resized(s Shape, sizes map[string]int) (resized Shape, ok bool) {
	return c.enumeration(func(l *lowering, v *resolve.Symbol, d domain, o options) options {
		chosen, known := s.lookup(v.Name)
		if o.count == 0 || !known {
			return o
		}
		switch d := d.(type) {
		case numbers:
			n := chosen.index
			if size, given := sizes[v.Name]; given {
				n = int64(size)
			}
			if lo, known := l.g.IntValue(d.lo); known {
				n = max(n, lo)
			}
			if hi, known := l.g.IntValue(d.hi); known {
				n = min(n, hi)
			}
			chosen = integerChoice(v, n)
		case choices:
			chosen = o.at(min(int(chosen.index), o.count-1))
		}
		return options{count: 1, at: func(int) choice { return chosen }}
	}).draw(func(options) int { return 0 })
}

// LowerWithin is Lower with a limit on the steps, which MaxWork caps. It counts them even if it fails.
func (c *Claim) LowerWithin(s Shape, mostWork int) (p *problem.Problem, work int, err error) {
	l := c.lowering(s)
	l.mostWork = min(mostWork, MaxWork)
	p, err = l.problem()
	return p, l.work, err
}
