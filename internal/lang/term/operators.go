package term

import "github.com/lemmacheck/lemmacheck/internal/lang/syntax"

const arrays = Number | Vector | Matrix

func (c *checker) unary(e *syntax.Unary, in *env) Expr {
	x := c.expr(e.X, in)
	n := &Arithmetic{Op: e.Op}
	return c.operation(n, &n.node, &n.Operands, e, Typing{}, []Expr{x}, func(t *Typing) Sort {
		if e.Op == syntax.Not {
			return t.need(0, Condition, "not applies to a condition").Sort
		}
		x := t.need(0, arrays, "a sign applies to numbers").Sort
		x.Value = Length{}
		return x
	})
}

func (c *checker) binary(e *syntax.Binary, in *env) Expr {
	switch e.Op {
	case syntax.And, syntax.Or, syntax.Implies:
		rule := string(e.Op) + " joins conditions"
		return &Connective{node{e, Of(Condition)}, e.Op, c.needing(e.X, in, Condition, rule), c.needing(e.Y, in, Condition, rule)}
	case syntax.In:
		return c.membership(e, in)
	case syntax.Through:
		return notAValue(e)
	}
	n, args := &Arithmetic{Op: e.Op}, []Expr{c.expr(e.X, in), c.expr(e.Y, in)}
	c.noteOperator(e, args[0].Sort(), args[1].Sort())
	return c.operation(n, &n.node, &n.Operands, e, Typing{At: e.OpPos, Name: string(e.Op)}, args, func(t *Typing) Sort {
		rule := t.Name + " applies to numbers"
		x, y := t.need(0, arrays, rule), t.need(1, arrays, rule)
		switch {
		case e.Op == syntax.MatMul:
			return matrixProduct(t, x, y)
		case x.Is(Matrix) || y.Is(Matrix):
			t.Fail(matrixMisuse(e, x, y))
		case e.Op == syntax.Mul && x.Is(Vector) && y.Is(Vector):
			if sign := (syntax.Span{Start: e.OpPos, End: e.Y.Pos().Offset}).Verbatim(); sign[0] != '*' {
				t.Fail(syntax.Errorf(e.OpPos, "%c between two vectors has more than one reading", []rune(sign)[0]).
					WithHint("write dot(u, v) for the inner product, or u*v for the product entry by entry"))
			}
		}
		result := t.broadcast(x, y)
		result.Whole = x.Whole && y.Whole && e.Op != syntax.Div && e.Op != syntax.Pow
		return result
	})
}

// matrixMisuse is nil for the operations on a matrix that have one reading.
func matrixMisuse(e *syntax.Binary, x, y Operand) *syntax.Error {
	fail := func(cause string) *syntax.Error { return syntax.Errorf(e.OpPos, "%s", cause) }
	scaled := x.Is(Number) || y.Is(Number)
	switch {
	case (e.Op == syntax.Add || e.Op == syntax.Sub) && scaled:
		return fail(string(e.Op) + " cannot join a matrix and a number").WithHint("for a multiple of the identity, write s*eye(d)")
	case e.Op == syntax.Mul && !scaled:
		return fail("* only scales a matrix by a number").WithHint("for the matrix product, write %s @ %s", syntax.Quote(x.At), syntax.Quote(y.At))
	case e.Op == syntax.Div && !y.Is(Number):
		return fail("/ only divides a matrix by a number").WithHint("write A @ inv(B)")
	case e.Op == syntax.Pow && !x.Is(Matrix):
		return fail("a matrix cannot be an exponent").WithHint("for the matrix exponential, write expm(%s)", syntax.Quote(y.At))
	case e.Op == syntax.Pow:
		return fail("^ does not apply to a matrix").
			WithHint("write %s @ %[1]s for its square, inv(%[1]s) for its inverse, transpose(%[1]s) for its transpose", syntax.Quote(x.At))
	}
	return nil
}

// matrixProduct takes a vector as a row on the left and as a column on the right.
func matrixProduct(t *Typing, x, y Operand) Sort {
	for _, side := range []Operand{x, y} {
		if side.Is(Number) {
			t.Fail(mismatch(side, Vector|Matrix, "@ multiplies matrices and vectors").WithHint("scale by a number with *"))
		}
	}
	inner := x.Rows
	if x.Is(Matrix) {
		inner = x.Cols
	}
	if t.differ(inner, y.Rows) {
		t.Fail(syntax.Errorf(t.At, "@ needs the inner lengths to be equal, but %s is %s and %s is %s", syntax.Quote(x.At), x.Sort, syntax.Quote(y.At), y.Sort))
	}
	switch {
	case x.Is(Matrix) && y.Is(Matrix):
		return MatrixOf(x.Rows, y.Cols)
	case x.Is(Matrix):
		return VectorOf(x.Rows)
	case y.Is(Matrix):
		return VectorOf(y.Cols)
	}
	return Of(Number)
}

// chain compares numbers, or whole arrays for equality.
func (c *checker) chain(e *syntax.Chain, in *env) Expr {
	const rule = "a comparison is between numbers"
	n := &Comparison{Chain: e}
	return c.operation(n, &n.node, &n.Operands, e, Typing{}, c.exprs(e.Terms, in), func(t *Typing) Sort {
		for i, op := range e.Ops {
			x, y := t.need(i, arrays, rule), t.need(i+1, arrays, rule)
			if op != syntax.Equal && op != syntax.Unequal || x.Is(Number) || y.Is(Number) {
				t.need(i, Number, rule)
				t.need(i+1, Number, rule)
			}
			t.At, t.Name = x.At.Pos(), string(op)
			t.agree(x, y)
		}
		return Of(Condition)
	})
}

