package multipliers

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// justify fills in the signs and the faces of a certificate, and reports whether it is valid.
func (s *session) justify(c *Certificate) bool {
	open := map[int]bool{}
	strict := func(h int) bool { return s.isStrict(h) || open[h] }
	for _, h := range s.scalars {
		open[h] = s.ends[h] && s.hypotheses[h].Relation == AtLeast
	}
	if !s.isValid(c, strict) {
		return false
	}
	for _, h := range s.scalars {
		if open[h] {
			if open[h] = false; !s.isValid(c, strict) {
				open[h], c.Faces = true, append(c.Faces, Face{Hypothesis: h})
			}
		}
	}
	s.isValid(c, strict)
	note := func(f poly.Frac, anySign, mustBeStrict bool) {
		for _, factor := range Factors(f) {
			if factor.Power > 0 && (anySign || factor.Power%2 == 0 && !mustBeStrict) ||
				slices.ContainsFunc(c.Signs, func(known Sign) bool { return known.Factor.Cmp(factor.Poly) == 0 }) {
				continue
			}
			known := s.signOfFactor(factor.Poly)
			c.Signs = append(c.Signs, Sign{factor.Poly, known.sign < 0, known.reason.strength(strict) == positive, known.reason})
		}
	}
	note(c.Weight, false, s.strengthOf(c.Weight, strict) == positive)
	for _, t := range c.Terms {
		note(t.Multiplier, s.hasEquation(t), t.Strict)
	}
	return true
}

func (s *session) hasEquation(t Term) bool {
	return slices.ContainsFunc(t.Hypotheses, func(h int) bool { return s.hypotheses[h].Relation == Equal })
}

func (s *session) strengthOf(f poly.Frac, strict func(int) bool) strength {
	if f.IsZero() {
		return notNegative
	}
	if known := s.signOfProduct(f); known.sign > 0 {
		return known.reason.strength(strict)
	}
	return unknownSign
}

// isValid also marks a term as Strict, if one is needed.
func (s *session) isValid(c *Certificate, strict func(int) bool) bool {
	weight := s.strengthOf(c.Weight, strict)
	enough := weight == positive && s.goal.relation != Above
	for i, t := range c.Terms {
		s.poll()
		c.Terms[i].Strict = false
		if s.hasEquation(t) {
			if s.signOfProduct(t.Multiplier.Denominator()).reason.strength(strict) < positive {
				return false
			}
			continue
		}
		switch s.strengthOf(t.Multiplier, strict) {
		case unknownSign:
			return false
		case positive:
			if !enough && t.Square == nil && !slices.ContainsFunc(t.Hypotheses, func(h int) bool { return !strict(h) }) {
				enough, c.Terms[i].Strict = true, true
			}
		}
	}
	return enough && weight > unknownSign
}
