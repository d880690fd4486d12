package verify

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/general"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// tightener moves a refuted value of the const toward the claim's truth, as far as any point allows.
type tightener struct {
	*checker
	sharpeners []*search.Sharpener
	// reached is the furthest refutation of each shape, and best that of all.
	reached   []*search.Refutation
	best      *search.Refutation
	bestShape int
	pushes    uint64
	// stop names the sizes of the best point, if the search had to stop there.
	stop string
}

func (c *checker) tighten(ctx context.Context) (Result, error) {
	r, err := c.checkFully(ctx)
	if err != nil {
		return r, err
	}
	return c.withConstant(ctx, r)
}

// withConstant adds the bracket of the const to the result of checkFully.
func (c *checker) withConstant(ctx context.Context, r Result) (Result, error) {
	if stated, ok := lengthConst(c.claim); ok {
		return c.bracketLength(ctx, r, stated)
	}
	// A general proof at the value that a few small shapes rule out settles the matter, and saves lowering the large ones.
	if r.Verdict == Proved && c.isProved && !c.covered {
		if settled, err := c.bracket(ctx, r, true); err != nil || settled.Constant.Proved != nil {
			return settled, err
		}
	}
	return c.bracket(ctx, r, false)
}

// bracket adds the constant to a result. With few shapes it proves only a value next to the one that is ruled out.
func (c *checker) bracket(ctx context.Context, r Result, few bool) (_ Result, err error) {
	r.Constant = &wire.Constant{Name: c.info.Const.Name, Stated: c.info.Const.Text}
	t := &tightener{checker: c.sibling(c.claim, c.options)}
	t.steps, t.needsSteps, t.few = c.steps, c.needsSteps, few
	if err = t.lowerShapes(ctx, c.claim.LowerOpen); err != nil {
		if !isOurs(ctx, err) {
			r.Constant.Detail, err = "it cannot be varied: "+err.Error(), nil
		}
		return r, err
	}
	t.shapes = slices.DeleteFunc(t.shapes, (*shape).isEmpty)
	for _, s := range t.shapes {
		t.sharpeners, t.reached = append(t.sharpeners, search.NewSharpener(s.problem, nil)), append(t.reached, nil)
	}
	stated, ok := constantValue(r.Constant.Stated)
	if !ok {
		stated = big.NewRat(1, 1)
	}
	if err := t.findRefutedValue(ctx, stated); err != nil {
		return r, err
	}
	settled, err := t.sharpen(ctx)
	if err == nil && !few {
		err = t.sharpenFar(ctx)
	}
	if err == nil {
		err = t.record(ctx, r.Constant, settled)
	}
	if c.isBound() {
		return r, err
	}
	// If the stated value was beyond the prover, so are the stronger ones.
	if err == nil && t.covered && r.Verdict != Survived {
		err = t.proveNear(ctx, r.Constant)
	}
	if err == nil && r.Constant.Proved == nil && general.Applies(c.claim.Typed()) {
		ruledOut := r.Constant.RuledOut
		if err = t.sharpenInGeneral(ctx, r.Constant, stated, r.Verdict == Proved); err == nil && r.Constant.RuledOut != ruledOut {
			err = t.followPoint(ctx, r.Constant)
		}
	}
	if r.Constant.Proved == nil && r.Verdict == Proved && (!few || t.covered) {
		r.Constant.Proved, r.Constant.Proofs = &r.Constant.Stated, r.Certificate.Proofs
	}
	return r, err
}

// findRefutedValue tries values ever further from the stated one, on both sides, until one fails.
func (t *tightener) findRefutedValue(ctx context.Context, stated *big.Rat) error {
	ladder := []*big.Rat{stated}
	for _, factor := range []int64{2, 16, 1 << 10, 1 << 20} {
		if k := big.NewRat(factor, 1); stated.Sign() != 0 {
			ladder = append(ladder, new(big.Rat).Quo(stated, k), new(big.Rat).Mul(stated, k))
		}
	}
	for _, factor := range []int64{1, 1 << 10, 1 << 30} {
		far := new(big.Rat).Abs(stated)
		far.Mul(far.Add(far, big.NewRat(1, 1)), big.NewRat(factor, 1))
		ladder = append(ladder, new(big.Rat).Sub(stated, far), new(big.Rat).Add(stated, far))
	}
	for _, value := range ladder {
		if err := t.push(ctx, stageLadder, t.allShapes(), value, t.budget().Divide(8), search.Quick); err != nil || t.best != nil {
			return err
		}
	}
	return nil
}

func (t *tightener) allShapes() []int {
	all := make([]int, len(t.shapes))
	for i := range all {
		all[i] = i
	}
	return all
}

// further orders refutations by how far toward weaker they got. One with no limit is furthest.
func (t *tightener) further(a, b *search.Refutation) int {
	rank := func(r *search.Refutation) int {
		switch {
		case r == nil:
			return 0
		case r.Limit == nil:
			return 2
		}
		return 1
	}
	if rank(a) != 1 || rank(b) != 1 {
		return rank(a) - rank(b)
	}
	return cmp.Or(a.Value.Cmp(b.Value), a.Limit.Cmp(b.Limit)) * t.best.Weaker
}

