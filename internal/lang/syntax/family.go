package syntax

const familyForms = "give it atoms [...] and weights [...], or theta in (a, b) and psi = ..."

func (p *fileParser) familyLine(word string) {
	f, first := p.family, p.peek()
	set := func(field *Expr, parse func() Expr) {
		if *field != nil {
			panic(Errorf(p.pos(first), "the family already has such a line").WithHint("keep one of them"))
		}
		*field = parse()
	}
	parameter := func() {
		name := p.name()
		if f.Param != nil && f.Param.Text != name.Text {
			panic(Errorf(name.Pos(), "the family's parameter is called %s above, and %s here", f.Param, name))
		}
		f.Param = name
	}
	switch {
	case first.kind == tokenName && p.line.tokens[1].is("in"):
		parameter()
		p.take()
		set(&f.Domain, p.domain)
	case word == "atoms" || word == "weights":
		p.take()
		p.accept("=")
		if word == "atoms" {
			set(&f.Atoms, p.expr)
		} else {
			set(&f.Weights, p.expr)
		}
	case word == "psi" || word == "ψ":
		p.take()
		if p.accept("(") {
			parameter()
			p.close(")")
		}
		p.expect("=")
		set(&f.Psi, p.expr)
	default:
		if meant := Nearest(word, []string{"atoms", "weights", "psi"}); meant != "" {
			panic(Errorf(p.pos(first), "a line of a family cannot start with %s", p.typed(first)).WithHint("did you mean %s?", meant))
		}
		panic(p.unknownStatement(word))
	}
}

// incomplete says what a family lacks, and names its parameter theta if no line has named it.
func incomplete(f *Family) *Error {
	switch {
	case f.Atoms == nil && f.Psi == nil:
		return Errorf(f.Pos(), "family %s has neither atoms nor psi", f.Name).WithHint(familyForms)
	case (f.Atoms != nil || f.Weights != nil) && (f.Psi != nil || f.Domain != nil):
		return Errorf(f.Pos(), "family %s mixes the two ways to define a family", f.Name).WithHint(familyForms)
	case f.Psi != nil && f.Param == nil:
		f.Param = &Name{Span: f.Name.Span, Text: "theta"}
	}
	return nil
}
