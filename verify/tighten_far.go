package verify

import (
	"context"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/propose/far"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

const (
	// farRounds allows for a first pattern that fails, and a better one. Each round costs about what a survivor does.
	farRounds = 3
	// farShare is the share of its value by which a pattern must move the const. A trend is not seen much more finely.
	farShare = 1000
)

// sharpenFar looks for a pattern that refutes a value just past the best so far, and sharpens it at the largest size within reach.
func (t *tightener) sharpenFar(ctx context.Context) error {
	listed := t.shapes
	for round := 0; round < farRounds && t.best != nil && t.best.Limit != nil && !t.best.Escapes; round++ {
		before, value := t.best, new(big.Rat).Abs(t.best.Limit)
		value.Mul(value, big.NewRat(int64(before.Weaker), farShare))
		value = search.Beyond(value.Add(value, before.Limit), 6, before.Weaker)
		changed, err := t.claim.WithConst(decimal(value))
		if err != nil {
			return err
		}
		other := t.sibling(changed, t.options)
		other.shapes = listed
		report, err := other.explore(ctx, far.Options{Trials: t.options.Trials, Onward: true}, &findings{})
		if err == nil && report.Lead != nil {
			err = t.followLead(ctx, report.Lead, value)
		}
		if err != nil || t.best == before {
			return err
		}
	}
	return nil
}

func (t *tightener) followLead(ctx context.Context, lead *far.Lead, value *big.Rat) error {
	for k, chosen := range lead.Shapes {
		p, err := t.claim.LowerOpen(chosen)
		if err == nil {
			before := t.best
			t.shapes = append(t.shapes, &shape{name: chosen.String(), chosen: chosen, problem: p})
			t.sharpeners, t.reached = append(t.sharpeners, search.NewSharpener(p, &lead.Pattern)), append(t.reached, nil)
			err = t.push(ctx, stageFar, []int{len(t.shapes) - 1}, value, t.budget().Divide(4), search.Quick)
			if t.best != before && k == 0 {
				t.stop = lead.Stop
			} else if t.best != before {
				t.stop = ""
			}
		}
		if isOurs(ctx, err) { // any other error is a limit, which only rules this size out
			return err
		}
	}
	return nil
}