func (t *tightener) push(ctx context.Context, s stage, shapes []int, value *big.Rat, budget search.Budget, depth search.Depth) error {
	weaker, found := 0, make([]*search.Refutation, len(shapes))
	if t.best != nil {
		weaker = t.best.Weaker
	}
	t.pushes++
	if err := t.cores.each(ctx, len(shapes), func(ctx context.Context, k int) (err error) {
		// A shape that is behind goes on from its own value, where it has a point to improve.
		i, from := shapes[k], value
		if t.reached[i] != nil {
			from = t.reached[i].Value
		}
		found[k], err = t.sharpeners[i].Push(ctx, t.stream(s, t.pushes, uint64(i)), budget.Divide(len(shapes)), depth, from, weaker)
		return t.placed(err)
	}); err != nil {
		return err
	}
	for k, r := range found {
		if r == nil || t.best != nil && r.Weaker != t.best.Weaker && r.Limit != nil {
			continue
		}
		if t.best == nil || t.further(r, t.best) > 0 {
			if !t.refutes(ctx, shapes[k], r.Value, r.Point) {
				continue
			}
			t.best, t.bestShape = r, shapes[k]
		}
		t.reached[shapes[k]] = r
	}
	return ctx.Err()
}

// refutes reports whether a point of a shape, which has the value as its last coordinate, is a counterexample.
func (t *tightener) refutes(ctx context.Context, shape int, value *big.Rat, point problem.Point) bool {
	p := t.shapes[shape].problem
	if !p.Rereads && !holdsRoot(point) {
		return certify.Judge(ctx, p, point).Status == certify.Fails
	}
	changed, err := t.claim.WithConst(expr.FormatRat(value))
	return err == nil && t.standing(ctx, changed, p, &point, certify.Fails) != nil
}

// sharpen repeats the push from the best value so far, and reports whether that came to rest.
func (t *tightener) sharpen(ctx context.Context) (settled bool, err error) {
	const mostRounds, calmRounds, focus = 24, 2, 3
	calm := 0
	for round := 0; round < mostRounds && calm < calmRounds && t.best != nil && t.best.Limit != nil && !t.best.Escapes; round++ {
		before, shapes := t.best.Limit, t.allShapes()
		budget, depth := t.budget().Divide(4), search.Deep
		if round < 2 && len(shapes) > focus {
			budget, depth = t.budget().Divide(2), search.Quick
		} else {
			slices.SortStableFunc(shapes, func(i, j int) int { return t.further(t.reached[j], t.reached[i]) })
			shapes = shapes[:min(len(shapes), focus)]
		}
		if err := t.push(ctx, stageSharpen, shapes, t.best.Value, budget, depth); err != nil || t.best.Limit == nil {
			return false, err
		}
		settled = isWithin(t.best.Limit, before, big.NewRat(1, 100_000)) && !t.best.Escapes
		if calm++; depth == search.Quick || !isWithin(t.best.Limit, before, big.NewRat(1, 10_000_000)) {
			calm = 0
		}
	}
	return settled, nil
}

// directions maps the sign of a change that weakens a claim to the way that strengthens it.
var directions = map[int]wire.Direction{1: wire.Smaller, -1: wire.Larger}

func (t *tightener) record(ctx context.Context, constant *wire.Constant, settled bool) error {
	switch {
	case t.best == nil:
		constant.Detail = "no value was found at which the claim fails"
		return nil
	case t.best.Limit == nil:
		constant.Detail = failsThroughout
	case t.stop != "":
		constant.Detail = "the value was still moving at " + t.stop + ", the largest size that was tried, so there may be no best value"
	case !settled:
		constant.Detail = "the search was still gaining when it stopped, so there may be no best value"
	}
	constant.Direction = directions[t.best.Weaker]
	constant.RuledOut = expr.FormatRat(t.best.Value)
	at := located{t.shapes[t.bestShape].problem, t.best.Shrunk(ctx)}
	if (at.problem.Rereads || holdsRoot(at.point)) && !t.refutes(ctx, t.bestShape, t.best.Value, at.point) {
		at.point = t.best.Point
	}
	constant.Point = at.write()
	changed, err := t.claim.WithConst(constant.RuledOut)
	if err != nil {
		return err
	}
	e, err := establish(ctx, changed, constant.Point)
	if constant.Conditions = e.conditions; err != nil {
		return err
	} else if e.judgement.Status != certify.Fails {
		return &fault.Error{Cause: t.info.ID + ": the point that bounds the constant did not read back as it was certified"}
	}
	if t.best.Limit != nil {
		constant.Witnessed = new(decimal(t.best.Limit))
		return t.followPoint(ctx, constant)
	}
	return nil
}

func decimal(r *big.Rat) string {
	if places, finite := r.FloatPrec(); finite && len(r.FloatString(places)) <= 16 {
		return r.FloatString(places)
	}
	return expr.FormatRat(r)
}

// proveNear tries values from just under 1% weaker than the witnessed one, inward, while proofs succeed.
func (t *tightener) proveNear(ctx context.Context, constant *wire.Constant) error {
	if constant.Witnessed == nil {
		return nil
	}
	limit, weaker := t.best.Limit, t.best.Weaker
	if limit.Sign() == 0 {
		limit = t.best.Value
	}
	slack := new(big.Rat).Mul(new(big.Rat).Abs(limit), big.NewRat(int64(weaker), 112))
	values := []*big.Rat{search.Beyond(slack.Add(slack, limit), 4, weaker), search.Beyond(limit, 4, weaker), search.Beyond(limit, 6, weaker)}
	if t.best.Limit.Sign() == 0 {
		values = []*big.Rat{t.best.Limit}
	}
	for k, value := range slices.CompactFunc(values, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 }) {
		changed, err := t.claim.WithConst(decimal(value))
		if err != nil {
			return err
		}
		r, err := t.varied(changed).check(ctx)
		switch {
		case isOurs(ctx, err):
			return err
		case r.Verdict == Proved:
			constant.Proved, constant.Proofs = new(decimal(value)), r.Certificate.Proofs
		case k > 0 || r.Verdict != Survived:
			// The loosest value can be harder than the exact one, so that alone is let pass.
			return nil
		}
	}
	return nil
}
