package report

import (
	"math/big"
	"regexp"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

// Sides writes two enclosures as numbers, with no more digits than it takes to tell them apart.
func Sides(lhs, rhs wire.Enclosure) (left, right string) {
	const leastDigits = 7
	if left, right = rounded(lhs, leastDigits), rounded(rhs, leastDigits); left != right || lhs == rhs {
		return left, right
	}
	for digits := leastDigits + 1; digits < min(max(len(lhs.Lo), len(rhs.Lo)), longestDecimal); digits += 1 + digits/100 {
		l, r := rounded(lhs, digits), rounded(rhs, digits)
		if strings.HasPrefix(l+r, "[") || strings.HasSuffix(l+r, "]") {
			continue
		}
		if l != r {
			return l, r
		}
	}
	return left, right
}

// rounded is an enclosure's value to so many digits, or its ends if they differ within those.
func rounded(e wire.Enclosure, digits int) string {
	lo, hi := roundDecimal(e.Lo, digits), roundDecimal(e.Hi, digits)
	if lo == hi {
		return lo
	}
	return "[" + lo + ", " + hi + "]"
}

const longestDecimal = 20_000

var decimal = regexp.MustCompile(`^(-?[0-9.]+)(?:e([-+]?[0-9]+))?$`)

// roundDecimal leaves a large exponent alone, since printing through it would take minutes.
func roundDecimal(text string, digits int) string {
	if len(text) > longestDecimal {
		return text
	}
	parts := decimal.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	mantissa, exponent := parts[1], parts[2]
	if len(exponent) <= 4 {
		mantissa, exponent = text, ""
	}
	x, _, err := big.ParseFloat(mantissa, 10, uint(64+4*len(text)), big.ToNearestEven)
	switch {
	case err != nil:
		return text
	case exponent != "":
		return x.Text('g', digits) + "e" + exponent
	}
	return x.Text('g', digits)
}
