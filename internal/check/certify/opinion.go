package certify

import (
	"fmt"
	"math/big"
	"sync"

	"github.com/ALTree/bigfloat"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

const (
	opinionPrecision = 128
	// guardBits cover bigfloat's losses, and the cancellation in the formulas below,
	// on arguments whose distance from 0 and 1 is above 2^-leastExponent.
	guardBits     = 512
	leastExponent = 128
	// bigfloat's Exp is wrong where float64's is subnormal.
	largestExpArgument = 700
)

// bigfloat's cache of pi is not safe for several goroutines.
var bigfloatLock sync.Mutex

// SecondOpinion evaluates the sides of the Judgement's step again with bigfloat,
// where it can, and returns a *fault.Error if a value is not in our enclosure.
func (j Judgement) SecondOpinion() error {
	if j.point == nil || len(j.problem.Steps[j.Step].Sides) != 2 {
		return nil
	}
	for _, side := range j.sideNodes(j.Step) {
		if err := j.decider.crossCheck(side); err != nil {
			return err
		}
	}
	return nil
}

func (d *decider) crossCheck(n expr.Node) error {
	theirs := opinionOf(d.g, n)
	if theirs == nil {
		return nil
	}
	return disagreement(d.g.Format(n), d.run(opinionPrecision, n).Value(0), theirs)
}

func disagreement(what string, ours bigival.Interval, theirs *big.Float) error {
	if !ours.IsBounded() {
		return nil
	}
	// Their value is rounded too, far more finely, so it may lie just outside an end.
	slack := new(big.Float).SetMantExp(new(big.Float).Abs(theirs), -opinionPrecision)
	slack.Add(slack, ours.Width())
	if ours.Overlaps(bigival.New(new(big.Float).Sub(theirs, slack), new(big.Float).Add(theirs, slack))) {
		return nil
	}
	return &fault.Error{Cause: fmt.Sprintf("%s: our enclosure is %v, but bigfloat gives %s", what, ours, theirs.Text('g', 30))}
}

// opinionOf is nil where bigfloat cannot express n, or is known to be unreliable.
func opinionOf(g *expr.Graph, root expr.Node) *big.Float {
	bigfloatLock.Lock()
	defer bigfloatLock.Unlock()
	const mostNodes, mostExponent = 4000, 1 << 16
	nodes, values := g.Reachable(root), map[expr.Node]*big.Float{}
	if len(nodes) > mostNodes {
		return nil
	}
	for _, n := range nodes {
		var args []*big.Float
		for _, a := range g.Args(n) {
			args = append(args, values[a])
		}
		value := applyOpinion(g, n, args)
		if value == nil || value.IsInf() || max(value.MantExp(nil), -value.MantExp(nil)) > mostExponent {
			return nil
		}
		values[n] = value
	}
	return values[root]
}

func wide() *big.Float { return new(big.Float).SetPrec(opinionPrecision + guardBits) }

func applyOpinion(g *expr.Graph, n expr.Node, x []*big.Float) *big.Float {
	switch op := g.Op(n); op {
	case expr.OpRat:
		r, _ := g.RatValue(n)
		return wide().SetRat(r)
	case expr.OpNeg:
		return wide().Neg(x[0])
	case expr.OpAbs:
		return wide().Abs(x[0])
	case expr.OpAdd:
		return wide().Add(x[0], x[1])
	case expr.OpSub:
		return wide().Sub(x[0], x[1])
	case expr.OpMul:
		return wide().Mul(x[0], x[1])
	case expr.OpDiv:
		if x[1].Sign() != 0 {
			return wide().Quo(x[0], x[1])
		}
	case expr.OpMin, expr.OpMax:
		if (x[0].Cmp(x[1]) < 0) == (op == expr.OpMin) {
			return x[0]
		}
		return x[1]
	case expr.OpSqrt:
		if x[0].Sign() >= 0 {
			return wide().Sqrt(x[0])
		}
	case expr.OpExp:
		return opinionExp(x[0])
	case expr.OpLog:
		return opinionLog(x[0])
	case expr.OpPow:
		return opinionExp(scaled(x[1], opinionLog(x[0])))
	case expr.OpPowInt:
		power := opinionExp(scaled(wide().SetInt64(int64(g.Aux(n))), opinionLog(wide().Abs(x[0]))))
		if power != nil && x[0].Sign() < 0 && g.Aux(n)%2 != 0 {
			power.Neg(power)
		}
		return power
	case expr.OpXLogX, expr.OpXLogY:
		return scaled(x[0], opinionLog(x[len(x)-1]))
	case expr.OpLog1p:
		return opinionLog(wide().Add(x[0], big.NewFloat(1)))
	case expr.OpExpm1, expr.OpSoftplus, expr.OpSinh, expr.OpCosh, expr.OpTanh:
		return throughExp(op, x[0])
	}
	return nil
}

func throughExp(op expr.Op, x *big.Float) *big.Float {
	up, one := opinionExp(x), big.NewFloat(1)
	if up == nil || x.MantExp(nil) < -leastExponent {
		return nil
	}
	down := wide().Quo(one, up)
	switch op {
	case expr.OpExpm1:
		return wide().Sub(up, one)
	case expr.OpSoftplus:
		return opinionLog(wide().Add(up, one))
	case expr.OpSinh:
		return scaled(big.NewFloat(0.5), wide().Sub(up, down))
	case expr.OpCosh:
		return scaled(big.NewFloat(0.5), wide().Add(up, down))
	}
	return wide().Quo(wide().Sub(up, down), wide().Add(up, down))
}

func scaled(factor, x *big.Float) *big.Float {
	if x == nil {
		return nil
	}
	return wide().Mul(factor, x)
}

func opinionExp(x *big.Float) *big.Float {
	if x == nil || wide().Abs(x).Cmp(big.NewFloat(largestExpArgument)) > 0 {
		return nil
	}
	return bigfloat.Exp(x)
}

func opinionLog(x *big.Float) *big.Float {
	distance := wide().Sub(x, big.NewFloat(1))
	if x.Sign() <= 0 || distance.Sign() == 0 || distance.MantExp(nil) < -leastExponent {
		return nil
	}
	return bigfloat.Log(x)
}
