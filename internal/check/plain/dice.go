package plain

import "math/rand/v2"

// dice draws small, short members of domains.
type dice struct {
	*rand.Rand
	// end is -1 to take the lowest member of each domain, 1 the highest, and 0 any.
	end int
}

// The draws from a range lie within so many steps of an end, and those from an interval on a grid of so many parts.
const nearEnd, gridParts = 6, 12

// index draws one of n items, and favours the two ends.
func (d *dice) index(n int) int {
	switch roll := d.IntN(8); {
	case d.end < 0, d.end == 0 && roll == 0:
		return 0
	case d.end > 0, roll == 1:
		return n - 1
	}
	return d.IntN(n)
}

func (d *dice) integer(lo, hi *num) *num {
	switch span, ok := sub(hi, lo).integer(); {
	case ok && span >= 0 && (span <= nearEnd || d.end > 0):
		return add(lo, whole(d.index(span+1)))
	case lo.isFinite():
		return add(lo, whole(d.index(nearEnd)))
	case hi.isFinite():
		return sub(hi, whole(d.index(nearEnd)))
	}
	return whole(d.index(2*nearEnd+1) - nearEnd)
}

func (d *dice) real(lo, hi *num, loOpen, hiOpen bool) *num {
	first, last := 0, gridParts
	if loOpen && lo.isFinite() {
		first++
	}
	if hiOpen && hi.isFinite() {
		last--
	}
	const reach = gridParts / 3
	switch {
	case lo.isInfinite() && hi.isInfinite():
		lo, hi = fraction(-reach, 2), fraction(reach, 2)
	case lo.isInfinite():
		lo = sub(hi, whole(reach))
	case hi.isInfinite():
		hi = add(lo, whole(reach))
	}
	k := first + d.index(last-first+1)
	if k == gridParts {
		return hi
	}
	return add(lo, mul(sub(hi, lo), fraction(k, gridParts)))
}
