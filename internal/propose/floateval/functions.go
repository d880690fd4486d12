package floateval

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// These float64 functions follow the language's rules, with NaN for undefined,
// and step around the places where the libraries are wrong, slow or panic.

func floatSign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

func floatSoftplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

func floatXLogY(x, y float64) float64 {
	if x == 0 {
		return 0
	}
	return x * floatLog(y)
}

func floatPow(x, y float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y) || x == 0 && y < 0:
		return math.NaN()
	case x > 0 && x < 0x1p-1022:
		return math.Exp(y * floatLog(x))
	}
	return math.Pow(x, y)
}

// floatPowInt proposes a value of x^k.
func floatPowInt(x float64, k int) float64 {
	if k < 0 {
		return floatDiv(1, floatPowInt(x, -k))
	}
	if k == 0 && math.IsNaN(x) {
		return x
	}
	result := 1.0
	for ; k > 0; k /= 2 {
		if k%2 == 1 {
			result *= x
		}
		x *= x
	}
	return result
}

func isPole(x float64) bool { return x <= 0 && x == math.Floor(x) }

func floatGamma(x float64) float64 {
	if isPole(x) {
		return math.NaN()
	}
	return math.Gamma(x)
}

func floatLgamma(x float64) float64 {
	if isPole(x) {
		return math.NaN()
	}
	if x > 0 && x < 0x1p-1022 {
		return -floatLog(x)
	}
	y, _ := math.Lgamma(x)
	return y
}

// asymptoticFrom is where six terms of the asymptotic series reach float64's accuracy.
const asymptoticFrom = 16

// floatPolygamma proposes a value of the k-th derivative of digamma.
func floatPolygamma(x float64, k int) float64 {
	// The recurrence takes a step for each unit below 0.
	const mostShifts = 1000
	if isPole(x) || !(x > -mostShifts) {
		return math.NaN()
	}
	// The recurrence moves x up to where the asymptotic series is accurate.
	order, total := float64(k), 0.0
	for ; x < asymptoticFrom+order; x++ {
		total += floatPowInt(x, -k-1)
	}
	total += floatPowInt(x, -k-1) / 2
	rising, power := order+1, floatPowInt(x, -k-2)
	for j, scaledBernoulli := range [...]float64{1. / 12, -1. / 720, 1. / 30240, -1. / 1209600, 1. / 47900160, -691. / 1307674368000} {
		total += scaledBernoulli * rising * power
		rising *= (order + float64(2*j+2)) * (order + float64(2*j+3))
		power /= x * x
	}
	if k == 0 {
		return math.Log(x) - total
	}
	return float64(k%2*2-1) * math.Gamma(order+1) * (total + floatPowInt(x, -k)/order)
}

// newtonSteps is ample, as each step doubles the good digits.
const newtonSteps = 8

func floatLambertW(x float64) float64 {
	nearBranch := 2 * (math.E*x + 1)
	if x == 0 || math.IsInf(x, 1) {
		return x
	}
	if !(nearBranch > 0) {
		return math.NaN()
	}
	w := math.Log1p(x)
	if x < -0.25 {
		w = -1 + math.Sqrt(nearBranch) - nearBranch/3
	}
	// Newton's method on w + log(w/x) = 0, which does not overflow.
	for range newtonSteps {
		w *= (1 - math.Log(w/x)) / (1 + w)
	}
	return w
}

// longestProduct bounds the loop, which is more accurate than a difference of lgammas.
const longestProduct = 64

func floatChoose(n, k float64) float64 {
	if k < 0 || k > n {
		return 0
	}
	if k = min(k, n-k); k <= longestProduct && k == math.Floor(k) {
		result := 1.0
		for i := 1.0; i <= k; i++ {
			result = result * (n - k + i) / i
		}
		return result
	}
	return math.Exp(floatLgamma(n+1) - floatLgamma(k+1) - floatLgamma(n-k+1))
}

// gonum's incomplete gamma and beta functions are far off past this shape.
const largestFloatShape = 1e7

func floatGammaP(a, x float64) float64 {
	switch {
	case !(a > 0 && a < largestFloatShape && x >= 0):
		return math.NaN()
	case math.IsInf(x, 1):
		return 1
	}
	return mathext.GammaIncReg(a, x)
}

// floatBetaI proposes a value of the regularised incomplete beta function.
func floatBetaI(a, b, x float64) float64 {
	if !(a > 0 && b > 0 && a+b < largestFloatShape && x >= 0 && x <= 1) {
		return math.NaN()
	}
	return mathext.RegIncBeta(a, b, x)
}

func floatDiv(x, y float64) float64 {
	if y == 0 {
		return math.NaN()
	}
	return x / y
}

// floatLog is math.Log, which on amd64 is wrong for subnormal numbers, put right.
func floatLog(x float64) float64 {
	if x < 0x1p-1022 && x > 0 {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
