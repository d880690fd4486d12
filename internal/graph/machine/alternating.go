package machine

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

// alternation is a series with a factor such as (-1)^n, taken two terms at a time. Both programs
// read the inputs of the series' body f, with m in place of n.
type alternation struct {
	// pairs is f(2m) + f(2m + 1), and lessSize is -|f(2m)|.
	pairs, lessSize *Program
}

// compileAlternation gives nil if the body has no power of a negative rational whose sign follows from the parity of the index.
func compileAlternation(g *expr.Graph, s *scope, body expr.Node) *alternation {
	var terms [2]expr.Node
	for r := range terms {
		// isOdd holds the nodes that are whole, and have one parity, at all indices of the parity r.
		isOdd, signed := map[expr.Node]bool{s.variable: r == 1}, map[expr.Node]expr.Node{}
		for _, n := range g.Reachable(body) {
			op, args := g.Op(n), g.Args(n)
			if value, ok := g.RatValue(n); ok && value.IsInt() {
				isOdd[n] = value.Num().Bit(0) == 1
			}
			if len(args) == 0 {
				continue
			}
			x, firstKnown := isOdd[args[0]]
			y, lastKnown := isOdd[args[len(args)-1]]
			switch base, isRational := g.RatValue(args[0]); {
			case !lastKnown:
			case op == expr.OpPow && isRational && base.Sign() < 0:
				signed[n] = g.Mul(g.Int(pick[int64](y, -1, 1)), g.Pow(g.Neg(args[0]), args[1]))
			case !firstKnown:
			case op == expr.OpAdd, op == expr.OpSub:
				isOdd[n] = x != y
			case op == expr.OpMul, op == expr.OpNeg, op == expr.OpPowInt && g.Aux(n) > 0:
				isOdd[n] = x && y
			}
		}
		if len(signed) == 0 {
			return nil
		}
		index := g.Add(g.Mul(g.Int(2), s.variable), g.Int(int64(r)))
		terms[r] = g.Substitute(g.Substitute(body, signed), map[expr.Node]expr.Node{s.variable: index})
	}
	program := func(n expr.Node) *Program { return newCompiler(g, s).finish([]expr.Node{n}) }
	return &alternation{program(g.Add(terms[0], terms[1])), program(g.Neg(g.Abs(terms[0])))}
}

// inPairs encloses an alternating series. If its terms go to 0, its partial sums have the limit of those of its pairs.
// That limit is the value of a series that is summed in order. Any other, such as a mean, must converge absolutely.
func (bf *bigFold) inPairs(first int64) (sum bigBox, ok bool) {
	with := func(body *Program) *bigFold {
		other := newBigFold(&Instruction{Op: expr.OpSum, Fold: &Fold{Body: body}}, bf.prec, bf.Meter)
		other.inputs, other.sharp = bf.inputs, true
		return other
	}
	a := bf.in.Fold.alternation
	// A bounded tail is one of a summable envelope.
	if tail, _ := bf.seriesTail(remoteStart); !tail.IsBounded() {
		if f, h := with(a.lessSize).growthFrom(remoteStart, throughIntegers); bf.in.Fold.Ends != expr.InOrder || !isZero(h.belowLimit(f)) {
			return sum, false
		}
	}
	if sum = bigZero; first%2 != 0 {
		sum, first = bf.at(bigival.Point(float64(first))), first+1
	}
	return bigKind(bf.prec).add(sum, with(a.pairs).series(bigival.Point(float64(first/2)))), true
}
