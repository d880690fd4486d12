package instance

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// spell writes a member with its parameters filled in, as a person would: norm(x)^2/6, and not 1/3*norm(x - [0])^2/2 + 0.
// The text is read back before it counts.
func spell(formula string, length int, parameters map[string]problem.Value, vars []string) string {
	e, err := syntax.ParseExpr("member", formula)
	if err != nil {
		panic(err)
	}
	return speller{length, parameters, vars}.phrase(e).String()
}

type speller struct {
	length     int
	parameters map[string]problem.Value
	vars       []string
}

// phrase is a rational multiple of a text, or of 1 if that is empty. A vector of zeros keeps its text.
type phrase struct {
	times *big.Rat
	text  string
	// loose says that the text needs brackets in a product.
	loose bool
}

func word(text string) phrase { return phrase{times: big.NewRat(1, 1), text: text} }

func (p phrase) isZero() bool  { return p.times.Sign() == 0 }
func (p phrase) isPlain() bool { return p.times.Cmp(big.NewRat(1, 1)) == 0 }

func (p phrase) negated() phrase { return phrase{new(big.Rat).Neg(p.times), p.text, p.loose} }

func (p phrase) factor() string {
	if p.loose {
		return "(" + p.text + ")"
	}
	return p.text
}

func (p phrase) String() string {
	switch {
	case p.text == "":
		return expr.FormatRat(p.times)
	case p.isZero() || p.isPlain():
		return p.text
	case p.times.Sign() < 0 && p.negated().isPlain():
		return "-" + p.factor()
	case p.times.Sign() < 0:
		return "-" + p.negated().String()
	}
	above, below, isFraction := strings.Cut(expr.FormatRat(p.times), "/")
	text := p.factor()
	if above != "1" {
		text = above + "*" + text
	}
	if isFraction {
		text += "/" + below
	}
	return text
}

func (s speller) phrase(e syntax.Expr) phrase {
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Number:
		return phrase{times: e.Value()}
	case *syntax.Name:
		if pattern, ok := s.parameters[e.Text]; ok {
			return s.parameter(pattern)
		}
	case *syntax.Binary:
		return joined(s.phrase(e.X), e.Op, s.phrase(e.Y))
	case *syntax.List:
		return word("[" + strings.Join(slicex.Map(slicex.Map(e.Items, s.phrase), phrase.String), ", ") + "]")
	case *syntax.Call:
		args := slicex.Map(e.Args, s.phrase)
		switch name := e.Fun.String(); {
		case name == "len":
			return word(strconv.Itoa(s.length))
		case name == "dot" && args[0].isZero():
			return phrase{times: new(big.Rat)}
		default:
			return word(name + "(" + strings.Join(slicex.Map(args, phrase.String), ", ") + ")")
		}
	}
	return word(e.String())
}

func (s speller) parameter(pattern problem.Value) phrase {
	// A longer exponent would make a rational too large to be worth building.
	const longestExponent = 4
	p := word(pattern.Write(s.vars))
	if pattern.Items != nil {
		if !slices.ContainsFunc(pattern.Items, func(item problem.Value) bool { return item.Write(s.vars) != "0" }) {
			p.times = new(big.Rat)
		}
		return p
	}
	if _, exponent, _ := strings.Cut(p.text, "e"); len(exponent) <= longestExponent {
		if r, ok := new(big.Rat).SetString(p.text); ok {
			return phrase{times: r}
		}
	}
	return word("(" + p.text + ")")
}

func joined(x phrase, op syntax.Op, y phrase) phrase {
	switch {
	case op == syntax.Pow && (x.loose || !x.isPlain()):
		return word("(" + x.String() + ")^" + y.String())
	case op == syntax.Pow:
		return word(x.text + "^" + y.String())
	case op == syntax.Div: // by a number
		return phrase{new(big.Rat).Quo(x.times, y.times), x.text, x.loose}
	case op == syntax.Mul && (x.isZero() || y.isZero()):
		return phrase{times: new(big.Rat)}
	case op == syntax.Mul && x.text == "":
		return phrase{new(big.Rat).Mul(x.times, y.times), y.text, y.loose}
	case op == syntax.Mul:
		return phrase{times: new(big.Rat).Mul(x.times, y.times), text: x.factor() + "*" + y.factor()}
	case y.isZero():
		return x
	case op == syntax.Sub:
		y = y.negated()
	}
	sum := word(x.String() + " + " + y.String())
	if x.isZero() {
		return y
	} else if y.times.Sign() < 0 {
		sum = word(x.String() + " - " + strings.TrimPrefix(y.String(), "-"))
	}
	sum.loose = true
	return sum
}
