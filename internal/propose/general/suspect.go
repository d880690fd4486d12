package general

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

const (
	// mostSamples is how many values of the parameters are tried for a counterexample. Some claims fail only near an end of a range.
	mostSamples = 24
	// suspectBudget is about a second's work.
	suspectBudget = 50_000_000
)

// model gives numbers to the atoms of a program, which meet its facts and break its goal.
type model struct {
	*program
	*multipliers.Counterexample
}

// model has no Counterexample if none was found.
func (p *program) model() model {
	m := model{program: p}
	_ = p.Last(p.reduced.Problem, suspectBudget, func(k *kernel.Kernel, goal kernel.Goal) {
		if !p.read(k, goal) {
			return
		}
		if samples, err := multipliers.Samples(k, p.reading.Problem, mostSamples); err == nil {
			m.Counterexample, _ = multipliers.Refute(k, p.reading.Problem, samples)
		}
	})
	if m.Counterexample != nil {
		m.Dimension = max(m.Dimension, 1)
	}
	return m
}

// suspect reads the dual of a program as values for the claim's variables, with a table for each function.
// Whether there is such a function is for the checker of points to say.
func (p *program) suspect(claim *term.Claim, fixed []reduce.Named) (values []string) {
	m := p.model()
	if m.Counterexample == nil {
		return nil
	}
	symbols := p.find(roots(p.goal), reduce.NumberSymbol, reduce.VectorSymbol, reduce.FunctionSymbol, reduce.SetSymbol)
	for _, v := range claim.Variables {
		name := v.Symbol.Name
		isFixed := slices.IndexFunc(fixed, func(n reduce.Named) bool { return n.Name == name })
		own := slices.IndexFunc(symbols, func(n node) bool { return p.Atom(n).Name == name })
		switch {
		case isFixed >= 0:
			values = append(values, p.G.Format(fixed[isFixed].Term))
		case own < 0:
			return nil
		case slices.ContainsFunc(symbols, func(n node) bool { return p.Sort(n).Length == symbols[own] }):
			values = append(values, strconv.Itoa(m.Dimension))
		default:
			values = append(values, m.spell(symbols[own]))
		}
	}
	return values
}

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func (m model) spell(n node) string {
	switch m.Sort(n).Shape {
	case reduce.Vector:
		return m.vector(n)
	case reduce.Function:
		rows := m.rows(m.goal, m.z, n, m.pointsOf(roots(m.goal), n))
		column := func(cell func(r row) node) string {
			return list(slicex.Map(rows, func(r row) string { return m.spell(cell(r)) }))
		}
		return "table(" + column(func(r row) node { return r.point }) + ", " + column(func(r row) node { return m.Make(reduce.Value, n, r.point) }) +
			", " + column(func(r row) node { return r.slope }) + ")"
	case reduce.Set:
		return "hull(" + list(slicex.Map(m.members(m.goal, n), m.spell)) + ")"
	}
	return m.format(m.number(m.z.Normal(n)))
}

func (m model) format(n node) string {
	if value, ok := m.G.RatValue(n); ok {
		return expr.FormatNumber(value)
	}
	return m.G.Format(n)
}

// number gives 1 to a parameter that the program lacks, which most ranges allow, and 0 to any other such atom.
func (m model) number(normal node) node {
	values := map[node]node{}
	for _, atom := range m.AtomsIn(normal) {
		switch value := m.Values[slices.Index(m.reduced.Atoms, atom)]; {
		case value != nil:
			values[atom] = m.G.Rat(value)
		case m.Atom(atom).IsSymbol():
			values[atom] = m.G.Int(1)
		default:
			values[atom] = m.G.Int(0)
		}
	}
	return m.G.Substitute(normal, values)
}

func (m model) vector(v node) string {
	length := m.Dimension
	if constant, ok := m.G.IntValue(m.Sort(v).Length); ok && constant <= mostRows {
		length = int(constant)
	}
	entries := slices.Repeat([]node{m.G.Int(0)}, length)
	coefficients, leaves := m.z.Combination(v)
	for i, leaf := range leaves {
		for gram := range m.leaves {
			place := slices.Index(m.leaves[gram], leaf)
			for j := 0; place >= 0 && j < min(length, len(m.Vectors[gram][place])); j++ {
				entries[j] = m.G.Add(entries[j], m.G.Mul(m.number(coefficients[i]), m.G.Rat(m.Vectors[gram][place][j])))
			}
		}
	}
	return list(slicex.Map(entries, m.format))
}
