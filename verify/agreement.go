package verify

import (
	"context"
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// No enclosure can decide an identity, and algebra knows few with an integral or a supremum. The most that can be
// had is a narrow enclosure of the difference that holds 0. A survivor may rest on those, and then says how narrow they
// were. That is no tolerance: a difference that the enclosures show decides the point, however small it is.

// tie is a point of a shape that neither floats nor enclosures could decide. The problem has no sampled steps.
type tie struct {
	shape     *shape
	problem   *problem.Problem
	pass      search.Estimate
	judgement certify.Judgement
}

// leastAgreedDigits is the least evidence that counts. One word of precision gives it for an integral or a supremum.
const leastAgreedDigits = 9

// closeLook goes as far as a verdict does with an integral, on a quarter of a second's work for each 256 bits.
var closeLook = certify.Effort{Precision: 1024, Work: 4 * certify.Brief.Work}

// countAgreements looks at the ties, if the points that were decided are too few. The least simple of those
// that are needed gets a close look, since the sides of a false identity may well be equal at 0 or 1.
func (c *checker) countAgreements(ctx context.Context, d *decisions, found *findings) {
	ties := slices.Clone(d.ties[:min(len(d.ties), 2*enoughDecided)])
	slices.Reverse(ties[:min(len(ties), enoughDecided)])
	for _, t := range ties {
		if d.suffice() || *found != (findings{}) {
			return
		}
		effort := certify.Effort{Precision: passPrecisions[0], Work: certify.Brief.Work}
		if d.agreed == nil {
			effort = closeLook
		}
		digits, differ := t.agreement(ctx, effort)
		if differ {
			if j := t.pass.Judge(ctx, t.problem, closeLook); j.Status == certify.Fails {
				c.noteAgainst(ctx, t.shape.problem, t.pass, j.Status, found)
			} else if j.Status == certify.Holds {
				d.decided++
			}
		} else if digits >= leastAgreedDigits {
			d.agreed = append(d.agreed, digits)
		}
	}
}

// agreement gives the fewest digits to which the sides of the undecided conclusions agree, if each may be an
// identity, and the others hold. differ says that enclosures have told two sides apart.
func (t tie) agreement(ctx context.Context, effort certify.Effort) (digits int, differ bool) {
	p, j := t.problem.Clone(), t.judgement
	for digits = math.MaxInt; j.Status == certify.Undecided; {
		step, g := &p.Steps[j.Step], p.Graph
		mayBeIdentity := g.Op(step.Cond) == expr.OpEqual || g.Op(step.Cond) == expr.OpLessEq && g.HasFold(step.Cond)
		if step.Kind != problem.Show || !mayBeIdentity {
			return 0, false
		}
		left, right := g.Arg(step.Cond, 0), g.Arg(step.Cond, 1)
		gap, least := g.Sub(left, right), g.Min(g.Abs(left), g.Abs(right))
		step.Cond = g.Bool(true)
		j = t.pass.Judge(ctx, p, effort)
		size := narrowest(j, least, func(x bigival.Interval) bool { return x.IsBounded() })
		difference := narrowest(j, gap, func(x bigival.Interval) bool { return x.IsPoint() || isApartFromZero(x) })
		if isApartFromZero(difference) {
			return 0, true
		}
		digits = min(digits, agreedDigits(difference, size))
	}
	if j.Status != certify.Holds {
		return 0, j.Status == certify.Fails
	}
	return digits, false
}

func isApartFromZero(x bigival.Interval) bool { return x.IsReal() && !x.Overlaps(bigival.Point(0)) }

// narrowest keeps what a lower precision showed, where a higher one runs out of work.
func narrowest(j certify.Judgement, n expr.Node, enough func(bigival.Interval) bool) bigival.Interval {
	best := bigival.Undefined()
	j.Enclose(n, func(x bigival.Interval) bool {
		if !best.IsReal() {
			best = x
		} else if x.IsReal() {
			best = bigival.Intersect(best, x)
		}
		return enough(best)
	})
	return best
}

// mostAgreedDigits is all that closeLook's bits hold.
const mostAgreedDigits = 300

// agreedDigits counts digits of the smaller side, or decimal places if that is 0.
func agreedDigits(difference, size bigival.Interval) int {
	if size.IsPoint() && size.Lo().Sign() == 0 {
		size = bigival.Point(1)
	}
	share := bigival.Abs(bigival.Div(difference, size, 64), 64)
	if !share.IsBounded() {
		return 0
	}
	value, _ := share.Hi().Float64()
	return int(min(-math.Log10(value), mostAgreedDigits))
}
