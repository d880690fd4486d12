package search

import (
	"math"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/check/certify"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
)

// shrinker simplifies the coordinates of a point while it keeps its status. A tightest
// point, which is not certified, instead keeps its margin in floats.
type shrinker struct {
	*searcher
	status certify.Status
	margin float64
	link   int // the kind of link that has the margin
	// mayDoubt lets a point that only floats judge meet its hypotheses within rounding.
	mayDoubt bool
	at       []expr.Node
	lengths  map[expr.Node]float64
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

// shortened is a brief shrink, for a failing point that is not the verdict itself.
func (sr *searcher) shortened(coordinates []expr.Node, mayDoubt bool) []expr.Node {
	shrinker := sr.briefShrinker(coordinates, certify.Fails, 0)
	shrinker.mayDoubt = mayDoubt
	return shrinker.run()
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
		if x[i] < a.from || x[i] > a.to || (s.status == certify.Holds || s.inFloats) && !a.contains(x[i]) {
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
		fails := r.class == failed && (!r.doubtful || s.mayDoubt)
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
	if s.status == certify.Holds || s.inFloats {
		return true
	}
	// A judgement does not count the work of putting a point into its formula, which is most of it for a long vector.
	s.carefulWork += int64(s.scorer.program.Size())
	return s.judge(coordinates, s.effort()).Status == s.status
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
