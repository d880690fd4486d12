package syntax

import "strings"

// parser reads one statement at a time. A fault panics with its *Error, which attempt recovers.
type parser struct {
	src   *Source
	line  line
	at    int
	depth int
}

func (p *parser) peek() token { return p.line.tokens[p.at] }

func (p *parser) take() token {
	t := p.peek()
	if t.kind != tokenEnd {
		p.at++
	}
	return t
}

func (p *parser) accept(symbols ...string) bool {
	if !p.peek().is(symbols...) {
		return false
	}
	p.at++
	return true
}

func (p *parser) pos(t token) Pos { return Pos{p.src, t.start} }

// since returns the span from start to the last token taken.
func (p *parser) since(start Pos) Span { return Span{start, p.line.tokens[p.at-1].end} }

func (p *parser) typed(t token) string { return Shorten(p.src.Text[t.start:t.end], 40) }

// attempt runs parse on a line, and returns its fault if it has one.
func (p *parser) attempt(l line, parse func()) (err *Error) {
	p.line, p.at, p.depth = l, 0, 0
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
			if open := l.unclosed; open != nil && (p.peek().kind == tokenEnd || r.Pos.Line() > p.pos(*open).Line()) {
				err = Errorf(p.pos(*open), "this %s is never closed", open.text).WithHint("add the closing %s", closers[open.text])
			}
		default:
			panic(r)
		}
	}()
	parse()
	if p.peek().kind != tokenEnd {
		panic(p.unexpected("the end of the line"))
	}
	return nil
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// unexpected explains why the next token is not what was wanted.
func (p *parser) unexpected(wanted string) *Error {
	t := p.peek()
	switch {
	case t.kind == tokenError:
		return t.err
	case t.kind == tokenEnd:
		return Errorf(p.pos(t), "the line ends where %s should follow", wanted)
	case t.is(")", "]", "}") && wanted == "the end of the line":
		return Errorf(p.pos(t), "this %s closes no bracket", t.text).WithHint("remove it, or add the opening one")
	}
	err := Errorf(p.pos(t), "expected %s, but found %s", wanted, p.typed(t))
	switch {
	case t.is("for"):
		err.Hint = "a for starts its own line, follows a condition, or stands alone in a binder, as in sum(1/t for t in 1..n)"
	case t.is("if"):
		err.Hint = "write if(condition, a, b) for a choice, or put the condition on an assume line"
	}
	return err
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		panic(p.unexpected(symbol))
	}
}

func (p *parser) name() *Name {
	t := p.peek()
	if t.kind != tokenName {
		if t.is(reserved...) {
			panic(Errorf(p.pos(t), "expected a name, but found the keyword %s", t.text))
		}
		panic(p.unexpected("a name"))
	}
	p.take()
	return &Name{Span: p.since(p.pos(t)), Text: t.text}
}

