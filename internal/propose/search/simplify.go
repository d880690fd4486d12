package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// The moves of a shrinker on one coordinate.

// closeDivisor makes coordinates within a percent move together.
const closeDivisor = 100

func (s *shrinker) simplify(i int) {
	g := s.coords.g
	if a := &s.coords.axes[i]; a.integer {
		s.lessen(i)
		return
	}
	for _, candidate := range s.simpler(i) {
		alone := slices.Clone(s.at)
		alone[i] = candidate
		if s.try(alone) {
			return
		}
		// Coordinates that lie close together may only be able to move as one.
		together, old := slices.Clone(alone), s.coords.float(s.at[i])
		gained := s.length(s.at[i]) - s.length(candidate)
		for k, n := range s.at {
			if k != i && !s.coords.axes[k].integer && g.Op(n) == expr.OpRat && math.Abs(s.coords.float(n)-old) <= math.Abs(old)/closeDivisor {
				together[k] = g.Add(n, g.Sub(candidate, s.at[i]))
				gained += s.length(n) - s.length(together[k])
			}
		}
		if gained > 0 && !slices.Equal(together, alone) && s.try(together) {
			return
		}
	}
}

// readableDenominator keeps a fraction easier to read than a decimal.
const readableDenominator = 30

// simpler lists values that are easier to read than coordinate i, easiest first.
func (s *shrinker) simpler(i int) []expr.Node {
	g, a, now := s.coords.g, &s.coords.axes[i], s.at[i]
	candidates := []expr.Node{g.Int(0), a.endAt(a.lo), a.endAt(a.hi)}
	for _, k := range []int64{1, 2, 3, 4, 5, 10} {
		candidates = append(candidates, g.Int(k), g.Int(-k), g.Frac(1, k), g.Frac(-1, k))
	}
	if r, ok := g.RatValue(now); ok && r.Sign() != 0 {
		for _, digits := range digitCounts {
			nearest := roundDigits(r, digits, 0)
			if nearest.Cmp(r) == 0 && digits > 1 {
				break
			}
			candidates = append(candidates, g.Rat(nearest), g.Rat(roundDigits(r, digits, -1)), g.Rat(roundDigits(r, digits, 1)))
		}
		x := s.coords.float(now)
		for _, within := range []float64{0.3, 0.1, 0.01, 1e-4} {
			if p, q, ok := nearFraction(x, readableDenominator, within); ok {
				candidates = append(candidates, g.Frac(p, q))
			}
		}
		// Milder powers of ten, from the nearest anchor.
		anchor := a.anchor(min(max(x, a.lo), a.hi))
		offset := new(big.Rat).Sub(r, shortRat(anchor))
		for exponent, step := decimalExponent(offset), 1; offset.Sign() != 0 && step <= max(exponent, -exponent)+1; step += 1 + step/8 {
			power := g.PowInt(g.Int(10), step*cmp.Compare(exponent, 0))
			candidates = append(candidates, g.Add(g.Rat(shortRat(anchor)), g.Mul(g.Int(int64(offset.Sign())), power)))
		}
	}
	seen := map[expr.Node]bool{expr.None: true}
	candidates = slices.DeleteFunc(candidates, func(n expr.Node) bool {
		repeated := seen[n]
		seen[n] = true
		return repeated || s.length(n) >= s.length(now)
	})
	slices.SortStableFunc(candidates, func(m, n expr.Node) int { return cmp.Compare(s.length(m), s.length(n)) })
	return candidates
}

// lessen bisects a whole coordinate toward the value nearest 0. Floats settle most of
// the steps, since a long sum is dear in high precision.
func (s *shrinker) lessen(i int) {
	g := s.coords.g
	r, ok := g.RatValue(s.at[i])
	if !ok {
		return
	}
	with := func(k *big.Int) []expr.Node {
		coordinates := slices.Clone(s.at)
		coordinates[i] = g.Rat(new(big.Rat).SetInt(k))
		return coordinates
	}
	fails := func(k *big.Int) bool {
		possible, likely := s.plausible(with(k))
		return likely && s.status == certify.Fails || possible && s.certain(with(k))
	}
	good, bad := big.NewInt(int64(s.coords.axes[i].anchor(0))), r.Num()
	if good.Cmp(bad) == 0 || s.try(with(good)) {
		return
	}
	for distance := new(big.Int); s.hasRoom() && distance.Sub(bad, good).CmpAbs(big.NewInt(1)) > 0; {
		// Far apart, the distance is halved in bits.
		step := new(big.Int).Quo(distance, big.NewInt(2))
		if bits := distance.BitLen(); bits > good.BitLen()+4 {
			step.Lsh(big.NewInt(int64(distance.Sign())), uint(bits+good.BitLen())/2-1)
		}
		if middle := step.Add(good, step); fails(middle) {
			bad = middle
		} else {
			good = middle
		}
	}
	s.lastCareful = max(s.lastCareful, s.carefulWork+1)
	s.lastFloat = max(s.lastFloat, s.scorer.floats.Work+1)
	s.try(with(bad))
}
