package combine

import (
	"errors"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/poly"
	"github.com/lemmacheck/lemmacheck/internal/propose/multipliers"
)

// hypothesis finds one of the problem's in the goal. The equation of a root has the sides 0 and 0.
func (d *deriver) hypothesis(i int) comparison {
	if h, ok := d.sides[i]; ok {
		return h
	}
	g := d.Graph
	h := comparison{g.Int(0), g.Int(0), ratOne}
	switch read := i < len(d.Conds); {
	case read && d.Conds[i] == expr.None:
	case read && g.Op(d.Conds[i]) == expr.OpTrue:
		d.k.Exactly(func(r *poly.Ring) { num, _ := r.Expand(d.Hypotheses[i].Gap); h.greater = d.Node(num) })
	case read && d.goal.Knows(d.Conds[i]):
		h.lesser, h.greater = g.Arg(d.Conds[i], 0), g.Arg(d.Conds[i], 1)
	default:
		h = d.find(func(*poly.Ring) poly.Frac { return d.Hypotheses[i].Gap }, d.Hypotheses[i].Relation == multipliers.Equal)
	}
	d.sides[i] = h
	return h
}

func (d *deriver) square(s *multipliers.Square) comparison {
	if s.Gram == multipliers.Scalar {
		return comparison{d.Graph.Int(0), d.Graph.Square(d.Node(s.Combination[0])), ratOne}
	}
	return d.find(func(r *poly.Ring) poly.Frac { return r.Frac(s.Gap(r, d.Grams)) }, false)
}

// find looks for a hypothesis of the goal whose gap is a constant multiple of another.
func (d *deriver) find(gap func(r *poly.Ring) poly.Frac, equation bool) comparison {
	if d.spelled == nil {
		d.spelled = map[string]comparison{}
		r := newReader(d.k, d.goal.Region, slices.Clip(d.Atoms))
		r.Goal, _ = r.condition(d.goal.Show)
		r.assumeAll(d.goal.Conds())
		for i, h := range r.Hypotheses {
			if cond := r.Conds[i]; cond != expr.None && d.Graph.Op(cond).IsComparison() {
				key, size := d.key(func(*poly.Ring) poly.Frac { return h.Gap }, h.Relation == multipliers.Equal)
				if _, taken := d.spelled[key]; !taken || h.Relation == multipliers.Above {
					d.spelled[key] = comparison{d.Graph.Arg(cond, 0), d.Graph.Arg(cond, 1), size}
				}
			}
		}
	}
	key, size := d.key(gap, equation)
	h, ok := d.spelled[key]
	if !ok {
		d.missing = errors.New("the goal lacks a hypothesis or a square that the certificate uses")
		return comparison{d.Graph.Int(0), d.Graph.Int(0), ratOne}
	}
	h.scale = new(big.Rat).Quo(size, h.scale)
	return h
}

// key is the same for the positive multiples of a gap, and for all of them in an equation.
// The gap is size times one that depends only on the key.
func (d *deriver) key(gap func(r *poly.Ring) poly.Frac, equation bool) (key string, size *big.Rat) {
	size = ratOne
	d.k.Exactly(func(r *poly.Ring) {
		num, den := r.Expand(gap(r))
		if len(num) == 0 {
			return
		}
		if size = new(big.Rat).Abs(num[0].Coef); equation {
			key, size = "=", num[0].Coef
		}
		key += string(den.AppendKey(append(r.Scale(num, poly.Term{Coef: new(big.Rat).Inv(size)}).AppendKey(nil), '|')))
	})
	return key, size
}
