package verify

import (
	"context"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// No enclosure can decide an identity, and algebra knows few with an integral or a supremum. The most that can be
// had is narrow enclosures of both sides that overlap. A survivor may rest on those, and then says so.

// tie is a point that neither floats nor enclosures could decide.
type tie struct {
	problem   *problem.Problem
	pass      search.Estimate
	judgement certify.Judgement
}

// countAgreements looks at the ties, if the points that were decided are too few.
func (d *decisions) countAgreements(ctx context.Context) {
	for _, t := range d.ties[:min(len(d.ties), 2*enoughDecided)] {
		if !d.suffice() && t.agrees(ctx) {
			d.agreed++
		}
	}
}

// agrees reports whether each conclusion holds at the point, or is an identity whose sides agree.
func (t tie) agrees(ctx context.Context) bool {
	p, j := t.problem.Clone(), t.judgement
	for j.Status == certify.Undecided {
		step, g := &p.Steps[j.Step], p.Graph
		mayBeIdentity := g.Op(step.Cond) == expr.OpEqual || g.Op(step.Cond) == expr.OpLessEq && g.HasFold(step.Cond)
		if step.Kind != problem.Show || !mayBeIdentity || !sidesAgree(j.Sides(j.Step)) {
			return false
		}
		step.Cond = g.Bool(true)
		j, _ = judgePass(ctx, p, t.pass)
	}
	return j.Status == certify.Holds
}

// agreedBits is nine digits, which one word of precision gives for an integral or a supremum.
const agreedBits = 30

// sidesAgree measures against 1 if a side is exactly 0.
func sidesAgree(sides []bigival.Interval) bool {
	if sides == nil || !sides[0].IsReal() || !sides[1].IsReal() {
		return false
	}
	both := bigival.Hull(sides[0], sides[1])
	for _, side := range sides {
		if side.IsPoint() && side.Lo().Sign() == 0 {
			return both.IsBounded() && bigival.Add(both, bigival.Point(1), 2*agreedBits).GoodBits() >= agreedBits
		}
	}
	return both.IsBounded() && both.GoodBits() >= agreedBits
}
