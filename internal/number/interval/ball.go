package interval

import (
	"math"
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// ball is a real within err of hi + lo, where |lo| <= u*|hi| and u = 2^-53. The kernels compute in
// balls, so that a whole formula loses about one unit in the last place of a float64. An overflow
// leaves a field infinite or NaN, which no later operation clears.
type ball struct{ hi, lo, err float64 }

func exact(v float64) ball { return ball{hi: v} }

// pad covers the roundings of a short sum of error terms, and any underflow in the operation.
func pad(err float64) float64 { return err*(1+0x1p-48) + 0x1p-1000 }

// newBall returns the reals within err of a + b.
func newBall(a, b, err float64) ball {
	hi, lo := twoSum(a, b)
	return ball{hi, lo, pad(err)}
}

// tablePrec is the precision of the constants that balls are made from.
const tablePrec = 128

// ballOf covers a bounded x.
func ballOf(x bigival.Interval) ball {
	hi, _ := x.Mid().Float64()
	x = bigival.Sub(x, bigival.Point(hi), tablePrec)
	lo, _ := x.Mid().Float64()
	return newBall(hi, lo, magnitude(bigival.Sub(x, bigival.Point(lo), tablePrec)))
}

// magnitude returns an upper bound on |x|.
func magnitude(x bigival.Interval) float64 { return FromBig(bigival.Abs(x, tablePrec)).Hi() }

func bigRatio(p, q int64) bigival.Interval { return bigival.Rat(big.NewRat(p, q), tablePrec) }

func (a ball) neg() ball { return ball{-a.hi, -a.lo, a.err} }

func (a ball) withSignOf(v float64) ball {
	if v < 0 {
		return a.neg()
	}
	return a
}

// times multiplies by a power of two.
func (a ball) times(power float64) ball { return ball{a.hi * power, a.lo * power, pad(a.err * power)} }

// widen adds to the error.
func (a ball) widen(err float64) ball { return ball{a.hi, a.lo, pad(a.err + err)} }

// size returns an upper bound on |a|.
func (a ball) size() float64 { return pad(math.Abs(a.hi) + a.err) }

// add rounds twice, among terms below 2u*(|a| + |b|).
func (a ball) add(b ball) ball {
	sum, residue := twoSum(a.hi, b.hi)
	return newBall(sum, a.lo+b.lo+residue, a.err+b.err+0x1p-100*(math.Abs(a.hi)+math.Abs(b.hi)))
}

func (a ball) sub(b ball) ball { return a.add(b.neg()) }

// mul rounds four times, among terms below 3u*|a*b|, and drops a.lo*b.lo.
func (a ball) mul(b ball) ball {
	product, residue := twoProduct(a.hi, b.hi)
	err := a.err*(math.Abs(b.hi)+b.err) + b.err*math.Abs(a.hi) + 0x1p-100*math.Abs(product)
	return newBall(product, a.hi*b.lo+a.lo*b.hi+residue, err)
}

// div uses a/b = q + r/b with r = a - q*b. If r and b are off by dr and db, r/b is off by at most
// (dr + db*|r/b|)/|b|, and the true |b| is above |b.hi|/2.
func (a ball) div(b ball) ball {
	if !(b.err < math.Abs(b.hi)/4) {
		return exact(math.NaN())
	}
	q := a.hi / b.hi
	r := a.sub(b.mul(exact(q)))
	next := r.hi / b.hi
	return newBall(q, next, 2*pad(r.err+math.Abs(next)*b.err)/math.Abs(b.hi)+0x1p-49*math.Abs(next))
}

// sqrt uses sqrt(a) = s + d - e with d = (a - s^2)/(2s) and 0 <= e <= 2*d^2/s, for a >= 0.
func (a ball) sqrt() ball {
	s := exact(math.Sqrt(a.hi))
	d := a.sub(s.mul(s)).div(s.times(2))
	return s.add(d).widen(2 * pad(d.size()*d.size()) / s.hi)
}

// isSharp reports whether a fixes its value to half a unit in the last place.
func (a ball) isSharp() bool {
	return a.err < 0x1p-54*math.Abs(a.hi) && isSafe(a.hi) && !math.IsNaN(a.lo)
}

// enclosure rounds a outward. It needs err < |hi|/4.
func (a ball) enclosure() set {
	// Adding the slack to lo rounds by less than u*(|lo| + slack), which the slack has to spare.
	slack := pad(a.err + 0x1p-100*math.Abs(a.hi))
	below, above := a.lo-slack, a.lo+slack
	lo, hi := a.hi+below, a.hi+above
	return set{
		Lo:    stepDown(lo, below < lo-a.hi),
		Hi:    stepUp(hi, above > hi-a.hi),
		Flags: realset.Real | realset.Open,
	}
}

// bigFunc is a function of bigival.
type bigFunc func(bigival.Interval, uint) bigival.Interval

func (f bigFunc) over(x Interval) Interval { return FromBig(f(x.Big(), bigPrec)) }

// orElse returns the enclosure of a, which is f(v). Where cancellation, overflow or underflow has
// blunted it, it asks bigival.
func (a ball) orElse(f bigFunc, v float64) set {
	if a.isSharp() {
		return a.enclosure()
	}
	return FromBig(f(bigival.Point(v), bigPrec)).s
}

// scaledBy returns the enclosure of a * 2^e, for a of moderate size.
func (a ball) scaledBy(e int) set {
	z := a.enclosure()
	if -800 < e && e < 800 {
		z.Lo, z.Hi = z.Lo*powerOfTwo(e), z.Hi*powerOfTwo(e)
		return z
	}
	z.Lo, _ = scale(z.Lo, e, false)
	z.Hi, _ = scale(z.Hi, e, true)
	return z
}

// powerOfTwo needs |e| < 1023.
func powerOfTwo(e int) float64 { return math.Float64frombits(uint64(1023+e) << 52) }

// isTiny reports whether 2*v^2 is below the gap between v and its neighbours.
func isTiny(v float64) bool { return math.Abs(v) < 0x1p-55 }

// nudged returns the reals between v and its neighbour on the side that has the sign of dir.
func nudged(v, dir float64) set {
	next := math.Nextafter(v, math.Copysign(math.Inf(1), dir))
	return set{Lo: min(v, next), Hi: max(v, next), Flags: realset.Real | realset.Open}
}

// series is a power series, cut off for arguments up to some radius.
type series struct {
	head    [4]ball
	tail    []float64
	tailErr float64
}

// newSeries takes the coefficients of a series whose remainder is at most its first omitted term.
// The last one given only bounds that remainder.
//
// The tail is summed in plain float64. With n terms, Horner's rule, the rounded coefficients and the
// argument's relative error of 2u together cost less than (4n + 4)*u of each term's greatest size.
func newSeries(coefficients []bigival.Interval, radius float64) *series {
	s := new(series)
	for i := range s.head {
		s.head[i] = ballOf(coefficients[i])
	}
	tail, last := coefficients[len(s.head):len(coefficients)-1], coefficients[len(coefficients)-1]
	power, slack := 1.0, float64(4*len(tail)+4)*0x1p-53
	for _, c := range tail {
		b := ballOf(c)
		s.tail = append(s.tail, b.hi)
		s.tailErr = pad(s.tailErr + power*(slack*b.size()+b.err))
		power = pad(power * radius)
	}
	s.tailErr = pad(s.tailErr + power*magnitude(last))
	return s
}

// at sums the series. It needs |z| within the radius.
func (s *series) at(z ball) ball {
	if z.err > 0x1p-53*math.Abs(z.hi) {
		return exact(math.NaN())
	}
	tail := 0.0
	for i := len(s.tail) - 1; i >= 0; i-- {
		tail = tail*z.hi + s.tail[i]
	}
	sum := ball{hi: tail, err: s.tailErr}
	for i := len(s.head) - 1; i >= 0; i-- {
		sum = sum.mul(z).add(s.head[i])
	}
	return sum
}

// alternatingSeries has the coefficients 1, -ratio(1), ratio(1)*ratio(2), ... and needs terms that
// fall within the radius.
func alternatingSeries(terms int, radius float64, ratio func(k int64) (p, q int64)) *series {
	coefficients := []bigival.Interval{bigival.Point(1)}
	for k := range int64(terms) {
		p, q := ratio(k + 1)
		coefficients = append(coefficients, bigival.Mul(coefficients[k], bigRatio(-p, q), tablePrec))
	}
	return newSeries(coefficients, radius)
}
