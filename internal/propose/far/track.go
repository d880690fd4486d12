package far

import (
	"math"
	"math/rand/v2"

	"github.com/lemmacheck/lemmacheck/internal/propose/pattern"
	"github.com/lemmacheck/lemmacheck/internal/propose/search"
)

// track is one pattern along one line.
type track struct {
	line     *line
	pattern  pattern.Pattern
	follower *search.Follower
	// seen has the last three sizes, which lie well apart.
	seen               []view
	byMargins, byMarks forecast
	// fell says that the least margin of some conclusion fell at the last size, and falling that it has kept falling fast.
	fell, falling bool
	// behind says that it is out of the race, and ended that it can go no further.
	behind, ended bool
}

func newTrack(l *line, p pattern.Pattern, rng *rand.Rand) *track {
	return &track{line: l, pattern: p, follower: search.NewFollower(p, rng), byMargins: noForecast, byMarks: noForecast}
}

type view struct {
	size           int
	margins, marks []float64
}

const (
	// tiedMargin is about what a short climb leaves of a margin that is truly 0.
	tiedMargin = 1e-6
	// leastDecay is the power of the size by which a margin must fall. One that settles above 0 soon falls more slowly.
	leastDecay = 0.05
	// leastChange is about the relative accuracy of a least margin.
	leastChange = 1e-4
	// leastStride is the least ratio of two sizes from which a trend is read.
	leastStride = 1.2
)

func (t *track) size() int {
	if len(t.seen) == 0 {
		return t.line.first - 1
	}
	return t.seen[len(t.seen)-1].size
}

// margin is the least at the last size that is no tie.
func (t *track) margin() float64 {
	least := math.Inf(1)
	for _, m := range t.seen[len(t.seen)-1].margins {
		if m > tiedMargin {
			least = min(least, m)
		}
	}
	return least
}

func (t *track) isClosing() bool { return t.fell || !math.IsInf(t.crossing(), 1) }

// note reads the trends, after a size at which the claim held.
func (t *track) note(size int, s search.Sighting) {
	if len(t.seen) == 3 && float64(size) < leastStride*float64(t.size()) {
		t.seen = t.seen[:2]
	}
	if t.seen = append(t.seen, view{size, s.Margins, s.Marks}); len(t.seen) < 3 {
		return
	}
	t.seen = t.seen[len(t.seen)-3:]
	a, b, c := t.seen[0], t.seen[1], t.seen[2]
	sizes := [3]float64{float64(a.size), float64(b.size), float64(c.size)}
	var crossings []float64
	t.fell, t.falling = false, false
	for k := range min(len(a.margins), len(b.margins), len(c.margins)) {
		m := [3]float64{a.margins[k], b.margins[k], c.margins[k]}
		if !(m[2] > tiedMargin) {
			crossings = append(crossings, math.Inf(1))
			continue
		}
		falls := func(i int) bool { return m[i+1] < m[i]*math.Pow(sizes[i]/sizes[i+1], leastDecay) }
		t.fell, t.falling = t.fell || m[2] < m[1]*(1-leastChange), t.falling || falls(0) && falls(1)
		// A wrong rate makes the sides' ratio a power of the size. Its logarithm shows that through the noise of a wide margin.
		crossings = append(crossings, crossing(sizes, [3]float64{math.Log1p(m[0]), math.Log1p(m[1]), math.Log1p(m[2])}))
	}
	t.byMargins.update(crossings, sizes[2])
	crossings = nil
	for k := range min(len(a.marks), len(b.marks), len(c.marks)) {
		crossings = append(crossings, crossing(sizes, [3]float64{a.marks[k], b.marks[k], c.marks[k]}))
	}
	t.byMarks.update(crossings, sizes[2])
}

func (t *track) crossing() float64 { return min(t.byMargins.crossing, t.byMarks.crossing) }
func (t *track) steady() float64   { return min(t.byMargins.steady, t.byMarks.steady) }
func (t *track) missed() bool      { return t.byMargins.missed || t.byMarks.missed }

// told is the crossing to tell a reader. Where there was room for only three sizes, one that is near has to do.
func (t *track) told() float64 {
	if first := t.byMargins; first.isFirst && t.falling && first.crossing <= longestJump*float64(t.size()) {
		return first.crossing
	}
	return t.steady()
}

// aim is the crossing to go after. That of the least margins comes first if it is within reach, and counts after
// a miss if it is steady. One of many marks often seems to cross by chance, or where it would break a hypothesis.
func (t *track) aim(reach float64) (crossing float64, byMarks bool) {
	if crossing = t.byMargins.crossing; t.byMargins.missed {
		crossing = t.byMargins.steady
	}
	if crossing <= reach || t.byMarks.missed {
		return crossing, false
	}
	return t.byMarks.crossing, true
}

// longestJump is the factor to which a jump is limited, so that a false trend is seen through cheaply.
const longestJump = 8

// next is the size to try: a little past the crossing.
func (t *track) next(crossing float64) int {
	const past, shortest = 1.05, 1.5
	size := float64(t.size())
	return int(min(max(past*crossing+1, shortest*size), longestJump*size))
}
