package combine

import (
	"errors"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// Prove finds and derives a certificate for a goal that needs no Gram matrix.
// It tries simpler problems first: with only the signs of the variables, and then made homogeneous.
// The error is multipliers.ErrFails only if that is so of the whole problem.
func Prove(k *kernel.Kernel, goal kernel.Goal, o multipliers.Options) (*kernel.Derivation, error) {
	whole, ok := Read(k, goal)
	if !ok {
		return nil, multipliers.ErrFails
	}
	whole.Parameters = whole.nonLinear()
	var done *kernel.Derivation
	attempt := func(r Reading, o multipliers.Options, amend amendment) error {
		c, err := multipliers.Find(k, r.Problem, o)
		if err == nil {
			done, err = Derive(k, goal, amend(r, c), c, nil)
		}
		return err
	}
	asFound := func(r Reading, _ *multipliers.Certificate) Reading { return r }
	if loose := whole.keeping(whole.isSign); len(loose.Hypotheses) < len(whole.Hypotheses) {
		if _ = k.Within(k.Left()/2, func() { _ = attempt(loose, multipliers.Options{}, asFound) }); done != nil {
			return done, nil
		}
	}
	if even, amend := whole.homogenised(k); amend != nil {
		err := attempt(even, o, amend)
		// With no other hypothesis, the homogeneous problem is the same one in a better form.
		if done != nil || len(goal.Hyps) == 1 && !errors.Is(err, multipliers.ErrFails) {
			return done, err
		}
	}
	err := attempt(whole, o, asFound)
	return done, err
}

// fewVariables is the most for which all are parameters, so that multipliers may depend on any.
const fewVariables = 4

// nonLinear lists the variables that are better parameters, though they may enter linearly:
// those that no hypothesis joins to another, and those that a root of theirs gives.
func (r Reading) nonLinear() []int {
	all, joined := multipliers.Variables(r.Goal.Gap), map[int]bool{}
	var bases []int
	for i, h := range r.Hypotheses {
		vars := multipliers.Variables(h.Gap)
		if all = append(all, vars...); r.Conds[i] == expr.None && len(vars) == 2 && len(joined) <= fewVariables {
			bases = append(bases, vars...)
			continue
		}
		for _, v := range vars {
			if len(vars) > 1 {
				joined[v] = true
			}
		}
	}
	slices.Sort(all)
	if all = slices.Compact(all); len(all) <= fewVariables {
		return all
	}
	return slices.DeleteFunc(all, func(v int) bool { return joined[v] && !slices.Contains(bases, v) })
}

// isSign reports whether a hypothesis only gives the sign of a variable, or says what a root is.
func (r Reading) isSign(i int) bool {
	h := r.Hypotheses[i]
	return r.Conds[i] == expr.None || len(h.Gap.Factors) == 0 && len(h.Gap.Mono) == 1
}

// keeping is the reading with only some hypotheses.
func (r Reading) keeping(keep func(i int) bool) Reading {
	kept := r
	kept.Hypotheses, kept.Conds = nil, nil
	for i, h := range r.Hypotheses {
		if keep(i) {
			kept.Hypotheses, kept.Conds = append(kept.Hypotheses, h), append(kept.Conds, r.Conds[i])
		}
	}
	return kept
}
