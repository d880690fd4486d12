package machine

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// approach is a way for a fold's variable to go to infinity or to a point, as offset + sign·t^power.
type approach struct {
	offset      quantity
	sign, power float64
	// whole says that t takes only whole values.
	whole bool
	// zero, if set, is a register of the body that is 0 at the offset.
	zero *vanishing
}

var throughIntegers = approach{offset: zeroQuantity, sign: 1, power: 1, whole: true}

func toInfinity(sign float64) approach { return approach{offset: zeroQuantity, sign: sign, power: 1} }

// toPoint comes from the side of the given sign.
func toPoint(c quantity, side float64) approach { return approach{offset: c, sign: side, power: -1} }

// remoteStart is a t so large that the slower scales hardly count beside the faster ones.
var remoteStart = bigival.Exact(new(big.Float).SetMantExp(big.NewFloat(1), 1<<16))

// growthFrom encloses the body along an approach, for all t from start on.
func (bf *bigFold) growthFrom(start bigBox, a approach) (growth, *horizon) {
	k := newGrowthKind(start, bf.prec, bf.Meter, bf.sharp)
	k.h.squares = bf.in.Fold.squares
	step := growthTerm{unnamed(bigival.Point(a.sign)), powerOfT(a.power, 0)}
	inputs := []growth{k.of(growthTerm{a.offset, flatEnvelope}, step)}
	inputs[0].whole = a.whole
	for i := 1; i < len(bf.inputs); i++ {
		input := atomic(bf.inputs[i], i)
		if bf.in.Fold.varied { // two inputs that are equal here may be varied apart, so nothing may cancel
			input = unnamed(bf.inputs[i])
		}
		inputs = append(inputs, k.flat(input))
	}
	program := bf.in.Fold.Body
	if a.zero != nil {
		program, inputs = program.reading(a.zero.register, len(inputs)), append(inputs, k.taylorSum(a.zero.coefs, k.of(step)))
	}
	body := newEvaluator[growth](program, k, bf.Meter, true)
	body.Run(inputs)
	return body.Value(0), k.h
}

// tailAlong encloses the integral of the body over the part that an approach covers from start on,
// or its sum if t is whole. isReal says that the body is real all along it.
func (bf *bigFold) tailAlong(start bigBox, a approach) (tail bigBox, isReal bool) {
	f, h := bf.growthFrom(start, a)
	if f.terms == nil {
		return pick(isSettled(f.values), f.values, meanOf(h.mul(f.values, positives))), false
	}
	// For a power of 1 or -1, |dx/dt| = t^(power-1).
	return h.tail(h.product(f.terms, []growthTerm{{oneQuantity, powerOfT(a.power-1, 0)}}), a.whole), true
}

// farTail encloses the integral beyond sign·start.
func (bf *bigFold) farTail(start bigBox, sign float64) bigBox {
	tail, _ := bf.tailAlong(start, toInfinity(sign))
	return tail
}

// seriesTail encloses the sum over the whole numbers from start on.
func (bf *bigFold) seriesTail(start bigBox) (tail bigBox, isReal bool) {
	return bf.tailAlong(start, throughIntegers)
}

// startAt is the t at which an approach is at x. ok says that growths can start there.
func (bf *bigFold) startAt(a approach, x *big.Float) (start bigBox, ok bool) {
	k := bigKind(bf.prec + 2)
	if start = k.mul(bigival.Point(a.sign), k.sub(bigival.Exact(x), a.offset.bigBox)); a.power < 0 {
		start = k.div(bigOne, start)
	}
	return start, start.IsBounded() && bigival.LessEq(bigival.Point(earliestTail), start).Holds()
}

// beside encloses the integral between the point of an approach and an x on its way, if that is near enough.
func (bf *bigFold) beside(a approach, x *big.Float) bigBox {
	start, ok := bf.startAt(a, x)
	if !ok {
		return anything()
	}
	tail, _ := bf.tailAlong(start, a)
	return tail
}
