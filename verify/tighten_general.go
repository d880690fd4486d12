package verify

import (
	"context"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// bracket closes in on the sharpest value of a const that has a general proof.
type bracket struct {
	*tightener
	constant *wire.Constant
	// proved is nil until a value is. unproved is on the stronger side of it.
	proved, unproved *big.Rat
}

const (
	// mostHalvings bounds the rounds, each of which cuts the bracket by a third or more. Eight bring it from 1 to 1%.
	mostHalvings = 16
	// closeShare is the share of a proved value by which a stronger one must fail, for the first to count as the sharpest.
	closeShare = 10_000
)

// sharpenInGeneral tries the simplest fractions first, since a sharp constant is mostly one of them.
func (t *tightener) sharpenInGeneral(ctx context.Context, constant *wire.Constant, stated *big.Rat, statedIsProved bool) error {
	if t.best == nil || t.best.Limit == nil {
		return nil
	}
	b, weaker := &bracket{tightener: t, constant: constant, unproved: t.best.Value}, int64(t.best.Weaker)
	moved := func(x *big.Rat, share *big.Rat) *big.Rat {
		size := new(big.Rat).Abs(x)
		if x.Sign() == 0 {
			size.SetInt64(1)
		}
		return size.Add(x, size.Mul(size, share))
	}
	ladder := []*big.Rat{simplestBetween(b.unproved, moved(t.best.Limit, big.NewRat(weaker, closeShare)))}
	err := b.tryExact(ctx, ladder[0], moved(t.best.Limit, big.NewRat(weaker, exactShare)))
	if err != nil || b.proved != nil {
		return err
	} else if t.few {
		return b.try(ctx, ladder[0])
	}
	if statedIsProved {
		ladder = append(ladder, stated)
	} else {
		ladder = append(ladder, simplestBetween(moved(t.best.Limit, big.NewRat(weaker, 4)), moved(t.best.Limit, big.NewRat(weaker, 2))))
	}
	for _, value := range ladder {
		if b.proved == nil {
			if err := b.try(ctx, value); err != nil {
				return err
			}
		}
	}
	for round := 0; round < mostHalvings && b.proved != nil && !isWithin(b.proved, b.unproved, big.NewRat(2, closeShare)); round++ {
		third := new(big.Rat).Sub(b.proved, b.unproved)
		third.Quo(third, big.NewRat(3, 1))
		next := []*big.Rat{simplestBetween(new(big.Rat).Add(b.unproved, third), new(big.Rat).Sub(b.proved, third))}
		next = append(next, simplestBetween(moved(b.proved, big.NewRat(-weaker, closeShare)), moved(b.proved, big.NewRat(-weaker, 2*closeShare))))
		for _, value := range []*big.Rat{next[1], simplestBetween(b.unproved, b.proved), next[0]} {
			if err := b.try(ctx, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// longDenominator is that from which the simplest fraction beside a value is likelier to be there by chance than to be the value.
const longDenominator = 64

// tryExact tries a closed form up to near, or else six digits, unless the simplest fraction looks like the constant itself.
func (b *bracket) tryExact(ctx context.Context, simplest, near *big.Rat) error {
	if simplest.Denom().Cmp(big.NewInt(longDenominator)) < 0 && simplest.Cmp(near) != b.best.Weaker || isShort(simplest) {
		return nil
	}
	text, ok := closedForm(b.claim.Resolved(), b.unproved, near)
	if !ok && simplest.Cmp(near) != b.best.Weaker {
		return nil
	} else if !ok {
		text = decimal(search.Beyond(b.best.Limit, 6, b.best.Weaker))
	}
	changed, err := b.claim.WithConst(text)
	if err != nil {
		return err
	}
	attempt, _, err := b.planWithSteps(ctx, changed)
	if value, readable := constantValue(text); err == nil && readable && attempt.proved {
		b.proved, b.constant.Proved, b.constant.Proofs = value, &text, attempt.proofs
	}
	return err
}

// try moves one end of the bracket to a value inside it. A counterexample there is kept.
func (b *bracket) try(ctx context.Context, value *big.Rat) error {
	if value.Cmp(b.unproved) != b.best.Weaker || b.proved != nil && b.proved.Cmp(value) != b.best.Weaker {
		return nil
	}
	text := expr.FormatRat(value)
	changed, err := b.claim.WithConst(text)
	if err != nil {
		return err
	}
	attempt, suspect, err := b.planWithSteps(ctx, changed)
	if err != nil || attempt.proved {
		if err == nil {
			b.proved, b.constant.Proved, b.constant.Proofs = value, &text, attempt.proofs
		}
		return err
	}
	if b.unproved = value; suspect == nil || value.Cmp(b.best.Limit) != b.best.Weaker {
		return nil
	}
	if e, err := establish(ctx, changed, suspect); err == nil && e.judgement.Status == certify.Fails {
		c := b.constant
		c.RuledOut, c.Witnessed, c.Point, c.Conditions, c.Detail = text, &text, e.write(), e.conditions, ""
	}
	return ctx.Err()
}

// planWithSteps is plan, unless the claim has steps to help it.
func (b *bracket) planWithSteps(ctx context.Context, changed *instance.Claim) (proofAttempt, wire.Point, error) {
	if len(changed.Resolved().Steps) == 0 {
		return b.plan(ctx, changed)
	}
	attempt, err := b.varied(changed).proveBySteps(ctx, &findings{})
	return attempt, nil, err
}

// simplestBetween is the fraction of least denominator strictly between two different numbers.
func simplestBetween(a, b *big.Rat) *big.Rat {
	switch {
	case a.Cmp(b) == 0:
		return a
	case a.Cmp(b) > 0:
		return simplestBetween(b, a)
	case a.Sign() < 0 && b.Sign() > 0:
		return new(big.Rat)
	case b.Sign() <= 0:
		simplest := simplestBetween(new(big.Rat).Neg(b), new(big.Rat).Neg(a))
		return simplest.Neg(simplest)
	}
	whole := new(big.Rat).SetInt(poly.Floor(a))
	if next := new(big.Rat).Add(whole, big.NewRat(1, 1)); next.Cmp(b) < 0 {
		return next
	}
	// Past the common whole part, the reciprocals lie the other way round.
	lo, hi := new(big.Rat).Sub(b, whole), new(big.Rat).Sub(a, whole)
	if lo.Inv(lo); hi.Sign() == 0 {
		hi.Add(lo, big.NewRat(2, 1))
	} else {
		hi.Inv(hi)
	}
	rest := simplestBetween(lo, hi)
	return whole.Add(whole, rest.Inv(rest))
}
