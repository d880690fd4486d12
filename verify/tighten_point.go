package verify

import (
	"context"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// followWork lets a bisection with no help from floats take a few seconds.
const followWork = 10_000_000

// followPoint moves the witnessed value to where the printed point itself stops failing. The search may have stopped
// short of that, on the word of floats or for want of work, and shrinking changes the point.
func (t *tightener) followPoint(ctx context.Context, constant *wire.Constant) error {
	var work int64
	judge := func(value *big.Rat) (e example) {
		changed, err := t.claim.WithConst(expr.FormatRat(value))
		if err != nil || work > followWork || ctx.Err() != nil {
			return example{}
		}
		if e.problem, e.point, err = readWritten(changed, constant.Point); err == nil && len(e.problem.Owed) > 0 {
			e, err = establish(ctx, changed, constant.Point)
			work += conditionBudget / 16
		} else if err == nil {
			e.judgement = search.ProbeEffort.Judge(ctx, e.problem, e.point)
		}
		if work += e.judgement.Work; err != nil {
			return example{}
		}
		return e
	}
	probe := search.Probe(func(value *big.Rat) certify.Status { return judge(value).judgement.Status })
	witnessed, _ := constantValue(*constant.Witnessed)
	ruledOut, _ := constantValue(constant.RuledOut)
	if probe.StopsAt(witnessed, t.best.Weaker) {
		return nil
	}
	reach, ok := search.FindReach(probe, probe, ruledOut, t.best.Weaker)
	if ok && reach.Limit == nil {
		constant.Witnessed, constant.Detail = nil, failsThroughout
		return ctx.Err()
	}
	if !ok || reach.Unsure {
		constant.Detail = "enclosures could not tell where this point stops failing, so the truth may be weaker"
	}
	if work = 0; ok && reach.Limit.Cmp(witnessed) == reach.Weaker {
		if e := judge(reach.Value); e.judgement.Status == certify.Fails {
			t.best.Reach = reach
			constant.RuledOut, constant.Witnessed, constant.Conditions = expr.FormatRat(reach.Value), new(decimal(reach.Limit)), e.conditions
		}
	}
	return ctx.Err()
}

const failsThroughout = "one point fails for every value that was tried"
