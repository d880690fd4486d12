package multipliers

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/number/poly"
)

// Certificate is the identity  Weight * (the goal's gap) = sum of the Terms,  in the problem's own
// variables. Off its Faces, each term is at least 0, and the weight is positive or a term is Strict.
type Certificate struct {
	Weight poly.Frac
	Terms  []Term
	// Signs has each factor of the weight and the multipliers whose sign matters.
	Signs []Sign
	Faces []Face
	// Reverse is for a goal that is an equation, and shows that its gap is at most 0.
	Reverse *Certificate
}

// Term is a multiplier times the gaps of some hypotheses, and perhaps times a square.
// Where a hypothesis is an equation, the multiplier has any sign and may hold unknowns.
type Term struct {
	Multiplier poly.Frac
	// Hypotheses are indices. Only the last may hold an unknown.
	Hypotheses []int
	Square     *Square
	Strict     bool
}

// Scalar is the Gram of the square of a number.
const Scalar = -1

// Square is the squared norm of a combination of the leaves of a Gram, or, if that is Scalar,
// the square of the one polynomial.
type Square struct {
	Gram        int
	Combination []poly.Poly
}

// Sign says that a factor, or its negative, equals a Reason.
type Sign struct {
	Factor           poly.Poly
	Negative, Strict bool
	Reason           *Reason
}

// Face is a closed end of a range, where a certificate says nothing: the gap of the Hypothesis is 0.
type Face struct {
	Hypothesis int
	// Certificate is for the problem with that hypothesis as an equation, and those of the earlier
	// faces strict. It is nil if none was found, and then the caller must treat the face.
	Certificate *Certificate
}

// All yields the certificate, and those that it holds.
func (c *Certificate) All(yield func(*Certificate) bool) { c.all(yield) }

func (c *Certificate) all(yield func(*Certificate) bool) bool {
	return c == nil || yield(c) && c.Reverse.all(yield) && !slices.ContainsFunc(c.Faces, func(f Face) bool { return !f.Certificate.all(yield) })
}

// IsComplete reports whether every face has its certificate.
func (c *Certificate) IsComplete() bool {
	return c.all(func(c *Certificate) bool {
		return !slices.ContainsFunc(c.Faces, func(f Face) bool { return f.Certificate == nil })
	})
}

// Gap is the square in terms of the variables of the problem.
func (s *Square) Gap(r *poly.Ring, grams []Gram) poly.Poly {
	if s.Gram == Scalar {
		return r.Pow(s.Combination[0], 2)
	}
	var terms []poly.Term
	for i, a := range s.Combination {
		for j, b := range s.Combination {
			terms = append(terms, r.Mul(r.Mul(a, b), poly.Var(grams[s.Gram][i][j]))...)
		}
	}
	return r.Collect(terms)
}

// length is about the number of characters of a polynomial.
func length(p poly.Poly) (n int) {
	for _, t := range p {
		n += 2 + 2*len(t.Mono) + (t.Coef.Num().BitLen()+t.Coef.Denom().BitLen())/3
	}
	return n
}

func fracLength(f poly.Frac) int {
	n := length(poly.Poly{f.Term})
	for _, factor := range f.Factors {
		n += length(factor.Poly)
	}
	return n
}

// The lengths that a term and a face count for, beyond their formulas, and that of a proof which
// nobody would ask to have shorter.
const termLength, faceLength, briefLength = 30, 400, 150

func (c *Certificate) length() int {
	n := fracLength(c.Weight) + faceLength*len(c.Faces)
	for _, t := range c.Terms {
		if n += termLength + fracLength(t.Multiplier); t.Square != nil {
			n += length(slices.Concat(t.Square.Combination...))
		}
	}
	return n
}

func (c *Certificate) isBrief() bool { return c.length() <= briefLength }

func shorter(a, b *Certificate) *Certificate {
	if a == nil || b != nil && b.length() < a.length() {
		return b
	}
	return a
}
