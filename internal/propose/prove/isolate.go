package prove

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// isolator puts one awkward term of a sum by itself, where a square, a logarithm or a derivative removes it.
type isolator struct {
	*engine
	repairer *repairer
	rewriter *rewriter
	splitter *splitter
}

// maxIsolated is the most atoms of a sum that we try to take apart, as each costs a normal form.
const maxIsolated = 8

// view is another expression with the sign of a goal's gap.
type view struct {
	// gap is the multiplier times the goal's.
	gap, multiplier node
	// reach turns the goal into one about this gap, and goes on with a tactic.
	reach func(then tactic) tactic
}

// core is the gap's hard factor with the gap's sign, and the multiplier that takes the gap to it.
// It is expr.None if the rest of the gap may be 0, or changes sign.
func (s *isolator) core(g goal) (core, multiplier node) {
	gap, _, _ := s.k.Gap(g)
	f := s.forms.factor(g.Region, gap)
	if core = s.forms.hardCore(g); core == expr.None {
		if doubtful := s.forms.doubtful(g.Region, f); len(doubtful) == 1 && len(f.Factors) == 1 && f.Factors[0].Power == 1 {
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
	switch size := s.samples.oriented(g.Region, multiplier); size {
	case expr.None:
		return expr.None, expr.None
	case multiplier:
		return core, multiplier
	default:
		return s.negated(core), size
	}
}

// maxViews bounds the atoms that get a view, as each multiplies the moves of calculus.
const maxViews = 4

// views lists the gap as written, without its denominators, and divided so that a logarithm,
// an arctangent or the like stands alone, where one derivative removes it.
func (s *isolator) views(g goal) []view {
	gap, _, _ := s.k.Gap(g)
	views := []view{{gap, expr.None, func(then tactic) tactic { return then }}}
	core, multiplier := s.core(g)
	if core == expr.None {
		return views
	}
	add := func(n, multiplier node) {
		same := func(v view) bool { return s.samples.vanishes(g.Region, s.g.Sub(v.gap, n)) }
		if !s.g.IsConstant(multiplier) && !slices.ContainsFunc(views, same) {
			views = append(views, view{n, multiplier, func(then tactic) tactic { return s.rewriter.rewriting(s.g.Int(0), n, multiplier, then) }})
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
	for _, atom := range awkward[:min(len(awkward), maxViews)] {
		coef, part, rest := s.leading(core, atom)
		size := s.samples.oriented(g.Region, coef)
		if size == expr.None || s.g.IsConstant(part) || len(atoms) > maxIsolated {
			continue
		}
		if size != coef {
			part = s.g.Neg(part)
		}
		size = s.forms.simplify(g.Region, size)
		add(s.g.Add(part, s.g.Div(rest, size)), s.forms.simplify(g.Region, s.g.Div(multiplier, size)))
	}
	add(core, multiplier)
	return views
}

// unusedHypothesisWeight puts the move after those that use the hypothesis.
const unusedHypothesisWeight = 30

// confrontingMoves puts one term on a side by itself, and squares away a root or takes the
// logarithm of an exponential. Where a term's coefficient changes sign, it parts the region.
func (s *isolator) confrontingMoves(g goal) (options []option) {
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
		if s.samples.oriented(g.Region, coef) == expr.None {
			options = append(options, option{s.forms.weight(g.Region, core) + s.forms.weight(g.Region, coef), s.splitter.bySignOf(coef, s.prove, s.prove)})
		} else if function != "" {
			// Rearranging the conclusion seldom helps while an intricate hypothesis is still to be used.
			o := s.confront(g, coef, part, rest, multiplier, function)
			o.weight += unusedHypothesisWeight * boolIndex(slices.ContainsFunc(assumed(g.Region), func(h node) bool { return !s.isAlgebraic(s.g.Total(s.g.Args(h)...)) }))
			options, tried = append(options, o), append(tried, rest)
		}
	}
	return options
}

const (
	// squaringWeight is for the sign that squaring leaves to prove.
	squaringWeight = 2
	// logarithmBonus favours logarithms, which turn products into sums.
	logarithmBonus = 4
	// signCasesWeight is for the cases on the sign of the rest.
	signCasesWeight = 4
)

// confront proves coef*part + rest >= 0, where part >= 0 and coef keeps one sign.
func (s *isolator) confront(g goal, coef, part, rest, multiplier node, function string) option {
	a, b := s.negated(rest), s.g.Mul(coef, part)
	size := s.samples.oriented(g.Region, coef)
	if size != coef {
		a, b = s.g.Mul(size, part), rest
	}
	hard := s.rewriter.rewriting(a, b, multiplier, s.rewriter.applying(function, s.prove))
	weight := squaringWeight + s.forms.weight(g.Region, s.g.Sub(s.g.Square(b), s.g.Square(a)))
	if function == "log" {
		weight = s.forms.weight(g.Region, s.g.Sub(s.g.Log(b), s.g.Log(a))) - logarithmBonus
	}
	if function == "square" {
		weight += s.forms.squaredPrimitives(s.g.Add(rest, coef))
	}
	if size != coef {
		return option{weight, hard}
	}
	_, op, _ := s.k.Gap(g)
	easy := s.rewriter.having(s.rewriter.rewriting(s.g.Int(0), s.g.Add(b, rest), multiplier, first(s.evident, s.prove)),
		s.k.Positive(coef, false), s.k.Positive(rest, false))
	switch s.samples.oriented(g.Region, rest) {
	case rest:
		return option{s.forms.weight(g.Region, coef) + s.forms.weight(g.Region, rest) + boolIndex(op == expr.OpLess), easy}
	case expr.None:
		return option{weight + signCasesWeight, first(hard, s.splitter.bySignOf(rest, easy, hard))}
	}
	return option{weight, hard}
}

// discardingMoves gives away the terms that are evidently not negative and have a logarithm,
// an error function or the like, if the rest seems to need no help from them.
func (s *isolator) discardingMoves(g goal) []option {
	core, multiplier := s.core(g)
	if core == expr.None {
		return nil
	}
	var kept, spare []node
	for _, term := range s.summands(core) {
		if s.forms.squaredPrimitives(term) > 0 && g.Tape().Truth(s.k.Positive(term, false)).Holds() {
			spare = append(spare, term)
		} else {
			kept = append(kept, term)
		}
	}
	rest := s.g.Total(kept...)
	enough := s.k.Positive(rest, s.g.Op(g.Show) == expr.OpLess)
	if spare == nil || !s.samples.seems(g.Region, enough) {
		return nil
	}
	finish := s.rewriter.rewriting(s.g.Int(0), s.g.Add(rest, s.g.Total(spare...)), multiplier, s.evident)
	return []option{{s.forms.weight(g.Region, rest), s.repairer.ensure(rest, s.rewriter.having(finish, enough))}}
}

func (s *isolator) discarding(g goal) *derivation {
	if options := s.discardingMoves(g); options != nil {
		return options[0].tactic(g)
	}
	return nil
}
