package mathml

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// A term is an expression as it is set. The tree keeps the user's brackets, so
// only notation that is looser than its source, such as a sum sign, needs more.
type term struct {
	markup
	form form
}

type form int

const (
	closed   form = iota // a name, or something in brackets
	stacked              // a power or a root, which needs brackets as a base
	fraction             // the same, and it needs a dot after a number
	product              // a row of factors
	reaching             // an operator, such as a sum sign, that takes in the factors after it
	loose                // a sum, a sign or a condition
)

func (x term) bracketed() term { return term{fence("(", x.markup, ")"), closed} }

// upTo brackets a term that is looser than limit.
func (x term) upTo(limit form) markup {
	if x.form > limit {
		x = x.bracketed()
	}
	return x.markup
}

var operators = map[syntax.Op]string{
	syntax.Add: "+", syntax.Sub: "−", syntax.Less: "<", syntax.LessEq: "≤", syntax.Equal: "=",
	syntax.Unequal: "≠", syntax.MoreEq: "≥", syntax.More: ">", syntax.Implies: "⟹",
}

// bare sets an expression in a place that needs no brackets.
func (t setter) bare(e syntax.Expr) markup { return t.term(syntax.Unparen(e)).markup }

func (t setter) list(items []syntax.Expr) markup { return join(items, mo(","), t.bare) }

// pieces sets an expression, cut after each operator at which a line may break.
func (t setter) pieces(e syntax.Expr) (pieces []markup) {
	then := func(operator markup, next syntax.Expr) {
		pieces[len(pieces)-1] += operator
		pieces = append(pieces, t.pieces(next)...)
	}
	switch e := e.(type) {
	case *syntax.Chain:
		pieces = t.pieces(e.Terms[0])
		for i, op := range e.Ops {
			then(infix(operators[op]), e.Terms[i+1])
		}
		return pieces
	case *syntax.Binary:
		switch e.Op {
		case syntax.Add, syntax.Sub:
			left, right := t.summand(e.X), t.summand(e.Y)
			if isSigned(e.Y) {
				right = []markup{fence("(", whole(right), ")")}
			}
			left[len(left)-1] += infix(operators[e.Op])
			return append(left, right...)
		case syntax.Implies:
			pieces = t.pieces(e.X)
			then(infix(operators[e.Op]), e.Y)
			return pieces
		case syntax.And, syntax.Or:
			pieces = t.pieces(e.X)
			then(words(" "+string(e.Op)+" "), e.Y)
			return pieces
		case syntax.Mul, syntax.MatMul:
			return t.factors(e)
		}
	}
	return []markup{t.term(e).markup}
}

// summand brackets a term with an extremum, which has no convention for how far it reaches.
func (t setter) summand(e syntax.Expr) []markup {
	pieces := t.pieces(e)
	if call, ok := lastFactor(e).(*syntax.Call); ok && len(call.Args) == 1 && slices.Contains(extrema, call.Fun.String()) {
		if over, ok := call.Args[0].(*syntax.Comprehension); ok && !over.Bracketed {
			pieces[len(pieces)-1] = fence("(", pieces[len(pieces)-1], ")")
		}
	}
	return pieces
}

func whole(pieces []markup) markup { return row(join(pieces, "", func(m markup) markup { return m })) }

func (t setter) term(e syntax.Expr) term {
	switch e := e.(type) {
	case *syntax.Number:
		return number(e.Text)
	case *syntax.Name:
		return term{t.name(e.Text), closed}
	case *syntax.Paren:
		inner := t.term(syntax.Unparen(e))
		if inner.form == fraction {
			return inner
		}
		return inner.bracketed()
	case *syntax.Unary:
		if e.Op == syntax.Not {
			return term{words("not ") + t.term(e.X).upTo(closed), loose}
		}
		return term{row(mo(operators[e.Op]) + t.term(e.X).upTo(reaching)), loose}
	case *syntax.Binary:
		return t.binary(e)
	case *syntax.Chain:
		return term{whole(t.pieces(e)), loose}
	case *syntax.Call:
		return t.call(e)
	case *syntax.Index:
		return term{tag("msub", t.term(e.X).upTo(closed), t.list(e.Indices)), closed}
	case *syntax.List:
		return term{t.array(e), closed}
	case *syntax.Set:
		return term{fence("{", t.list(e.Items), "}"), closed}
	case *syntax.Interval:
		bracket := map[bool][2]string{true: {"(", ")"}, false: {"[", "]"}}
		return term{fence(bracket[e.LoOpen][0], t.list([]syntax.Expr{e.Lo, e.Hi}), bracket[e.HiOpen][1]), closed}
	case *syntax.Comprehension:
		return term{tag("msub", fence("[", t.bare(e.Body), "]"), t.clauses(e.Clauses)), stacked}
	}
	return term{mi(e.String()), closed}
}

