package interval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/number/realset"
)

// The operations here handle ordinary reals themselves, and leave the rest to realset, which gives
// the same answer more slowly.

func bothReal(x, y Interval) bool {
	return (x.s.Flags&y.s.Flags&realset.Real)|((x.s.Flags|y.s.Flags)&realset.Special) == realset.Real
}

// rounded moves two ends outward where their residues show that the true ends lie beyond them.
func rounded(lo, loResidue, hi, hiResidue float64, open realset.Flags) Interval {
	open |= realset.LoOpen.If(math.Abs(loResidue) > 0) | realset.HiOpen.If(math.Abs(hiResidue) > 0)
	return Interval{set{Lo: stepDown(lo, loResidue < 0), Hi: stepUp(hi, hiResidue > 0), Flags: realset.Real | open}}
}

// mirror negates a real x.
func mirror(x Interval) Interval {
	f := x.s.Flags
	return Interval{set{Lo: -x.s.Hi, Hi: -x.s.Lo, Flags: realset.Real | f&realset.LoOpen<<1 | f&realset.HiOpen>>1}}
}

// Neg returns -x.
func Neg(x Interval) Interval {
	if x.IsReal() {
		return mirror(x)
	}
	return Interval{sets.Neg(x.s)}
}

// Abs returns |x|.
func Abs(x Interval) Interval {
	if x.IsReal() && x.s.Lo >= 0 {
		return x
	}
	return Interval{sets.Abs(x.s)}
}

// Sign encloses the sign of x.
func Sign(x Interval) Interval { return Interval{sets.Sign(x.s)} }

// Floor encloses the greatest integer that is at most x.
func Floor(x Interval) Interval { return Interval{sets.Floor(x.s)} }

// Min encloses the lesser of x and y.
func Min(x, y Interval) Interval { return Interval{sets.Min(x.s, y.s)} }

// Max encloses the greater of x and y.
func Max(x, y Interval) Interval { return Interval{sets.Max(x.s, y.s)} }

// Add encloses x + y.
func Add(x, y Interval) Interval {
	lo, loResidue := twoSum(x.s.Lo, y.s.Lo)
	hi, hiResidue := twoSum(x.s.Hi, y.s.Hi)
	if bothReal(x, y) && math.Abs(loResidue+hiResidue) < safeMax {
		return rounded(lo, loResidue, hi, hiResidue, x.s.Flags|y.s.Flags)
	}
	return Interval{sets.Add(x.s, y.s)}
}

// Sub encloses x - y.
func Sub(x, y Interval) Interval {
	if y.IsReal() {
		return Add(x, mirror(y))
	}
	return Interval{sets.Sub(x.s, y.s)}
}

// Mul encloses x * y.
func Mul(x, y Interval) Interval {
	if !bothReal(x, y) {
		return Interval{sets.Mul(x.s, y.s)}
	}
	if x.s.Lo < 0 && (y.s.Lo >= 0 || y.s.Hi <= 0) {
		x, y = y, x
	}
	if x.s.Lo < 0 && x.s.Hi <= 0 {
		x, y = mirror(x), mirror(y)
	}
	if x.s.Lo < 0 {
		return mulAcrossZero(x, y)
	}
	// Now x >= 0, and the sign of each end of y says which end of x it meets.
	forLo, forHi, open := x.s.Lo, x.s.Hi, x.s.Flags
	if y.s.Lo < 0 {
		forLo, open = x.s.Hi, open&^realset.LoOpen|x.s.Flags&realset.HiOpen>>1
	}
	if y.s.Hi <= 0 {
		forHi, open = x.s.Lo, open&^realset.HiOpen|x.s.Flags&realset.LoOpen<<1
	}
	lo, loResidue := twoProduct(forLo, y.s.Lo)
	hi, hiResidue := twoProduct(forHi, y.s.Hi)
	open |= y.s.Flags
	if isSafe(lo) && isSafe(hi) {
		return rounded(lo, loResidue, hi, hiResidue, open)
	}
	// Derivatives are often 0, so an end at 0 is worth a path of its own.
	xZero, yZero := x.s.Lo == 0 && !x.LoOpen(), y.s.Lo == 0 && !y.LoOpen()
	switch {
	case xZero && x.s.Hi == 0 || yZero && y.s.Hi == 0:
		return Interval{realset.Exactly(0.0)}
	case y.s.Lo >= 0 && (xZero || yZero) && isSafe(hi):
		return rounded(0, 0, hi, hiResidue, open&^realset.LoOpen)
	}
	return Interval{sets.Mul(x.s, y.s)}
}

// mulAcrossZero multiplies two sets of reals that both have 0 strictly inside.
func mulAcrossZero(x, y Interval) Interval {
	left := Mul(Interval{set{Hi: -x.s.Lo, Flags: mirror(x).s.Flags &^ realset.LoOpen}}, mirror(y))
	right := Mul(Interval{set{Hi: x.s.Hi, Flags: x.s.Flags &^ realset.LoOpen}}, y)
	return Hull(left, right)
}

// Div encloses x / y.
func Div(x, y Interval) Interval {
	if bothReal(x, y) && y.s.Hi < 0 {
		x, y = mirror(x), mirror(y)
	}
	if bothReal(x, y) && y.s.Lo > 0 && isSafe(x.s.Lo) && isSafe(x.s.Hi) {
		forLo, forHi, open := y.s.Lo, y.s.Lo, y.s.Flags&realset.LoOpen
		open |= open << 1
		if x.s.Lo > 0 {
			forLo, open = y.s.Hi, open&^realset.LoOpen|y.s.Flags&realset.HiOpen>>1
		}
		if x.s.Hi < 0 {
			forHi, open = y.s.Hi, open&^realset.HiOpen|y.s.Flags&realset.HiOpen
		}
		if lo, hi := x.s.Lo/forLo, x.s.Hi/forHi; isSafe(lo) && isSafe(hi) {
			return rounded(lo, math.FMA(-lo, forLo, x.s.Lo), hi, math.FMA(-hi, forHi, x.s.Hi), open|x.s.Flags)
		}
	}
	return Interval{sets.Div(x.s, y.s)}
}
