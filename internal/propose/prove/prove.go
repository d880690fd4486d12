// Package prove looks for proofs, and checks them. Its tactics only propose steps:
// package kernel decides whether a step is valid. See docs/proofs.md.
package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/kernel"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
)

// Format is the version of the certificates that we write.
const Format = 1

// Proof shows that, at every point of a problem's domain, each Bind and Assume that is
// reached is defined, and each Show that is reached is defined and holds.
type Proof struct {
	Format int             `json:"format"`
	Steps  []kernel.Record `json:"steps"`
}

// Options steers the search for a proof.
type Options struct {
	// Budget is the work allowed, in units of about one product of intervals.
	// With 0 it depends on the number of variables: see DefaultBudget.
	Budget int64
	// Tight lists points where the claim is nearly an equality, as values of the problem's Vars.
	Tight [][]float64
}

// Outcome is the result of a search.
type Outcome struct {
	// Proof is nil if the claim was not proved.
	Proof *Proof
	// Method names the kinds of rule that the proof uses.
	Method string
	// Left says which step and region were not proved.
	Left string
	// Suspects are a few points at which a claim that was not proved may be false or undefined.
	Suspects []problem.Point
	Work     int64
}

const (
	// maxBudget bounds a search, and checkBudget the replay of what that may find.
	maxBudget          = 100_000_000
	checkBudget        = 2 * maxBudget
	enumerationBudget  = 400_000_000
	fewVariablesBudget = 20_000_000
)

// DefaultBudget is the work allowed for a problem. Claims in many variables and long formulas
// get little, since a proof of one is either found quickly or not at all.
func DefaultBudget(p *problem.Problem) int64 {
	const long = 110
	var conds []expr.Node
	for _, step := range p.Steps {
		if step.Kind != problem.Bind {
			conds = append(conds, step.Cond)
		}
	}
	switch n, size := len(p.Vars), len(p.Graph.Reachable(conds...)); {
	case n <= 1, n <= 3 && size <= long:
		return fewVariablesBudget
	case n == 4 && size <= long/2:
		return 10_000_000
	case n <= 4:
		return 4_000_000
	case n <= 6:
		return 2_500_000
	}
	return 1_200_000
}

// Prove looks for a proof, and checks the one that it returns. It leaves p as it is.
func Prove(ctx context.Context, p *problem.Problem, o Options) Outcome {
	if o.Budget <= 0 {
		o.Budget = DefaultBudget(p)
	}
	own := p.Clone()
	k := kernel.New(ctx, own.Graph)
	var err error
	if stop := k.Within(enumerationBudget, func() { err = k.Enumerate(own) }); stop == nil && err == nil {
		// The enumeration is its own check.
		return Outcome{Proof: &Proof{Format, []kernel.Record{kernel.Enumeration}}, Method: "enumeration", Work: k.Work()}
	}
	if at := (*kernel.PointError)(nil); errors.As(err, &at) {
		return Outcome{Left: describePoint(p, at.Point), Suspects: []problem.Point{at.Point}, Work: k.Work()}
	}
	s := newSearcher(k, own, o.Tight)
	records, left := s.search(min(o.Budget, maxBudget))
	if left != "" {
		return Outcome{Left: left, Suspects: s.exactSuspects(), Work: k.Work()}
	}
	proof := &Proof{Format, records}
	if err := Check(ctx, p, proof); err != nil {
		return Outcome{Left: "the proof that was found did not pass its check: " + err.Error(), Work: k.Work()}
	}
	return Outcome{Proof: proof, Method: method(records), Work: k.Work()}
}

// Check replays a proof, with no search and bounded work. It leaves p as it is.
func Check(ctx context.Context, p *problem.Problem, proof *Proof) error {
	_, _, err := replay(ctx, p, proof)
	return err
}

func (proof *Proof) isEnumeration() bool {
	return slices.Equal(proof.Steps, []kernel.Record{kernel.Enumeration})
}

func replay(ctx context.Context, p *problem.Problem, proof *Proof) (k *kernel.Kernel, derivations []*kernel.Derivation, err error) {
	if proof == nil {
		return nil, nil, errors.New("there is no certificate")
	}
	if proof.Format != Format {
		return nil, nil, fmt.Errorf("the certificate has format %d, and this version reads format %d", proof.Format, Format)
	}
	p = p.Clone()
	k = kernel.New(ctx, p.Graph)
	budget, check := int64(checkBudget), func() { derivations, err = k.Replay(k.Goals(p), proof.Steps) }
	if proof.isEnumeration() {
		budget, check = enumerationBudget, func() { err = k.Enumerate(p) }
	}
	stop := k.Within(budget, check)
	return k, derivations, errors.Join(stop, err)
}
