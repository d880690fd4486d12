package machine

import (
	"math/big"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// The body 1/sqrt(|x² - 2|) is singular at a point that it does not name. An enclosure of that point
// does not show that x² - 2 is exactly 0 there, so that fact is shown apart, and given to the growths.

// crossing is a register u of a fold's body that is smooth on a closed piece, with a slope of one sign, and may be 0 there.
type crossing struct {
	register int
	// jet holds the Taylor coefficients of u all over the piece.
	jet []bigBox
}

// mostCrossings is few, since the later ones are mostly multiples of the first.
const mostCrossings = 2

// registersOver gives the jets of the body's registers, on a piece that is shorter than 1/stretch.
func (bf *bigFold) registersOver(piece bigBox) func(register int) jet[bigBox] {
	jets := newJetEvaluator[bigBox](bf, bigKind(bf.prec), sharpOrder)
	jets.over(piece, piece, bigOne)
	return func(register int) jet[bigBox] { return jets.logs.plain(jets.body.values[register]) }
}

func (bf *bigFold) crossings(piece bigBox) (found []crossing) {
	body := bf.in.Fold.Body
	if widthBits(piece) > shortBits || body.HasHeavyFold() {
		return nil
	}
	jetOf := bf.registersOver(piece)
	for _, i := range body.Varying {
		if op := body.Code[i].Op; len(found) < mostCrossings && (op.IsUnary() || op.IsBinary()) {
			if u := jetOf(i); !u.noisy && len(u.c) > 1 && hasSign(u.c[1]) && u.c[0].IsBounded() && u.c[0].Overlaps(bigZero) {
				found = append(found, crossing{i, u.c})
			}
		}
	}
	return found
}

// newtonSteps is enough for a root to be far narrower than its panel: each step gains as many bits as the panel is short.
const newtonSteps = 4

// rootOf encloses the zero of a crossing, by Newton's method on intervals. If m is in the piece, any zero lies in
// m - u(m)/u'(piece), and if that lies inside the piece, then there is a zero.
func (bf *bigFold) rootOf(u crossing, piece bigBox) (root bigBox, ok bool) {
	k := bigKind(bf.prec)
	root = piece
	for range newtonSteps {
		middle := bigival.Exact(root.Mid())
		bf.at(middle)
		root = k.sub(middle, k.div(bf.body.values[u.register], u.jet[1]))
		if !piece.Overlaps(middle) || !isInside(root, piece.Lo(), piece.Hi()) {
			return root, false
		}
	}
	return root, true
}

// vanishing is Taylor's formula for a register, at a point where that is exactly 0.
type vanishing struct {
	register int
	coefs    []quantity
}

// toRoot approaches a point c of the crossing's piece at which the crossing is 0.
func (bf *bigFold) toRoot(c quantity, u crossing, side float64) approach {
	a, at := toPoint(c, side), bf.registersOver(bigival.Near(c.bigBox, bf.prec))(u.register)
	if at.noisy {
		return a
	}
	// The last coefficient is that of the remainder. The others are constants, and so may be atoms.
	a.zero = &vanishing{u.register, []quantity{zeroQuantity}}
	for j := 1; j < min(sharpOrder, len(at.c), len(u.jet)-1); j++ {
		a.zero.coefs = append(a.zero.coefs, atomic(at.c[j], bf.spareAtom(j)))
	}
	a.zero.coefs = append(a.zero.coefs, unnamed(u.jet[len(a.zero.coefs)]))
	return a
}

// toKnownRoots lists ways to approach c from far, one for each register that the meter's algebra shows to be 0 at c.
// c is end 0 or 1 of the fold, or, with an end of -1, an exact point.
func (bf *bigFold) toKnownRoots(c quantity, end int, side float64, far *big.Float) (found []approach) {
	var point *big.Rat
	if end < 0 {
		point = exactRat(c.Lo())
	}
	if bf.IsZero == nil || bf.in.Fold.valueAt == nil || !bf.sharp || end < 0 && point == nil {
		return nil
	}
	for _, u := range bf.crossings(bigival.Hull(c.bigBox, bigival.Exact(far))) {
		if bf.IsZero(bf.in.Fold.valueAt(u.register, end, point)) {
			found = append(found, bf.toRoot(c, u, side))
		}
	}
	return found
}

// spareAtom is no input of the body. That of 0 is for the point that is approached.
func (bf *bigFold) spareAtom(i int) int { return len(bf.inputs) + i }

// reading is the program with a register read from an input.
func (p *Program) reading(register, input int) *Program {
	changed := *p
	changed.Code = slices.Clone(p.Code)
	changed.Code[register] = Instruction{Op: expr.OpVar, Aux: input}
	return &changed
}
