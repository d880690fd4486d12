// Package general looks for a plan that proves a claim in every dimension, and for every function of a class.
// It only proposes: package reduce decides whether a plan is valid. See docs/general.md.
package general

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/check/reduce"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

type (
	node = expr.Node
	goal = reduce.Goal
)

// Outcome is the result of a search.
type Outcome struct {
	// Plan is nil if the claim was not proved. Otherwise it has passed its check.
	Plan    *reduce.Plan
	Outline []string
	// Left says why there is no plan. It is empty for a claim that is only about numbers.
	Left string
	// Suspect, if set, has a value for each variable in order, in the claim's language. The claim may fail there.
	Suspect []string
	Work    int64
}

// Options steers a search.
type Options struct {
	// Budget is the work allowed, in the kernel's units. With 0 it is DefaultBudget.
	Budget int64
}

// DefaultBudget is about three times the work of the exact bound for twenty gradient steps.
const DefaultBudget = 400_000_000

// Prove looks for a plan, and checks the one that it returns.
func Prove(ctx context.Context, claim *term.Claim, o Options) Outcome {
	var ofLaws, out Outcome
	if HasTables(claim) {
		if ofLaws = proveAs(ctx, claim, o, true); ofLaws.Plan != nil {
			return ofLaws
		}
	}
	if Applies(claim) {
		out = proveAs(ctx, claim, o, false)
	}
	out.Work += ofLaws.Work
	return out
}

// HasTables reports whether a claim has a variable that may be read as the law of random variables.
func HasTables(claim *term.Claim) bool {
	return slices.ContainsFunc(claim.Variables, func(d *term.Definition) bool {
		named, ok := d.Domain.(*term.Named)
		return ok && slices.Contains([]string{"simplex", "joint", "channel"}, named.Signature.Name)
	})
}

func proveAs(ctx context.Context, claim *term.Claim, o Options, laws bool) Outcome {
	if o.Budget <= 0 {
		o.Budget = DefaultBudget
	}
	out, short := attempt(ctx, claim, o, laws, nil)
	if out.Plan == nil && len(short) > 0 {
		work := out.Work
		out, _ = attempt(ctx, claim, o, laws, short)
		out.Work += work
	}
	return out
}

// attempt takes the values of some variables one by one. It also names the horizons whose values are few enough for that.
func attempt(ctx context.Context, claim *term.Claim, o Options, laws bool, each []string) (out Outcome, short []string) {
	s := &solver{Terms: reduce.NewTerms(ctx), ctx: ctx, aided: slices.ContainsFunc(claim.Stmts, isStep), folded: map[node]node{}}
	plan := &reduce.Plan{Format: reduce.Format, Laws: laws, Each: each}
	s.Laws = laws
	s.random = laws || slices.ContainsFunc(claim.Variables, func(d *term.Definition) bool { return d.Domain.Member().Is(term.RandomVariable) })
	var outline []string
	err := s.Try(o.Budget, func() {
		w := newWriter(s.Terms, plan)
		all := s.obligations(claim, plan)
		s.horizons, short = s.survey(all)
		for _, owed := range all {
			s.failed = nil
			p := s.prove(owed.Goal, state{})
			if p == nil && owed.IsShow {
				p = s.fromLibrary(owed.Goal)
			}
			if p == nil {
				if out.Left = s.left(owed) + s.stuck(); s.failed != nil {
					out.Suspect = s.failed.suspect(claim, owed.Case)
				} else {
					out.Suspect = s.suspectAtHorizon(claim, owed)
				}
				return
			}
			if w.write(p); owed.IsShow {
				outline = append(append(outline, s.heading(owed, all)), indented(s.outline(p))...)
			}
		}
	})
	if err == nil && out.Left == "" {
		if err = reduce.Check(ctx, claim, plan); err == nil {
			out.Plan, out.Outline = plan, outline
		}
	}
	if errors.Is(err, kernel.ErrBudget) && out.Left == "" {
		out.Left = "the search for a general proof passed its limit of work"
	} else if err != nil && out.Left == "" {
		out.Left = err.Error()
	}
	out.Work = s.Meter.Work()
	return out, short
}

func isStep(stmt term.Stmt) bool {
	line, ok := stmt.(*term.Assume)
	return ok && line.IsStep
}

// Applies reports whether a claim has a variable that the general rules can see more in than a few numbers, or is a part of a proof by steps.
func Applies(claim *term.Claim) bool {
	return claim.IsPart || hasSeq(claim) || slices.ContainsFunc(claim.Variables, func(d *term.Definition) bool {
		return d.Domain.Member().Is(term.Family | term.Vector | term.Matrix | term.Law | term.VectorLaw | term.RealFunction | term.ConvexSet | term.RandomVariable)
	})
}

// obligations takes a variable's values one by one where the claim cannot be read otherwise.
func (s *solver) obligations(claim *term.Claim, plan *reduce.Plan) (found []reduce.Obligation) {
	for {
		s.Names = nil
		err := s.Try(s.Meter.Left(), func() { found = s.Obligations(claim, plan.Each) })
		var refused *reduce.RefusedError
		switch s.Meter.Poll(); {
		case err == nil:
			return found
		case !errors.As(err, &refused):
			panic(&reduce.RefusedError{Reason: "the claim is too large for a general proof"})
		case refused.Variable == "" || slices.Contains(plan.Each, refused.Variable):
			panic(refused)
		}
		plan.Each = append(plan.Each, refused.Variable)
	}
}

// heading quotes the line of an obligation, unless that is only one of the line's conclusions.
func (s *solver) heading(o reduce.Obligation, all []reduce.Obligation) string {
	text := o.Text
	if len(slicex.Filter(all, func(other reduce.Obligation) bool {
		return other.IsShow && other.Text == o.Text && slices.Equal(other.Case, o.Case)
	})) > 1 {
		text = s.printer(o.Goal).text(o.Show)
	}
	if len(o.Case) > 0 {
		text += ", for " + strings.Join(slicex.Map(o.Case, func(v reduce.Named) string { return v.Name + " = " + s.G.Format(v.Term) }), ", ")
	}
	return "to show " + text + ":"
}

func (s *solver) left(o reduce.Obligation) string {
	switch {
	case s.tooLarge != nil:
		return "no general proof was sought for " + o.Text + ": " + s.tooLarge.Error()
	case o.IsShow && s.beyondShannon:
		return o.Text + " does not follow from Shannon's inequalities, but neither do some true ones, such as Zhang and Yeung's"
	case o.IsShow:
		return "no general proof was found for " + o.Text
	}
	return "no general proof was found that " + o.Text + " is defined, which needs " + s.printer(o.Goal).text(o.Show)
}

func indented(lines []string) []string {
	return slicex.Map(lines, func(line string) string { return "  " + line })
}

// with adds the items that a list lacks, and leaves the list as it is.
func with[T comparable](list []T, items ...T) []T {
	list = slices.Clip(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
