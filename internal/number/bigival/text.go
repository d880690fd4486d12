package bigival

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Text returns decimal bounds on x with at most the given number of significant digits, rounded
// outward. An unbounded or infinite side is "inf" or "-inf". With no defined value both are String.
func (x Interval) Text(digits int) (lo, hi string) {
	digits = max(digits, 1)
	switch {
	case x.HasReal():
		return outward(x.s.Lo, digits, false), outward(x.s.Hi, digits, true)
	case x.CanBePosInf() && x.CanBeNegInf():
		return "-inf", "inf"
	case x.CanBePosInf():
		return "inf", "inf"
	case x.CanBeNegInf():
		return "-inf", "-inf"
	}
	return x.String(), x.String()
}

// Digits returns the value of x rounded to n significant digits, if all of x rounds alike.
// Trailing zeros are dropped only where the text is the exact value.
func (x Interval) Digits(n int) (string, bool) {
	n = max(n, 1)
	switch {
	case !x.HasReal() && !x.CanBeUndefined() && x.CanBePosInf() != x.CanBeNegInf():
		text, _ := x.Text(n)
		return text, true
	case !x.IsBounded():
		return "", false
	case x.IsPoint():
		if lo, hi := x.Text(n); lo == hi {
			return lo, true
		}
	}
	sign, size := x.s.Lo.Sign(), x.abs()
	if sign == 0 || sign != x.s.Hi.Sign() {
		return "", false
	}
	lo, hi := toDecimal(size.s.Lo, n, false, true), toDecimal(size.s.Hi, n, true, true)
	if lo != hi {
		return "", false
	}
	return lo.format(sign, n), true
}

func outward(v *number, digits int, up bool) string {
	switch {
	case v.Sign() == 0:
		return "0"
	case v.IsInf() && v.Sign() > 0:
		return "inf"
	case v.IsInf():
		return "-inf"
	}
	d := toDecimal(v.Abs(), digits, up == (v.Sign() > 0), false)
	d.digits = strings.TrimRight(d.digits, "0")
	return d.format(v.Sign(), max(digits, 6))
}

// decimal is a positive number d.ddd * 10^power.
type decimal struct {
	digits string
	power  int
}

// toDecimal rounds a positive v to n digits, up or down. With nearest it rounds to the nearest,
// halves up, and errs in the given direction only where v is too near a tie to tell.
func toDecimal(v *number, n int, up, nearest bool) decimal {
	w := max(v.MinPrec(), uint(n)*4) + 64
	// This starts at or below the true power, and rises until no digit is left over.
	power := int(math.Floor(float64(v.Exponent()-1)*(math.Ln2/math.Ln10) - 1e-3))
	for ; ; power++ {
		// The twos of 10^k are applied apart, which keeps the factor's exponent in range.
		k := n - 1 - power
		shifted, fives := exactly(v.Shift(k)), PowInt(integer(5), max(k, -k), w)
		scaled := Mul(shifted, fives, w)
		if k < 0 {
			scaled = Div(shifted, fives, w)
		}
		if nearest {
			scaled = Add(scaled, half, w)
		}
		bound := scaled.s.Lo
		if up {
			bound = scaled.s.Hi
		}
		whole := bound.Truncate(new(big.Int), 0)
		if up && !nearest && !bound.IsInt() {
			whole.Add(whole, intOne)
		}
		if digits := whole.String(); len(digits) <= n {
			return decimal{digits, power - (n - len(digits))}
		}
	}
}

// format writes d plainly if its power is from -5 to below limit, and with an exponent otherwise.
func (d decimal) format(sign, limit int) string {
	digits, point, suffix := d.digits, d.power+1, ""
	switch {
	case d.power < -5 || d.power >= limit:
		point, suffix = 1, "e"+strconv.Itoa(d.power)
	case d.power < 0:
		digits, point = strings.Repeat("0", -d.power)+digits, 1
	case point > len(digits):
		digits += strings.Repeat("0", point-len(digits))
	}
	text := strings.TrimSuffix(digits[:point]+"."+digits[point:], ".") + suffix
	if sign < 0 {
		return "-" + text
	}
	return text
}
