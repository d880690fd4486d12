package spectral

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// decomposition places every matrix A of a set near B = Q*diag(values)*Q', where Q is the orthogonal
// factor in the polar form of the proposed vectors V. Norms are those of Frobenius.
//
// By Weyl's inequality the ordered eigenvalues of A are within distance of those of B.
type decomposition struct {
	n               int
	w               uint
	values, vectors []bigival.Interval // exact points
	skew            bigival.Interval   // |V*V' - I|; at least |V - Q|, as |s - 1| <= |s^2 - 1| for s >= 0
	distance        bigival.Interval   // its upper end is at least |A - B|
}

func decompose(m matrix, w uint) decomposition {
	d := decomposition{n: m.n, w: w}
	d.values, d.vectors = propose(m, w)
	identity := matrix{m.n, filled(m.n*m.n, zero)}
	for i := range m.n {
		identity.entries[i*m.n+i] = one
	}
	d.skew = d.compose(identity.diagonal()).distance(identity)
	d.distance = bigival.Add(m.distance(d.compose(d.values)), d.skewError(d.values), boundPrec)
	return d
}

// compose encloses V*diag(values)*V'.
func (d decomposition) compose(values []bigival.Interval) matrix {
	scaled := make([]bigival.Interval, len(d.vectors))
	for k, v := range d.vectors {
		scaled[k] = bigival.Mul(v, values[k%d.n], d.w)
	}
	return newMatrix(d.n, func(i, j int) bigival.Interval {
		sum := zero
		for k := range d.n {
			sum = bigival.Add(sum, bigival.Mul(scaled[i*d.n+k], d.vectors[j*d.n+k], d.w), d.w)
		}
		return sum
	})
}

// skewError bounds |V*D*V' - Q*D*Q'| by skew*(2 + skew)*max|D|.
func (d decomposition) skewError(values []bigival.Interval) bigival.Interval {
	factor := bigival.Mul(d.skew, bigival.Add(d.skew, bigival.Point(2), boundPrec), boundPrec)
	return bigival.Mul(factor, bigival.Abs(hull(values), boundPrec), boundPrec)
}

func hull(values []bigival.Interval) bigival.Interval {
	z := bigival.Empty()
	for _, v := range values {
		z = bigival.Hull(z, v)
	}
	return z
}

// apply encloses f(A) as f(B), widened by a bound on f(A) - f(B).
func (d decomposition) apply(f Function, prec uint) []bigival.Interval {
	spectrum := bigival.Add(hull(d.values), plusOrMinus(d.distance), d.w)
	if f == Log && !bigival.Less(zero, spectrum).Holds() {
		negative := func(v bigival.Interval) bool {
			return bigival.LessEq(plusOrMinus(d.distance), bigival.Neg(v, d.w)).Holds()
		}
		if slices.ContainsFunc(d.values, negative) {
			return filled(d.n*d.n, bigival.Undefined())
		}
		return unknown(f, d.n)
	}
	values := make([]bigival.Interval, d.n)
	for i, v := range d.values {
		values[i] = f.scalar(v, d.w)
	}
	slack := plusOrMinus(bigival.Add(f.change(spectrum, d.distance), d.skewError(values), boundPrec))
	z := d.compose(values).entries
	for k, x := range z {
		z[k] = bigival.Add(x, slack, prec)
	}
	return z
}

// change bounds the entries of f(A) - f(B), given |A - B| and an interval that holds both spectra.
//
// A Lipschitz constant of f there is one for symmetric matrices too, in the Frobenius norm. At 0 the
// square root has none; but taking the positive part has the constant 1, and the roots of two
// semidefinite matrices differ in operator norm by at most the root of their difference. See Bhatia,
// "Matrix Analysis", Lemma VII.5.5 and Theorem X.1.1.
func (f Function) change(spectrum, distance bigival.Interval) bigival.Interval {
	const w = boundPrec
	switch {
	case f == Exp:
		return bigival.Mul(distance, bigival.Exp(spectrum, w), w)
	case f == Log:
		return bigival.Div(distance, spectrum, w)
	case bigival.LessEq(spectrum, zero).Holds():
		return zero
	case bigival.Less(distance, spectrum).Holds():
		return bigival.Div(distance, bigival.Mul(bigival.Point(2), bigival.Sqrt(spectrum, w), w), w)
	}
	return bigival.Sqrt(distance, w)
}

