package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/enclose"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

const (
	// fewAtoms is how many the normal form can open up: n sigmoids have a common denominator of 2^n terms.
	fewAtoms = 3
	// manyAtoms bounds the pairs that are compared.
	manyAtoms = 64
	// namingBudget is about four times the work for two means over the batches of five points.
	namingBudget = 4_000_000
)

// byNamingAtoms proves an identity that holds whatever its functions are, such as one between two arrangements of a sum.
// It gives each atom a variable, and the same one to those that are equal.
func (s *strategy) byNamingAtoms(g goal) *derivation {
	gap, op, ok := s.k.Gap(g)
	if !ok || op == expr.OpLess || g.OnlyDefined || s.g.HasFold(gap) {
		return nil
	}
	functions := slices.DeleteFunc(s.subterms(gap), func(n node) bool { return isArithmetic(s.g.Op(n)) || s.g.IsConstant(n) })
	if len(functions) <= fewAtoms || !s.samples.vanishes(g.Region, gap) {
		return nil
	}
	if st, ok := s.reducer.settling(g); ok {
		return s.withoutSamples(st, s.evident, first(s.evident, s.byNamingAtoms))(g)
	}
	atoms := s.opaqueParts(gap)
	if len(atoms) <= fewAtoms || len(atoms) > manyAtoms || !g.Has(enclose.Regular, gap) {
		return nil
	}
	slices.Sort(atoms)
	slices.Reverse(atoms) // an atom goes before those inside it
	names := map[node]node{}
	var equations []node
	var twins [][2]node
	for i, atom := range atoms {
		names[atom] = s.g.Var(len(g.Box) + i)
		if k := slices.IndexFunc(atoms[:i], func(other node) bool { return s.seemEqual(g, atom, other) }); k >= 0 {
			equations, twins = append(equations, s.g.Equal(atom, atoms[k])), append(twins, [2]node{names[atom], names[atoms[k]]})
		}
	}
	t := first(s.evident, s.rule(step("identity")))
	for _, twin := range twins {
		t = s.withoutSamples(step("replace", twin[0], twin[1]), s.evident, t)
	}
	for _, atom := range slices.Backward(atoms) {
		t = s.withoutSamples(stepWith("generalize", "()", atom, s.g.NegInf(), s.g.Inf()), s.evident, t)
	}
	for _, equation := range equations {
		t = s.withoutSamples(step("have", equation), s.rule(step("identity")), t)
	}
	return t(g)
}

// opaqueParts is atoms, but for a quotient by a function, such as a sigmoid, which it keeps whole.
func (s *inspector) opaqueParts(n node) (parts []node) {
	seen := map[node]bool{}
	var walk func(n node)
	walk = func(n node) {
		if seen[n] || s.g.IsConstant(n) {
			return
		}
		seen[n] = true
		if op := s.g.Op(n); !isArithmetic(op) || op == expr.OpDiv && len(s.atoms(s.g.Arg(n, 1))) > 0 {
			parts = append(parts, n)
			return
		}
		for _, arg := range s.g.Args(n) {
			walk(arg)
		}
	}
	walk(n)
	s.k.Spend(int64(atomWork * len(seen)))
	return parts
}

func (s *strategy) seemEqual(g goal, a, b node) bool {
	return slices.Equal(s.g.Vars(a), s.g.Vars(b)) && s.samples.vanishes(g.Region, s.g.Sub(a, b))
}

// withoutSamples is rule, with a tactic for each subgoal, in a chain that is cheaper to follow to its end than to test at each link.
func (s *engine) withoutSamples(st kernel.Step, tactics ...tactic) tactic {
	return func(g goal) *derivation {
		subgoals, err := s.k.Apply(g, st)
		if err != nil || len(subgoals) != len(tactics) {
			return nil
		}
		d := &derivation{Goal: g, Step: st}
		for i, sub := range subgoals {
			if d.Parts = append(d.Parts, tactics[i](sub)); d.Parts[i] == nil {
				return nil
			}
		}
		return d
	}
}
