package general

import (
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// failure is where an induction stopped.
type failure struct {
	// program is nil unless the facts seem to be too weak.
	*program
	clock, start node
	atStart      bool
}

// stuck says where the conclusion failed as its own invariant, to go on a sentence. It is empty for any other failure.
func (s *solver) stuck() string {
	if s.horizons == nil || s.horizons.failure == nil {
		return ""
	}
	f := s.horizons.failure
	t := s.Atom(f.clock).Name
	if f.atStart {
		return ": it was not shown at the first step, " + s.spelling(f.start)
	}
	step := ": as its own invariant, its step from " + t + " to " + t + " + 1 "
	state := ""
	if f.program != nil {
		_ = s.Try(suspectBudget, func() { state = f.state() })
	}
	if state == "" {
		return step + "was not proved"
	}
	return step + "fails at " + state + ". That refutes only the invariant, since no run need reach this state; a have line can give a stronger one"
}

// state writes numbers and vectors that meet the facts of a step and break it.
func (f *failure) state() string {
	m := f.model()
	if m.Counterexample == nil || len(f.reading.Atoms) > 0 { // the program knows too little of a root or a logarithm
		return ""
	}
	var parts []string
	leaves := slices.Concat(f.leaves...)
	for _, n := range f.find(roots(f.goal), reduce.NumberSymbol, reduce.VectorSymbol, reduce.Value, reduce.Gradient) {
		if normal := f.z.Normal(n); slices.Contains(leaves, normal) || m.Values[slices.Index(f.reduced.Atoms, normal)] != nil {
			parts = with(parts, f.printer(f.goal).text(n)+" = "+m.spell(n))
		}
	}
	return strings.Join(parts, ", ")
}

// outlineLemma shows the proof of a have step that has a heading.
func (s *solver) outlineLemma(p *proof) []string {
	lines := slices.Clone(p.lines)
	for _, part := range p.owed {
		if len(p.lines) > 0 {
			lines = append(lines, indented(s.outline(part))...)
		}
	}
	return lines
}

func (s *solver) outlineInduction(p *proof) (lines []string) {
	t, start := s.Atom(p.terms[0]).Name, s.spelling(s.Atom(s.TruthIn(p.goal.Show)).Args[0])
	for _, part := range p.left {
		heading := "by induction, from " + t + " to " + t + " + 1:"
		if s.IsFresh(p.terms[0], part.goal) {
			heading = "at " + t + " = " + start + ":"
		}
		if inner := s.outline(part); len(inner) > 0 {
			lines = append(with(lines, heading), indented(inner)...)
		}
	}
	return lines
}

// running writes a sum, a product or a maximum over the steps. Of a maximum of negated terms it writes the negative, a minimum.
func (p *printer) running(n node) string {
	a, name := p.Atom(n), "s"+strings.Repeat("'", p.nest)
	p.nest++
	defer func() { p.nest-- }()
	word := map[reduce.Kind]string{reduce.Total: "sum", reduce.Product: "prod", reduce.Greatest: "max"}[a.Kind]
	term := p.Open(n, p.Symbol(name, numberSort))
	if a.Kind == reduce.Greatest && p.G.Op(a.Body()) == expr.OpNeg {
		word, term = "min", p.G.Neg(term)
	}
	return word + "(" + p.text(term) + " for " + name + " in " + p.text(a.Args[0]) + ".." + p.text(a.Args[1]) + ")"
}
