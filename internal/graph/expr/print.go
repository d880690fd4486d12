package expr

import (
	"fmt"
	"math/big"
	"strings"
)

// maxPrinted cuts a text short: a small graph can stand for an enormous tree.
const maxPrinted = 1 << 16

// Format writes n in the claim language, with the given names for its variables.
func (g *Graph) Format(n Node, names ...string) string {
	p := printer{g: g, names: names}
	p.node(n, 0)
	if p.Len() > maxPrinted {
		p.WriteString("…")
	}
	return p.String()
}

type printer struct {
	strings.Builder
	g     *Graph
	names []string
}

const (
	precOr = iota + 1
	precAnd
	precNot
	precCompare
	precSum
	precProduct
	precSign
	precPower
	precAtom
)

type infix struct {
	symbol string
	prec   int
}

var infixes = map[Op]infix{
	OpOr: {" or ", precOr}, OpAnd: {" and ", precAnd},
	OpLess: {" < ", precCompare}, OpLessEq: {" <= ", precCompare}, OpEqual: {" == ", precCompare},
	OpAdd: {" + ", precSum}, OpSub: {" - ", precSum}, OpMul: {"*", precProduct}, OpDiv: {"/", precProduct},
}

var callNames = map[Op]string{
	OpIf: "if", OpBetaI: "betai", OpSum: "sum", OpProd: "prod", OpMinOver: "min", OpMaxOver: "max",
	OpAll: "all", OpAny: "any", OpIntegral: "integral", OpMean: "E", OpDraw: "draw", OpSup: "sup",
	OpPi: "pi", OpInf: "inf", OpUndefined: "undefined", OpTrue: "true", OpFalse: "false",
}

func (p *printer) precedence(n Node) int {
	switch op := p.g.Op(n); op {
	case OpRat:
		r, _ := p.g.RatValue(n)
		if strings.Contains(FormatRat(r), "/") {
			return precProduct
		}
		if r.Sign() < 0 {
			return precSign
		}
	case OpNeg:
		return precSign
	case OpPow, OpPowInt:
		return precPower
	case OpNot:
		return precNot
	default:
		if in, ok := infixes[op]; ok {
			return in.prec
		}
	}
	return precAtom
}

func (p *printer) node(n Node, least int) {
	if p.Len() > maxPrinted {
		return
	}
	if p.precedence(n) < least {
		p.WriteByte('(')
		defer p.WriteByte(')')
	}
	g, op, args := p.g, p.g.Op(n), p.g.Args(n)
	if op == OpMul && g.Op(args[0]) == OpRat && g.IsConstant(args[1]) {
		if r := g.rats[g.Aux(args[0])]; !r.IsInt() && r.Num().IsInt64() && r.Num().Int64() == 1 {
			p.node(args[1], precProduct)
			p.WriteString("/" + r.Denom().String())
			return
		}
	}
	if op == OpAdd && g.Op(args[1]) == OpNeg {
		op, args = OpSub, []Node{args[0], g.Arg(args[1], 0)}
	}
	if in, ok := infixes[op]; ok {
		p.node(args[0], in.prec)
		p.WriteString(in.symbol)
		p.node(args[1], in.prec+1)
		return
	}
	switch {
	case op == OpRat:
		p.WriteString(FormatRat(g.rats[g.Aux(n)]))
	case op == OpVar && g.Aux(n) < len(p.names):
		p.WriteString(p.names[g.Aux(n)])
	case op == OpVar:
		fmt.Fprintf(p, "x%d", g.Aux(n))
	case op == OpBound:
		p.WriteString(boundName(g.Aux(n)))
	case op == OpNeg:
		p.WriteByte('-')
		p.node(args[0], precPower)
	case op == OpNot:
		p.WriteString("not ")
		p.node(args[0], precAtom)
	case op == OpPow:
		p.node(args[0], precAtom)
		p.WriteByte('^')
		p.node(args[1], precAtom)
	case op == OpPowInt:
		p.node(args[0], precAtom)
		fmt.Fprintf(p, "^%d", g.Aux(n))
	case op == OpExp && g.IsInt(args[0], 1):
		p.WriteByte('e')
	case op.IsFold():
		p.fold(n)
	case len(args) == 0:
		p.WriteString(callNames[op])
	default:
		p.call(n)
	}
}

