package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// maxIsolated is the most atoms of a sum that we try to take apart.
const maxIsolated = 8

// isPrimitive reports whether a function's derivative is of a simpler kind than itself.
func isPrimitive(op expr.Op) bool {
	switch op {
	case expr.OpLog, expr.OpLog1p, expr.OpXLogX, expr.OpXLogY, expr.OpAtan, expr.OpAsin, expr.OpErf, expr.OpErfc, expr.OpLgamma, expr.OpPolygamma, expr.OpLambertW:
		return true
	}
	return false
}

// view is another expression with the sign of a goal's gap.
type view struct {
	// gap is the multiplier times the goal's.
	gap, multiplier node
	// reach turns the goal into one about this gap, and goes on with a tactic.
	reach func(then tactic) tactic
}

// core is the gap's hard factor with the gap's sign, and the multiplier that takes the gap to it.
// It is expr.None if the rest of the gap may be 0, or changes sign.
func (s *searcher) core(g goal) (core, multiplier node) {
	gap, _, _ := s.k.Gap(g)
	f := s.factor(g.Region, gap)
	if core = s.hardCore(g); core == expr.None {
		if doubtful := s.doubtful(g.Region, f); len(doubtful) == 1 && len(f.Factors) == 1 && f.Factors[0].Power == 1 {
			core = doubtful[0]
		} else {
			return expr.None, expr.None
		}
	}
	multiplier = s.g.Div(s.g.Int(1), s.g.Rat(f.Constant))
	for _, factor := range f.Factors {
		if factor.Node != core {
			multiplier = s.g.Mul(multiplier, s.g.PowInt(factor.Node, -factor.Power))
		}
	}
	switch size := s.oriented(g.Region, multiplier); size {
	case expr.None:
		return expr.None, expr.None
	case multiplier:
		return core, multiplier
	default:
		return s.negated(core), size
	}
}

// views lists the gap as written, without its denominators, and divided so that a logarithm,
// an arctangent or the like stands alone, where one derivative removes it.
func (s *searcher) views(g goal) []view {
	gap, _, _ := s.k.Gap(g)
	views := []view{{gap, expr.None, func(then tactic) tactic { return then }}}
	core, multiplier := s.core(g)
	if core == expr.None {
		return views
	}
	add := func(n, multiplier node) {
		same := func(v view) bool { return s.vanishes(g.Region, s.g.Sub(v.gap, n)) }
		if !s.g.IsConstant(multiplier) && !slices.ContainsFunc(views, same) {
			views = append(views, view{n, multiplier, func(then tactic) tactic { return s.rewriting(s.g.Int(0), n, multiplier, then) }})
		}
	}
	atoms := s.atoms(core)
	awkward := slices.DeleteFunc(slices.Clone(atoms), func(atom node) bool { return !isPrimitive(s.g.Op(atom)) })
	// Among exponentials and sines, it is the variable itself that a derivative removes.
	if vars := s.g.Vars(core); len(awkward) == 0 && len(atoms) > 0 && len(vars) <= 2 {
		for _, v := range vars {
			awkward = append(awkward, s.g.Var(v))
		}
	}
	for _, atom := range awkward[:min(len(awkward), 4)] {
		coef, part, rest := s.leading(core, atom)
		size := s.oriented(g.Region, coef)
		if size == expr.None || s.g.IsConstant(part) || len(atoms) > maxIsolated {
			continue
		}
		if size != coef {
			part = s.g.Neg(part)
		}
		size = s.simplify(g.Region, size)
		add(s.g.Add(part, s.g.Div(rest, size)), s.simplify(g.Region, s.g.Div(multiplier, size)))
	}
	add(core, multiplier)
	return views
}

// leading splits a sum as coef*part + rest, where part is the highest power of the atom.
func (s *searcher) leading(sum, atom node) (coef, part, rest node) {
	groups := s.collect(sum, func(factor node) bool { return factor == atom })
	degree := func(a group) int {
		if s.g.Op(a.part) == expr.OpPowInt {
			return s.g.Aux(a.part)
		}
		return boolIndex(a.part == atom)
	}
	top := slices.Index(groups, slices.MaxFunc(groups, func(a, b group) int { return degree(a) - degree(b) }))
	return groups[top].coef, groups[top].part, s.others(groups, top)
}

