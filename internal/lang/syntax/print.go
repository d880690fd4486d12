package syntax

import "strings"

// printer writes a tree on one line. The tree keeps the user's brackets, so it adds only
// those that a superscript needs when it is spelled with ^.
type printer struct{ strings.Builder }

func format(e Expr) string {
	var p printer
	e.print(&p)
	return p.String()
}

func (p *printer) list(open string, items []Expr, closing string) {
	p.WriteString(open)
	for i, item := range items {
		if i > 0 {
			p.WriteString(", ")
		}
		item.print(p)
	}
	p.WriteString(closing)
}

// base writes what an exponent or an index applies to.
func (p *printer) base(e Expr) {
	if _, raised := e.(*Binary); raised {
		p.list("(", []Expr{e}, ")")
	} else {
		e.print(p)
	}
}

func (e *Bad) print(p *printer)    { p.WriteString("?") }
func (e *Number) print(p *printer) { p.WriteString(e.Text) }
func (e *Name) print(p *printer)   { p.WriteString(e.Text) }
func (e *Paren) print(p *printer)  { p.list("(", []Expr{e.X}, ")") }
func (e *List) print(p *printer)   { p.list("[", e.Items, "]") }
func (e *Set) print(p *printer)    { p.list("{", e.Items, "}") }

func (e *Unary) print(p *printer) {
	p.WriteString(string(e.Op))
	if e.Op == Not {
		p.WriteByte(' ')
	}
	e.X.print(p)
}

func (e *Binary) print(p *printer) {
	if e.Op == Pow {
		p.base(e.X)
	} else {
		e.X.print(p)
	}
	switch e.Op {
	case Mul, Div, Pow, Through:
		p.WriteString(string(e.Op))
	default:
		p.WriteString(" " + string(e.Op) + " ")
	}
	e.Y.print(p)
}

func (e *Chain) print(p *printer) {
	e.Terms[0].print(p)
	for i, op := range e.Ops {
		p.WriteString(" " + string(op) + " ")
		e.Terms[i+1].print(p)
	}
}

func (e *Call) print(p *printer) {
	e.Fun.print(p)
	open := "("
	for i, group := range e.Groups() {
		if p.list(open, group, ""); i < len(e.Separators) {
			open = map[Sign]string{Between: "; ", Given: " | "}[e.Separators[i].Sign]
		}
	}
	p.WriteByte(')')
}

func (e *Index) print(p *printer) {
	p.base(e.X)
	p.list("[", e.Indices, "]")
}

func (e *Interval) print(p *printer) {
	open, closing := "[", "]"
	if e.LoOpen {
		open = "("
	}
	if e.HiOpen {
		closing = ")"
	}
	p.list(open, []Expr{e.Lo, e.Hi}, closing)
}

func (e *Comprehension) print(p *printer) {
	if e.Bracketed {
		p.WriteByte('[')
		defer p.WriteByte(']')
	}
	e.Body.print(p)
	for _, clause := range e.Clauses {
		separator := " for "
		for _, name := range clause.Names {
			p.WriteString(separator + name.Text)
			separator = ", "
		}
		if clause.Drawn {
			p.WriteString(" ~ ")
		} else {
			p.WriteString(" in ")
		}
		clause.Domain.print(p)
		if clause.Filter != nil {
			p.WriteString(" if ")
			clause.Filter.print(p)
		}
	}
}

// Link returns the i-th comparison of the chain.
func (e *Chain) Link(i int) *Chain {
	return &Chain{Span{e.Terms[i].Pos(), e.Terms[i+1].Extent().End}, e.Terms[i : i+2], e.Ops[i : i+1]}
}

func (e *Bad) String() string           { return format(e) }
func (e *Number) String() string        { return format(e) }
func (e *Name) String() string          { return format(e) }
func (e *Paren) String() string         { return format(e) }
func (e *Unary) String() string         { return format(e) }
func (e *Binary) String() string        { return format(e) }
func (e *Chain) String() string         { return format(e) }
func (e *Call) String() string          { return format(e) }
func (e *Index) String() string         { return format(e) }
func (e *List) String() string          { return format(e) }
func (e *Set) String() string           { return format(e) }
func (e *Interval) String() string      { return format(e) }
func (e *Comprehension) String() string { return format(e) }