func boundName(level int) string {
	if level < 0 {
		return fmt.Sprintf("u%d", -level)
	}
	return fmt.Sprintf("i%d", level)
}

func (p *printer) fold(n Node) {
	op, ends := p.g.Op(n), p.g.Ends(n)
	left, between, right := "", "..", ""
	if !op.IsLoop() {
		left, between, right = "[", ", ", "]"
		if ends.LoOpen {
			left = "("
		}
		if ends.HiOpen {
			right = ")"
		}
	}
	p.WriteString(callNames[op] + "(")
	body, filter := p.g.Arg(n, 2), None
	if op == OpSup && p.g.Op(body) == OpIf && p.g.IsInf(p.g.Arg(body, 2), -1) {
		body, filter = p.g.Arg(body, 1), p.g.Arg(body, 0)
	}
	p.node(body, 0)
	if op == OpMean {
		p.WriteString(" for " + boundName(p.g.Aux(n)) + " at random)")
		return
	}
	p.WriteString(" for " + boundName(p.g.Aux(n)) + " in " + left)
	p.node(p.g.Arg(n, 0), precSum)
	p.WriteString(between)
	p.node(p.g.Arg(n, 1), precSum)
	if p.WriteString(right); filter != None {
		p.WriteString(" if ")
		p.node(filter, 0)
	}
	p.WriteByte(')')
}

func (p *printer) call(n Node) {
	op, args := p.g.Op(n), p.g.Args(n)
	name := callNames[op]
	switch {
	case op == OpXLogX:
		name, args = "xlogy", []Node{args[0], args[0]}
	case op.IsUnary():
		name = unaries[op].Name
	case op.IsBinary():
		name = binaries[op].Name
	case op == OpPolygamma:
		name = "digamma" + strings.Repeat("'", p.g.Aux(n))
	case op == OpDraw:
		name = fmt.Sprint(name, p.g.Aux(n))
	case op == OpSpectral:
		name = [...]string{"eig", "expm", "logm", "sqrtm"}[p.g.Aux(n)]
	case op == OpPick:
		p.node(args[0], precAtom)
		fmt.Fprintf(p, "[%d]", p.g.Aux(n)+1)
		return
	}
	p.WriteString(name + "(")
	for i, a := range args {
		if i > 0 {
			p.WriteString(", ")
		}
		p.node(a, 0)
	}
	p.WriteByte(')')
}

// FormatRat writes r exactly, as a fraction or as a decimal, whichever reads better.
func FormatRat(r *big.Rat) string {
	fraction := r.RatString()
	places, finite := r.FloatPrec()
	if !finite || len(fraction) <= 5 && places != 1 || places == 1 && r.Denom().Int64() == 2 && len(fraction) <= 4 {
		return fraction
	}
	plain := r.FloatString(places)
	sign, unsigned := plain[:len(plain)-len(strings.TrimPrefix(plain, "-"))], strings.TrimPrefix(plain, "-")
	digits := strings.TrimLeft(strings.Replace(unsigned, ".", "", 1), "0")
	exponent := len(digits) - 1 - places
	digits = strings.TrimRight(digits, "0")
	decimal := plain
	if exponent < -4 || exponent-len(digits) >= 5 {
		decimal = fmt.Sprintf("%s%se%d", sign, strings.TrimSuffix(digits[:1]+"."+digits[1:], "."), exponent)
	}
	if len(fraction) < len(decimal) {
		return fraction
	}
	return decimal
}

// FormatNumber is FormatRat for a number that stands alone, and so may be a sum such as 1 - 1e-30.
func FormatNumber(r *big.Rat) string {
	text := FormatRat(r)
	nearest := exactFloor(new(big.Rat).Add(r, big.NewRat(1, 2)))
	rest := new(big.Rat).Sub(r, nearest)
	sum := FormatRat(nearest) + map[bool]string{true: " - ", false: " + "}[rest.Sign() < 0] + FormatRat(new(big.Rat).Abs(rest))
	if len(sum)+2 < len(text) {
		return sum
	}
	return text
}