// confrontingMoves puts one term on a side by itself, and squares away a root or takes the
// logarithm of an exponential. Where a term's coefficient changes sign, it parts the region.
func (s *searcher) confrontingMoves(g goal) (options []option) {
	core, multiplier := s.core(g)
	if core == expr.None {
		return nil
	}
	atoms := s.atoms(core)
	var tried []node
	for _, atom := range atoms[:min(len(atoms), maxIsolated)] {
		coef, part, rest := s.leading(core, atom)
		if s.g.IsConstant(part) || s.g.IsInt(rest, 0) || slices.Contains(tried, rest) {
			continue
		}
		function := ""
		switch op := s.g.Op(atom); {
		case op == expr.OpSqrt:
			function = "square"
		case op == expr.OpExp && !s.isLinear(s.g.Arg(atom, 0)), op == expr.OpPow, op == expr.OpGamma:
			function = "log"
		case !isPrimitive(op):
			continue
		}
		if s.oriented(g.Region, coef) == expr.None {
			options = append(options, option{s.weight(g.Region, core) + s.weight(g.Region, coef), s.bySignOf(coef, s.prove, s.prove)})
		} else if function != "" {
			// Rearranging the conclusion seldom helps while an intricate hypothesis is still to be used.
			o := s.confront(g, coef, part, rest, multiplier, function)
			o.weight += 30 * boolIndex(slices.ContainsFunc(assumed(g.Region), func(h node) bool { return !s.isAlgebraic(s.g.Total(s.g.Args(h)...)) }))
			options, tried = append(options, o), append(tried, rest)
		}
	}
	return options
}

// isLinear reports whether n is a multiple of a variable.
func (s *searcher) isLinear(n node) bool {
	vars := s.g.Vars(n)
	return len(vars) == 1 && s.g.IsConstant(s.g.Diff(n, s.g.Var(vars[0])))
}

// confront proves coef*part + rest >= 0, where part >= 0 and coef keeps one sign.
func (s *searcher) confront(g goal, coef, part, rest, multiplier node, function string) option {
	a, b := s.negated(rest), s.g.Mul(coef, part)
	size := s.oriented(g.Region, coef)
	if size != coef {
		a, b = s.g.Mul(size, part), rest
	}
	hard := s.rewriting(a, b, multiplier, s.applying(function, s.prove))
	weight := 2 + s.weight(g.Region, s.g.Sub(s.g.Square(b), s.g.Square(a)))
	if function == "log" {
		weight = s.weight(g.Region, s.g.Sub(s.g.Log(b), s.g.Log(a))) - 4
	}
	if function == "square" {
		weight += s.squaredPrimitives(s.g.Add(rest, coef))
	}
	if size != coef {
		return option{weight, hard}
	}
	_, op, _ := s.k.Gap(g)
	easy := s.having(s.rewriting(s.g.Int(0), s.g.Add(b, rest), multiplier, first(s.evident, s.prove)),
		s.k.Positive(coef, false), s.k.Positive(rest, false))
	switch s.oriented(g.Region, rest) {
	case rest:
		return option{s.weight(g.Region, coef) + s.weight(g.Region, rest) + boolIndex(op == expr.OpLess), easy}
	case expr.None:
		return option{weight + 4, first(hard, s.bySignOf(rest, easy, hard))}
	}
	return option{weight, hard}
}

// discardingMoves gives away the terms that are evidently not negative and have a logarithm,
// an error function or the like, if the rest seems to need no help from them.
func (s *searcher) discardingMoves(g goal) []option {
	core, multiplier := s.core(g)
	if core == expr.None {
		return nil
	}
	var kept, spare []node
	for _, term := range s.summands(core) {
		if s.squaredPrimitives(term) > 0 && g.Tape().Truth(s.k.Positive(term, false)).Holds() {
			spare = append(spare, term)
		} else {
			kept = append(kept, term)
		}
	}
	rest := s.g.Total(kept...)
	enough := s.k.Positive(rest, s.g.Op(g.Show) == expr.OpLess)
	if spare == nil || !s.seems(g.Region, enough) {
		return nil
	}
	finish := s.rewriting(s.g.Int(0), s.g.Add(rest, s.g.Total(spare...)), multiplier, s.evident)
	return []option{{s.weight(g.Region, rest), s.ensure(rest, s.having(finish, enough))}}
}

func (s *searcher) discarding(g goal) *derivation {
	if options := s.discardingMoves(g); options != nil {
		return options[0].tactic(g)
	}
	return nil
}