// maxSweeps is far more than Jacobi's method, which converges quadratically, ever needs.
const maxSweeps = 60

// propose runs Jacobi's method on the middle of m, in fixed point with w bits below its greatest
// entry. The vectors are columns. Nothing relies on their accuracy.
func propose(m matrix, w uint) (values, vectors []bigival.Interval) {
	n := m.n
	greatest := bigival.Abs(hull(m.entries), w).Hi()
	scale := int(w) - greatest.MantExp(nil)
	a, v := make([]big.Int, n*n), make([]big.Int, n*n)
	for k, x := range m.entries {
		if mid := x.Mid(); mid.MantExp(nil)+scale > 0 {
			mid.SetMantExp(mid, scale).Int(&a[k])
		}
		if k/n == k%n {
			v[k].SetBit(&v[k], int(w), 1)
		}
	}
	for sweep, settled := 0, false; sweep < maxSweeps && !settled; sweep++ {
		settled = true
		for p := range n {
			for q := p + 1; q < n; q++ {
				if a[p*n+q].BitLen() <= 6 {
					continue
				}
				settled = false
				r := newRotation(&a[p*n+p], &a[q*n+q], &a[p*n+q], w)
				for k := range n {
					r.turn(&a[k*n+p], &a[k*n+q])
					r.turn(&v[k*n+p], &v[k*n+q])
				}
				for k := range n {
					r.turn(&a[p*n+k], &a[q*n+k])
				}
			}
		}
	}
	// A number past the range of exponents comes back as an interval, and any point of it will do.
	point := func(fixed *big.Int, scale int) bigival.Interval {
		f := new(big.Float).SetInt(fixed)
		return bigival.Exact(bigival.Exact(f.SetMantExp(f, -scale)).Mid())
	}
	for k := range v {
		vectors = append(vectors, point(&v[k], int(w)))
		if k/n == k%n {
			values = append(values, point(&a[k], scale))
		}
	}
	return values, vectors
}

// rotation is a plane rotation in fixed point.
type rotation struct {
	w             uint
	cos, sin      big.Int
	first, second big.Int
	scratch       big.Int
}

// newRotation returns the lesser rotation that clears the entry pq.
func newRotation(pp, qq, pq *big.Int, w uint) *rotation {
	r := &rotation{w: w}
	hypot := func(x, y *big.Int) *big.Int {
		z := new(big.Int).Mul(x, x)
		return z.Sqrt(z.Add(z, r.scratch.Mul(y, y)))
	}
	// The shift keeps the cosine and sine accurate when all three entries are small.
	gap, rise := new(big.Int).Sub(qq, pp), new(big.Int).Lsh(pq, 1)
	shift := uint(max(0, int(w)+4-max(gap.BitLen(), rise.BitLen())))
	gap.Lsh(gap, shift)
	rise.Lsh(rise, shift)
	if gap.Sign() < 0 {
		gap.Neg(gap)
		rise.Neg(rise)
	}
	run := gap.Add(gap, hypot(gap, rise))
	length := hypot(run, rise)
	r.cos.Quo(run.Lsh(run, w), length)
	r.sin.Quo(rise.Lsh(rise, w), length)
	return r
}

func (r *rotation) turn(x, y *big.Int) {
	r.first.Sub(r.first.Mul(&r.cos, x), r.scratch.Mul(&r.sin, y))
	r.second.Add(r.second.Mul(&r.sin, x), r.scratch.Mul(&r.cos, y))
	x.Rsh(&r.first, r.w)
	y.Rsh(&r.second, r.w)
}
