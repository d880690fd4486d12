package search

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// shrinker simplifies the coordinates of a point while it keeps its status. A tightest
// point, which is not certified, instead keeps its margin in floats.
type shrinker struct {
	*searcher
	status  certify.Status
	margin  float64
	link    int // the kind of link that has the margin
	at      []expr.Node
	lengths map[expr.Node]float64
	// The limits on careful work and on float work.
	lastCareful, lastFloat int64
}

func (sr *searcher) shrink(coordinates []expr.Node, status certify.Status) []expr.Node {
	// A counterexample is what the user reads, so it gets more than a whole default search.
	const careful, floats = 1_000_000, 200_000_000
	s := &shrinker{searcher: sr, status: status, at: coordinates, lastCareful: sr.carefulWork + careful, lastFloat: sr.scorer.floats.Work + floats}
	return s.run()
}

const (
	// tidyMarginFactor and tidyMarginSlack give up only what a printed margin hardly shows.
	tidyMarginFactor = 1.0001
	// tidyMarginSlack serves a margin of 0.
	tidyMarginSlack = 1e-5
)

// tidy gives up a little of a point's tightness for short coordinates.
func (sr *searcher) tidy(coordinates []expr.Node, s score) []expr.Node {
	shrinker := sr.briefShrinker(coordinates, certify.Holds, s.key*tidyMarginFactor+tidyMarginSlack)
	shrinker.link = s.unmet
	return shrinker.run()
}

// shortened is a brief shrink, for a point that is not the verdict itself.
func (sr *searcher) shortened(coordinates []expr.Node, status certify.Status, margin float64) []expr.Node {
	return sr.briefShrinker(coordinates, status, margin).run()
}

func (sr *searcher) briefShrinker(coordinates []expr.Node, status certify.Status, margin float64) *shrinker {
	// At most a tenth of what a counterexample gets.
	const careful, floats = 100_000, 5_000_000
	return &shrinker{searcher: sr, status: status, margin: margin, at: coordinates, lastCareful: sr.carefulWork + careful, lastFloat: sr.scorer.floats.Work + floats}
}

func (s *shrinker) run() []expr.Node {
	// One coordinate's gain may free another, but seldom for long.
	const passes = 4
	s.lengths = map[expr.Node]float64{}
	for range passes {
		before := s.at
		s.roundAll()
		for i := range s.at {
			if s.hasRoom() {
				s.simplify(i)
			}
		}
		if slices.Equal(before, s.at) {
			break
		}
	}
	for _, block := range s.coords.simplices {
		s.normalise(block)
	}
	return s.at
}

// normalise prefers weights that are short and sum to 1, since it is their shares that are printed.
func (s *shrinker) normalise(block []int) {
	g, weights := s.coords.g, s.at[block[0]:block[0]+len(block)]
	total, largest, printed := g.Total(weights...), 0, 0.0
	if g.Op(total) != expr.OpRat || g.IsInt(total, 0) {
		return
	}
	for k, w := range weights {
		if printed += s.length(g.Div(w, total)); s.coords.float(w) > s.coords.float(weights[largest]) {
			largest = k
		}
	}
	for _, digits := range digitCounts {
		shares, length := make([]expr.Node, len(block)), 0.0
		for k, w := range weights {
			share, _ := g.RatValue(g.Div(w, total))
			shares[k] = g.Rat(roundDigits(share, digits, 0))
		}
		shares[largest] = g.Add(shares[largest], g.Sub(g.Int(1), g.Total(shares...)))
		for _, share := range shares {
			length += s.length(share)
		}
		if length >= printed || s.try(slices.Concat(s.at[:block[0]], shares, s.at[block[0]+len(block):])) {
			return
		}
	}
}

func (s *shrinker) hasRoom() bool {
	return s.carefulWork < s.lastCareful && s.scorer.floats.Work < s.lastFloat && s.ctx.Err() == nil
}

const (
	// faithfulRangeBits keeps a fraction inside float64's range.
	faithfulRangeBits = 900
	// faithfulDigitBits keeps its digits well within float64's.
	faithfulDigitBits = 40
)

// plausible reports whether floats allow that the coordinates have the status.
func (s *shrinker) plausible(coordinates []expr.Node) (possible, likely bool) {
	x, faithful := s.points[0], true
	for i, n := range coordinates {
		x[i] = s.coords.float(n)
		a := &s.coords.axes[i]
		if x[i] < a.from || x[i] > a.to || s.status == certify.Holds && !a.contains(x[i]) {
			return false, false
		}
		// Floats stand in well for a fraction of moderate size and few digits.
		r, rational := s.coords.g.RatValue(n)
		faithful = faithful && rational && r.Num().BitLen()+r.Denom().BitLen() < faithfulRangeBits && min(r.Num().BitLen(), r.Denom().BitLen()) < faithfulDigitBits
	}
	s.load(1, certify.Full.Work)
	r := s.scorer.read(0)
	s.carefulWork += int64(len(x))
	if s.status == certify.Holds {
		tight := (r.class == passed || r.class == tied) && !r.doubtful && !(score{s.link, s.margin}).beats(s.tells(0))
		return tight, tight
	} else if s.inFloats {
		fails := r.class == failed && !r.doubtful
		return fails, fails
	}
	return !faithful || r.doubtful || r.class != passed && r.class != excluded, faithful && r.class == failed && !r.doubtful
}

// try moves to the coordinates if they have the status.
func (s *shrinker) try(coordinates []expr.Node) bool {
	if !s.hasRoom() || slices.Equal(coordinates, s.at) {
		return false
	}
	if possible, _ := s.plausible(coordinates); !possible || !s.certain(coordinates) {
		return false
	}
	s.at = coordinates
	return true
}

func (s *shrinker) certain(coordinates []expr.Node) bool {
	return s.status == certify.Holds || s.inFloats || s.judge(coordinates, s.effort()).Status == s.status
}

// longCoordinate is the length, in characters, from which a point needs the full precision.
const longCoordinate = 300

func (s *shrinker) effort() certify.Effort {
	effort := certify.Full
	switch {
	case s.scorer.program.HasHeavyFold():
		effort.Precision = cheapPrecision // a simple point is often a tie
	case !slices.ContainsFunc(s.at, func(n expr.Node) bool { return s.length(n) > longCoordinate }):
		effort.Precision /= 4
	}
	return effort
}

// length is how hard a coordinate is to read.
func (s *shrinker) length(n expr.Node) float64 {
	r, ok := s.coords.g.RatValue(n)
	if !ok {
		return float64(len(s.coords.g.Format(n)))
	}
	if _, known := s.lengths[n]; !known {
		s.lengths[n] = float64(len(expr.FormatNumber(r))) + math.Log(float64(r.Num().BitLen()+r.Denom().BitLen()))/2
	}
	return s.lengths[n]
}

// roundAll cuts every coordinate to the same few digits, which keeps their ties.
func (s *shrinker) roundAll() {
	for _, digits := range digitCounts {
		rounded := slices.Clone(s.at)
		for i, n := range s.at {
			if r, ok := s.coords.g.RatValue(n); ok && !s.coords.axes[i].integer {
				if short := s.coords.g.Rat(roundDigits(r, digits, 0)); s.length(short) < s.length(n) {
					rounded[i] = short
				}
			}
		}
		if slices.Equal(rounded, s.at) || s.try(rounded) {
			return
		}
	}
}

// digitCounts grow by about a constant factor, so that a long number takes few tries.
var digitCounts = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20, 22, 25, 30, 36, 45, 60, 80, 120, 200, 400}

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
