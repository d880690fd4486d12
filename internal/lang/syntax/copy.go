package syntax

// Copy is e with new nodes, whose names keep their bindings until they are resolved again.
func Copy(e Expr) Expr {
	switch e := e.(type) {
	case *Name:
		return new(*e)
	case *Paren:
		return &Paren{e.Span, Copy(e.X)}
	case *Unary:
		return &Unary{e.Span, e.Op, Copy(e.X)}
	case *Binary:
		return &Binary{e.Span, e.Op, e.OpPos, Copy(e.X), Copy(e.Y)}
	case *Chain:
		return &Chain{e.Span, copies(e.Terms), e.Ops}
	case *Call:
		return &Call{e.Span, Copy(e.Fun), copies(e.Args), e.Separators}
	case *Index:
		return &Index{e.Span, Copy(e.X), copies(e.Indices)}
	case *List:
		return &List{e.Span, copies(e.Items)}
	case *Set:
		return &Set{e.Span, copies(e.Items)}
	case *Interval:
		return &Interval{e.Span, Copy(e.Lo), Copy(e.Hi), e.LoOpen, e.HiOpen}
	case *Comprehension:
		c := &Comprehension{Span: e.Span, Body: Copy(e.Body), Bracketed: e.Bracketed}
		for _, clause := range e.Clauses {
			c.Clauses = append(c.Clauses, &Clause{CopyNames(clause.Names), clause.Drawn, Copy(clause.Domain), Copy(clause.Filter)})
		}
		return c
	}
	return e // it holds no name
}

func copies(list []Expr) (copied []Expr) {
	for _, e := range list {
		copied = append(copied, Copy(e))
	}
	return copied
}

// CopyNames is Copy for the names that a line or a binder declares.
func CopyNames(names []*Name) (copied []*Name) {
	for _, name := range names {
		copied = append(copied, new(*name))
	}
	return copied
}

// Copy is the function Copy for a definition.
func (l *Let) Copy() *Let {
	return &Let{l.Span, new(*l.Name), l.Function, CopyNames(l.Params), l.Const, Copy(l.Body)}
}
