package term

import (
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// binder types a builtin around "Body for ...".
func (c *checker) binder(call *syntax.Call, s *Signature, e *syntax.Comprehension, in *env) Expr {
	n := &Binder{node: node{source: call}, Signature: s}
	var err *syntax.Error
	if s.Binds.Over == Draws {
		n.Clauses, in, err = c.draws(s.Name, e, in)
	} else {
		n.Clauses, in, err = c.clauses(e, in, s.Binds.Over == Discrete)
	}
	if err != nil {
		return ill(call, err)
	}
	n.Body = c.narrowed(c.expr(e.Body, in), func(t *Typing) Sort {
		class, x := s.Binds.Body, t.Args[0]
		switch {
		case x.Is(Condition) && class.kinds != Condition && s.Binds.Over == Draws:
			t.Fail(mismatch(x, class.kinds, s.Name+" "+class.rule).WithHint("for its probability, write Pr(%s)", syntax.Quote(e)))
		case x.Is(Matrix) && class == Entries:
			t.Fail(mismatch(x, class.kinds, s.Name+" takes numbers or vectors").WithHint("write a product of matrices as a seq, with @"))
		}
		return t.need(0, class.kinds, s.Name+" "+class.rule).Sort
	})
	body := n.Body.Sort()
	switch n.sort = (Sort{Kinds: body.Kinds, Rows: body.Rows, Cols: body.Cols}); {
	case s.Binds.Gives != 0:
		n.sort = Of(s.Binds.Gives)
	case s.Binds.Over != Draws:
		n.sort.Kinds |= Number // with no terms, and none that shows their dimensions
	}
	return n
}

// listing types [Body for ...].
func (c *checker) listing(e *syntax.Comprehension, in *env) Expr {
	clauses, in, err := c.clauses(e, in, true)
	if err != nil {
		return ill(e, err)
	}
	var count Length
	if only := clauses[0]; len(clauses) == 1 && len(only.Symbols) == 1 && only.Filter == nil {
		switch d := only.Domain.(type) {
		case *Integers:
			count = countBetween(d.Lo, d.Hi)
		case *EntriesOf:
			count = d.X.Sort().Rows
		}
	}
	body := c.needing(e.Body, in, Number|Vector, listRule)
	return &Binder{node: node{e, stacked(body.Sort(), count)}, Clauses: clauses, Body: body}
}

func (c *checker) clauses(e *syntax.Comprehension, in *env, finite bool) (clauses []Clause, inner *env, err *syntax.Error) {
	for _, written := range e.Clauses {
		if written.Drawn {
			return nil, nil, syntax.Errorf(written.Names[0].Pos(), "only E, Var and Pr draw with ~").WithHint("write for %s in ...", written.Names[0])
		}
		clause := Clause{Domain: c.domain(written.Domain, in, finite)}
		if clause.Symbols, in = bind(written, clause.Domain.Member(), in); written.Filter != nil {
			clause.Filter = c.needing(written.Filter, in, Condition, "a filter is a condition")
		}
		clauses = append(clauses, clause)
	}
	return clauses, in, nil
}

func bind(clause *syntax.Clause, sort Sort, in *env) (symbols []*resolve.Symbol, inner *env) {
	for _, name := range clause.Names {
		symbols, in = append(symbols, resolve.SymbolOf(name)), in.with(resolve.SymbolOf(name), sort)
	}
	return symbols, in
}

func (c *checker) draws(name string, e *syntax.Comprehension, in *env) (clauses []Clause, inner *env, err *syntax.Error) {
	for _, written := range e.Clauses {
		if !written.Drawn {
			return nil, nil, syntax.Errorf(written.Names[0].Pos(), "%s draws from a distribution", name).
				WithHint("write for %s ~ P; for an average over a range, use mean", written.Names[0])
		}
		if written.Filter != nil {
			return nil, nil, syntax.Errorf(written.Filter.Pos(), "%s takes no filter", name).
				WithHint("to condition on an event, write E(if(COND, x, 0) for ...)/Pr(COND for ...)")
		}
		clause := Clause{Law: c.narrowed(c.expr(written.Domain, in), func(t *Typing) Sort {
			if t.Args[0].Is(Matrix) {
				t.Fail(mismatch(t.Args[0], laws, "a draw is from a distribution on numbers or vectors").
					WithHint("for a joint law J, write sum(J[i, j]*f(i, j) for i in 1..m for j in 1..n)"))
			}
			return t.need(0, ALaw.kinds, name+" "+ALaw.rule).Sort
		})}
		clause.Symbols, in = bind(written, drawFrom(clause.Law.Sort()), in)
		clauses = append(clauses, clause)
	}
	return clauses, in, nil
}

func drawFrom(law Sort) (draw Sort) {
	if law.Kinds&^VectorLaw != 0 {
		draw = Of(Number)
	}
	if law.Kinds&VectorLaw != 0 {
		draw = Join(draw, VectorOf(law.Rows))
	}
	return draw
}
