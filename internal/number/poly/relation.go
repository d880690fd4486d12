package poly

import "math/big"

// Relation says that a variable to the power Period equals Value, which has only
// earlier variables and no denominator.
type Relation struct {
	Period int
	Value  Frac
	// Lazy leaves the variable's power alone until it stands in a sum.
	Lazy bool
}

// Relate gives the variable v a relation.
func (r *Ring) Relate(v int, relation Relation) {
	if _, den := r.Expand(relation.Value); den.Cmp(one) != 0 {
		r.GiveUp()
	}
	for len(r.relations) <= v {
		r.relations = append(r.relations, Relation{})
	}
	r.relations[v] = relation
}

// periods is how many whole periods the exponent of p holds, and what is left.
func (r *Ring) periods(p Power) (int, Exponent) {
	if p.Var >= len(r.relations) {
		return 0, p.Exp
	}
	period := r.relations[p.Var].Period
	if period == 0 || p.Exp.Sign() >= 0 && p.Exp.Cmp(Whole(period)) < 0 {
		return 0, p.Exp
	}
	count := r.SmallInt(Floor(new(big.Rat).Quo(p.Exp.Rat(), big.NewRat(int64(period), 1))))
	return count, p.Exp.Add(Whole(-count * period))
}

func powerOf(v int, e Exponent) Monomial {
	if e.Sign() == 0 {
		return nil
	}
	return Monomial{{v, e}}
}

// Reduce rewrites p, which has no negative exponent, until each exponent is below its variable's period.
func (r *Ring) Reduce(p Poly) Poly {
	for len(r.relations) > 0 {
		v := -1
		for _, t := range p {
			for _, power := range t.Mono {
				if count, _ := r.periods(power); count > 0 {
					v = max(v, power.Var)
				}
			}
		}
		if v < 0 {
			break
		}
		value, _ := r.Expand(r.relations[v].Value)
		var sum Poly
		for _, s := range p.Slices(v) {
			count, rest := r.periods(Power{v, s.Exp})
			sum = r.Add(sum, r.Mul(r.Scale(s.Coef, Term{ratOne, powerOf(v, rest)}), r.Pow(value, count)))
		}
		p = sum
	}
	return p
}

// settle applies the relations to the monomial of f.
func (r *Ring) settle(f Frac) Frac {
	for _, p := range f.Mono {
		if count, rest := r.periods(p); count != 0 && !r.relations[p.Var].Lazy {
			f.Mono = f.Mono.Without(p.Var).Mul(powerOf(p.Var, rest))
			return r.Product(f, r.Power(r.relations[p.Var].Value, count))
		}
	}
	return f
}