func (p *parser) names() []*Name {
	names := []*Name{p.name()}
	for p.accept(",") {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) nested(parse func() Expr) Expr {
	if p.depth++; p.depth > MaxNesting {
		panic(Errorf(p.pos(p.peek()), "the expression is nested more deeply than the limit of %d levels", MaxNesting))
	}
	e := parse()
	p.depth--
	return e
}

// infix takes the operator that is next and reads its right operand.
func (p *parser) infix(x Expr, operand func() Expr) Expr {
	op := p.take()
	y := operand()
	return &Binary{p.since(x.Pos()), Op(op.text), p.pos(op), x, y}
}

func (p *parser) leftToRight(operand func() Expr, ops ...string) Expr {
	x := operand()
	for p.peek().is(ops...) {
		x = p.infix(x, operand)
	}
	return x
}

func (p *parser) prefix(operand func() Expr) Expr {
	op := p.take()
	x := p.nested(operand)
	return &Unary{p.since(p.pos(op)), Op(op.text), x}
}

// The grammar, from the loosest operator to the tightest.

func (p *parser) expr() Expr { return p.nested(p.implication) }

func (p *parser) implication() Expr {
	x := p.leftToRight(p.conjunction, "or")
	if p.peek().is("implies") {
		return p.infix(x, p.expr)
	}
	return x
}

func (p *parser) conjunction() Expr { return p.leftToRight(p.negation, "and") }

func (p *parser) negation() Expr {
	if p.peek().is("not") {
		return p.prefix(p.negation)
	}
	return p.comparison()
}

func (p *parser) comparison() Expr {
	x := p.domain()
	if p.peek().is("in") {
		return p.infix(x, p.domain)
	}
	terms, ops := []Expr{x}, []Op(nil)
	for p.peek().is("<", "<=", "==", "=", "!=", ">=", ">") {
		op := Op(p.take().text)
		if op == "=" {
			op = Equal
		}
		terms, ops = append(terms, p.domain()), append(ops, op)
	}
	if ops == nil {
		return x
	}
	return &Chain{p.since(x.Pos()), terms, ops}
}

func (p *parser) domain() Expr {
	x := p.sum()
	if p.peek().is("..") {
		return p.infix(x, p.sum)
	}
	return x
}

func (p *parser) sum() Expr { return p.leftToRight(p.product, "+", "-") }

func (p *parser) product() Expr { return p.leftToRight(p.signed, "*", "/", "@") }

func (p *parser) signed() Expr {
	if p.peek().is("-", "+") {
		return p.prefix(p.signed)
	}
	x := p.postfix()
	if !p.peek().is("^") {
		return x
	}
	if p.line.tokens[p.at+1].is("{") {
		panic(Errorf(p.pos(p.line.tokens[p.at+1]), "braces round an exponent are LaTeX").WithHint("write %s^(...)", x))
	}
	return p.infix(x, func() Expr { return p.nested(p.signed) })
}

func (p *parser) postfix() Expr {
	x := p.primary()
	for range MaxNesting {
		t := p.peek()
		switch {
		case t.is("(") && callable(x):
			args, separators := p.arguments(x)
			x = &Call{p.since(x.Pos()), x, args, separators}
		case t.is("["):
			p.take()
			indices := p.items(p.expr(), "]")
			x = &Index{p.since(x.Pos()), x, indices}
		case t.kind == tokenRaised:
			x = p.infixRaised(x)
		case t.kind == tokenName || t.kind == tokenNumber || t.is("(", "{"):
			panic(p.juxtaposed(x))
		default:
			return x
		}
	}
	panic(Errorf(x.Pos(), "the expression is nested more deeply than the limit of %d levels", MaxNesting))
}

func callable(x Expr) bool {
	switch x.(type) {
	case *Name, *Call:
		return true
	}
	return false
}

func (p *parser) infixRaised(x Expr) Expr {
	t := p.take()
	span := p.since(p.pos(t))
	digits, negative := strings.CutPrefix(t.text, "-")
	var exponent Expr = &Number{span, digits}
	if negative {
		exponent = &Unary{span, Sub, exponent}
	}
	return &Binary{p.since(x.Pos()), Pow, p.pos(t), x, exponent}
}

// juxtaposed explains an operand that follows x with no operator between them.
func (p *parser) juxtaposed(x Expr) *Error {
	t := p.peek()
	left, right := Shorten(x.String(), 40), p.typed(t)
	_, afterNumber := x.(*Number)
	_, afterName := x.(*Name)
	switch {
	case t.is("{"):
		return Errorf(p.pos(t), "braces make a set, and cannot follow %s", left).WithHint("write f(x) for a call and v[i] for an entry")
	case afterNumber && (t.kind == tokenNumber || strings.HasPrefix(right, "_")):
		return Errorf(p.pos(t), "the number %s is followed by %s", left, right).
			WithHint("write a number without separators, or put an operator or a comma between two")
	case t.is("("):
		right = "(...)"
	}
	err := Errorf(p.pos(t), "an operator is missing between %s and %s", left, right).WithHint("write %s*%s", left, right)
	if afterName && len(left) > 2 {
		err = err.WithHint("write %s*%s for a product, or %s(%s) for a call", left, right, left, right)
	}
	return err
}

func (p *parser) primary() Expr {
	t := p.peek()
	start := p.pos(t)
	switch {
	case t.kind == tokenName:
		return p.name()
	case t.kind == tokenNumber:
		p.take()
		return &Number{p.since(start), t.text}
	case t.is("if") && p.line.tokens[p.at+1].is("("):
		p.take()
		return &Name{Span: p.since(start), Text: "if"}
	case p.accept("("):
		return p.round(start)
	case p.accept("["):
		return p.square(start)
	case p.accept("{"):
		var items []Expr
		if !p.accept("}") {
			items = p.items(p.expr(), "}")
		}
		return &Set{p.since(start), items}
	case t.is("]") && p.at > 0 && p.line.tokens[p.at-1].is("in"):
		panic(Errorf(start, "an interval cannot start with ]").WithHint("write an open end with a round bracket, as in (0, 1]"))
	}
	panic(p.unexpected("a number, a name or a bracket"))
}

// items reads the rest of a list whose first item has been read, and its closing bracket.
func (p *parser) items(first Expr, closing string) []Expr {
	items := p.moreItems(first, closing)
	p.close(closing)
	return items
}

func (p *parser) moreItems(first Expr, closing string) []Expr {
	items := []Expr{first}
	for p.accept(",") && !p.peek().is(closing) {
		items = append(items, p.expr())
	}
	return items
}

func (p *parser) close(closing string) {
	if !p.accept(closing) {
		panic(p.unexpected("the closing " + closing))
	}
}

// round reads what follows "(": a bracketed expression or an interval.
func (p *parser) round(start Pos) Expr {
	x := p.expr()
	if !p.accept(",") {
		p.close(")")
		return &Paren{p.since(start), x}
	}
	hi := p.expr()
	if p.peek().is(",") {
		panic(Errorf(p.pos(p.peek()), "an interval has only two ends").
			WithHint("write a vector as [a, b, c], a set as {a, b, c}, and a decimal with a point"))
	}
	hiOpen := !p.accept("]")
	if hiOpen {
		p.close(")")
	}
	return &Interval{p.since(start), x, hi, true, hiOpen}
}

// square reads what follows "[": a list, a comprehension or an interval.
func (p *parser) square(start Pos) Expr {
	if p.accept("]") {
		return &List{Span: p.since(start)}
	}
	first := p.expr()
	if p.peek().is("for") {
		clauses := p.clauses()
		p.close("]")
		return &Comprehension{p.since(start), first, clauses, true}
	}
	items := p.moreItems(first, "]")
	if len(items) == 2 && p.accept(")") {
		return &Interval{p.since(start), items[0], items[1], false, true}
	}
	p.close("]")
	return &List{p.since(start), items}
}

func (p *parser) arguments(fun Expr) ([]Expr, []Separator) {
	p.expect("(")
	if p.accept(")") {
		return nil, nil
	}
	first := p.expr()
	if !p.peek().is("for") {
		return p.separated(fun, first)
	}
	clauses := p.clauses()
	binder := &Comprehension{p.since(first.Pos()), first, clauses, false}
	p.close(")")
	return []Expr{binder}, nil
}

// condition reads one of a line, in which "COND for ..." is all(COND for ...). A comma then starts the next condition.
func (p *parser) condition() Expr {
	cond := p.expr()
	if !p.peek().is("for") {
		return cond
	}
	all := &Name{Span: Span{p.pos(p.peek()), p.peek().end}, Text: "all"}
	clauses := p.clausesAfter("for")
	if rest := p.line.tokens[p.at:]; rest[0].is(",") && rest[1].kind == tokenName && rest[2].is("in", ",") {
		panic(Errorf(p.pos(rest[1]), "%s may be one more index, or start one more condition", p.typed(rest[1])).
			WithHint("write for in place of the comma, or put the condition on a line of its own"))
	}
	span := p.since(cond.Pos())
	return &Call{span, all, []Expr{&Comprehension{span, cond, clauses, false}}, nil}
}

func (p *parser) clauses() []*Clause { return p.clausesAfter("for", ",") }

func (p *parser) clausesAfter(separators ...string) []*Clause {
	var clauses []*Clause
	for p.accept(separators...) {
		p.accept("for")
		clause := &Clause{Names: p.names()}
		if clause.Drawn = p.accept("~"); !clause.Drawn && !p.accept("in") {
			panic(p.unexpected("in or ~"))
		}
		clause.Domain = p.nested(p.domain)
		if p.accept("if") {
			clause.Filter = p.expr()
		}
		clauses = append(clauses, clause)
	}
	return clauses
}