const listRule = "a list holds numbers or rows"

func (c *checker) list(e *syntax.List, in *env) Expr {
	n, items := &List{}, c.exprs(e.Items, in)
	if len(items) > 0 && items[0].Sort().Is(RandomVariable) {
		return c.jointly(e, items)
	}
	return c.operation(n, &n.node, &n.Operands, e, Typing{Name: "a list"}, items, func(t *Typing) Sort {
		item := Of(Number)
		for i := range t.Args {
			item, t.At = t.need(i, Number|Vector, listRule).Sort, t.Args[i].At.Pos()
			if i > 0 {
				t.agree(t.Args[0], t.Args[i])
			}
		}
		return stacked(item, Constant(len(t.Args)))
	})
}

// stacked is the sort of a list of so many items.
func stacked(item Sort, count Length) (s Sort) {
	if n, constant := count.Value(); item.Kinds&Number != 0 || !constant || n == 0 {
		s = VectorOf(count)
	}
	if item.Kinds&Vector != 0 {
		s = Join(s, MatrixOf(count, item.Rows))
	}
	return s
}

// choice is the builtin if. Its sort is that of either branch, since the size may settle the condition.
func (c *checker) choice(e *syntax.Call, in *env) Expr {
	cond, branches := c.needing(e.Args[0], in, Condition, "if starts with a condition"), c.exprs(e.Args[1:], in)
	sort := Join(branches[0].Sort(), branches[1].Sort())
	n := &Choice{node: node{e, Join(sort, sort.asNumbers())}, Cond: cond, inPart: c.part != nil}
	n.Operands = Operands{Args: branches, typing: Typing{At: e.Pos(), Name: "if"}, rule: func(t *Typing) Sort {
		if t.Args[0].Is(Condition) {
			return t.need(1, Condition, "the branches of an if are of one kind").Sort
		}
		const rule = "an if whose condition varies chooses between numbers, vectors, matrices or conditions"
		return t.broadcast(t.need(0, arrays, rule), t.need(1, arrays, rule))
	}}
	_, _ = n.settle()
	return n
}

func (c *checker) index(e *syntax.Index, in *env) Expr {
	n := &Index{}
	for _, index := range e.Indices {
		n.Positions = append(n.Positions, c.position(index, in))
	}
	return c.operation(n, &n.node, &n.Operands, e, Typing{}, []Expr{c.expr(e.X, in)}, func(t *Typing) Sort {
		if t.Args[0].Is(Sequence) {
			return termsAt(t, t.Args[0], n.Positions)
		}
		return entriesAt(t, n.Positions)
	})
}

func (c *checker) position(e syntax.Expr, in *env) Position {
	if slice, ok := e.(*syntax.Binary); ok && slice.Op == syntax.Through {
		return Position{e, c.needing(slice.X, in, Number, "the start of a slice is a number"), c.needing(slice.Y, in, Number, "the end of a slice is a number")}
	}
	return Position{Node: e, From: c.needing(e, in, Number, "an index is a number")}
}

// countBetween is the number of integers from one number to another.
func countBetween(from, to Expr) Length {
	if from.Sort().Value != Constant(1) {
		return Length{}
	}
	return to.Sort().Value
}

func entriesAt(t *Typing, positions []Position) Sort {
	const rule = "only a vector, a matrix or a seq has entries"
	if x := t.Args[0]; x.Is(Number) {
		t.Fail(mismatch(x, Vector, rule).WithHint("for a product, write %s*(...): square brackets do not group", syntax.Quote(x.At)))
	}
	x := t.need(0, Vector|Matrix, rule)
	dims := []Length{x.Rows}
	if x.Is(Matrix) {
		dims = append(dims, x.Cols)
	}
	if len(positions) > len(dims) {
		t.Fail(syntax.Errorf(positions[len(dims)].Pos(), "too many indices: %s is %s", syntax.Quote(x.At), x.Sort))
		return Sort{}
	}
	var kept []Length
	for _, p := range positions {
		if p.To != nil {
			kept = append(kept, countBetween(p.From, p.To))
		}
	}
	return arrayOf(append(kept, dims[len(positions):]...))
}

// arrayOf is the sort of an array with up to two dimensions.
func arrayOf(dims []Length) Sort {
	switch len(dims) {
	case 0:
		return Of(Number)
	case 1:
		return VectorOf(dims[0])
	}
	return MatrixOf(dims[0], dims[1])
}

func termsAt(t *Typing, seq Operand, positions []Position) Sort {
	p, terms := positions[0], Of(arrays)
	if seq.Terms != nil {
		terms = *seq.Terms
	}
	switch {
	case len(positions) > 1:
		t.Fail(syntax.Errorf(positions[1].Pos(), "a seq has one index").WithHint("for an entry of a term, write %s[t][i]", syntax.Quote(seq.At)))
	case p.To != nil && terms.Is(Matrix):
		t.Fail(syntax.Errorf(seq.At.Pos(), "%s, but the terms of %s are matrices", listRule, syntax.Quote(seq.At)))
	case p.To != nil:
		return stacked(terms, countBetween(p.From, p.To))
	}
	return terms
}