func number(text string) term {
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(text), "e")
	if !scientific {
		return term{mn(text), closed}
	}
	power := tag("msup", mn("10"), mn(strings.NewReplacer("-", "−", "+", "").Replace(exponent)))
	if mantissa == "1" {
		return term{power, stacked}
	}
	return term{mn(mantissa) + mo("×") + power, product}
}

func (t setter) binary(e *syntax.Binary) term {
	switch e.Op {
	case syntax.Div:
		// -a/b has its sign in front.
		if sign, ok := e.X.(*syntax.Unary); ok && sign.Op == syntax.Sub {
			return term{row(mo("−") + tag("mfrac", t.bare(sign.X), t.bare(e.Y))), loose}
		}
		return term{tag("mfrac", t.bare(e.X), t.bare(e.Y)), fraction}
	case syntax.Pow:
		return term{tag("msup", t.term(e.X).upTo(closed), t.bare(e.Y)), stacked}
	case syntax.Mul, syntax.MatMul:
		factors := t.factors(e)
		if isSigned(e) {
			return term{whole(factors), loose}
		}
		// Only a binder sets these, and one that is the last factor reaches as far as it would alone.
		if factors[len(factors)-1].has("<munder", "∫") {
			return term{whole(factors), reaching}
		}
		return term{whole(factors), product}
	case syntax.In:
		return term{t.term(e.X).markup + mo("∈") + t.domain(e.Y), loose}
	case syntax.Through:
		return term{t.bare(e.X) + mo(",") + tight("…") + mo(",") + t.bare(e.Y), loose}
	case syntax.Add, syntax.Sub, syntax.Implies, syntax.And, syntax.Or:
		return term{whole(t.pieces(e)), loose}
	}
	return term{mi(e.String()), loose}
}

func flatten(e syntax.Expr) []syntax.Expr {
	if b, ok := e.(*syntax.Binary); ok && (b.Op == syntax.Mul || b.Op == syntax.MatMul) {
		return append(flatten(b.X), b.Y)
	}
	return []syntax.Expr{e}
}

func lastFactor(e syntax.Expr) syntax.Expr {
	factors := flatten(e)
	return factors[len(factors)-1]
}

// isSigned reports whether e is set with a sign in front.
func isSigned(e syntax.Expr) bool {
	first := flatten(e)[0]
	if quotient, ok := first.(*syntax.Binary); ok && quotient.Op == syntax.Div {
		first = quotient.X
	}
	_, signed := first.(*syntax.Unary)
	return signed
}

// factors sets a product side by side, with a dot only where that could be misread.
func (t setter) factors(e syntax.Expr) (pieces []markup) {
	factors := flatten(e)
	for i, factor := range factors {
		x, last := t.term(factor), i == len(factors)-1
		if x.form == reaching && !last || x.form == loose && i > 0 {
			x = x.bracketed()
		}
		if i > 0 {
			_, afterNumber := factors[i-1].(*syntax.Number)
			if startsWithDigit.MatchString(string(x.markup)) || afterNumber && x.form == fraction || t.isWordy(factors[i-1]) || t.isWordy(factor) {
				pieces[i-1] += infix("⋅")
			} else if !afterNumber || x.has("<mo") {
				pieces[i-1] += thinSpace
			}
		}
		pieces = append(pieces, x.markup)
	}
	return pieces
}

var startsWithDigit = regexp.MustCompile(`^(<mrow>|<msup>|<msub>)*<mn>`)

func (t setter) isWordy(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Name:
		return t.isWord(e.Text)
	case *syntax.Index:
		return t.isWordy(e.X)
	case *syntax.Binary:
		return e.Op == syntax.Pow && t.isWordy(e.X)
	}
	return false
}

// array sets a list of lists as a matrix.
func (t setter) array(list *syntax.List) markup {
	var rows markup
	for _, item := range list.Items {
		entries, ok := item.(*syntax.List)
		if !ok {
			return fence("[", t.list(list.Items), "]")
		}
		rows += "<mtr>" + join(entries.Items, "", func(e syntax.Expr) markup { return tag("mtd", t.bare(e)) }) + "</mtr>"
	}
	return fence("[", "<mtable>"+rows+"</mtable>", "]")
}

func (t setter) domain(e syntax.Expr) markup {
	if span, ok := e.(*syntax.Binary); ok && span.Op == syntax.Through {
		if end, ok := span.Y.(*syntax.Name); ok && end.Text == "inf" && !t.declared["inf"] {
			return fence("{", t.bare(span.X)+mo(",")+tight("…"), "}")
		}
		return fence("{", t.bare(span), "}")
	}
	return t.term(e).markup
}

func (t setter) clauses(clauses []*syntax.Clause) markup {
	return join(clauses, mo(","), func(c *syntax.Clause) markup {
		m := t.names(c.Names) + mo("∈") + t.domain(c.Domain)
		if c.Drawn {
			m = t.names(c.Names) + mo("∼") + t.bare(c.Domain)
		}
		if c.Filter != nil {
			m += mo(":") + t.bare(c.Filter)
		}
		return m
	})
}
