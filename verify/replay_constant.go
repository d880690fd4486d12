package verify

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/check/cover"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// constantValue is a constant expression to about 15 digits.
func constantValue(text string) (*big.Rat, bool) {
	g, nodes, dims, err := instance.Expression(text)
	if err != nil || len(dims) > 0 || g.Op(nodes[0]).IsCondition() {
		return nil, false
	}
	if r, ok := g.RatValue(nodes[0]); ok {
		return r, true
	}
	return new(big.Rat).SetString(fmt.Sprintf("%.15g", floateval.Values(machine.Compile(g, nodes[0])).Value(0)[0]))
}

func replayConstant(ctx context.Context, claim *instance.Claim, c wire.Constant) error {
	if stated := claim.Info().Const; stated == nil || stated.Name != c.Name || !resolve.SameText(stated.Text, c.Stated) {
		return fmt.Errorf("%s = %s is not the const of the claim", c.Name, c.Stated)
	}
	if c.Witnessed != nil {
		witnessed, readable := constantValue(*c.Witnessed)
		ruledOut, alsoReadable := constantValue(c.RuledOut)
		if !readable || !alsoReadable || !isWithin(witnessed, ruledOut, big.NewRat(1, 100_000_000)) && !areNextLengths(claim, witnessed, ruledOut) {
			return errors.New("the witnessed constant is not the one that its point rules out")
		}
	}
	if !pointsTheRightWay(c) {
		return errors.New("the direction is not that from the values that stand to the one ruled out")
	}
	if c.RuledOut != "" {
		changed, err := claim.WithConst(c.RuledOut)
		if err == nil {
			err = replayCounterexample(ctx, changed, c.Point, nil, "", nil, nil, c.Conditions...)
		}
		if err != nil {
			return fmt.Errorf("with %s = %s: %w", c.Name, c.RuledOut, err)
		}
	}
	if c.Proved != nil {
		if err := replayProvedValue(ctx, claim, c); err != nil {
			return fmt.Errorf("with %s = %s: %w", c.Name, *c.Proved, err)
		}
	}
	return nil
}

// areNextLengths reports whether the claim's const is a length, of which no value lies between a and b.
func areNextLengths(claim *instance.Claim, a, b *big.Rat) bool {
	_, isLength := lengthConst(claim)
	return isLength && a.IsInt() && b.IsInt() && new(big.Int).Sub(a.Num(), b.Num()).CmpAbs(big.NewInt(1)) == 0
}

// pointsTheRightWay reports whether a constant's direction leads from its proved and its witnessed value to the one ruled out.
func pointsTheRightWay(c wire.Constant) bool {
	ruledOut, readable := constantValue(c.RuledOut)
	if !readable {
		return c.RuledOut == "" && c.Direction == ""
	}
	for _, stands := range []*string{c.Proved, c.Witnessed} {
		if stands == nil {
			continue
		}
		if value, readable := constantValue(*stands); readable && value.Cmp(ruledOut) != 0 && c.Direction != directions[value.Cmp(ruledOut)] {
			return false
		}
	}
	return c.Direction == wire.Smaller || c.Direction == wire.Larger || c.Direction == "" && c.Witnessed == nil
}

func replayProvedValue(ctx context.Context, claim *instance.Claim, c wire.Constant) error {
	// The stated value may use the claim's own names, which WithConst cannot read.
	if *c.Proved == c.Stated {
		return cover.Check(ctx, claim, c.Proofs, ruleOutEdgeCase)
	}
	changed, err := claim.WithConst(*c.Proved)
	if err != nil {
		return err
	}
	return cover.Check(ctx, changed, c.Proofs, ruleOutEdgeCase)
}

// isWithin reports whether two values differ by at most a share of the first, or of 1 if that is 0.
func isWithin(a, b, share *big.Rat) bool {
	allowed := new(big.Rat).Abs(a)
	if a.Sign() == 0 {
		allowed.SetInt64(1)
	}
	difference := new(big.Rat).Sub(a, b)
	return difference.Abs(difference).Cmp(allowed.Mul(allowed, share)) <= 0
}
