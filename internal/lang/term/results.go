package term

// These rules give the results of builtins, whose arguments have been checked against their parameters.

// Gives is the rule of a result of one kind.
func Gives(kind Kind) Rule { return func(*Typing) Sort { return Of(kind) } }

// Entrywise works entry by entry on all the arguments, and repeats those that are numbers.
func Entrywise(t *Typing) Sort { return t.broadcast(t.Args...) }

// Like is the rule of a result with the dimensions of argument i.
func Like(i int) Rule { return func(t *Typing) Sort { return t.broadcast(t.Args[i]) } }

// EntryForEntry gives a vector as long as the first argument.
func EntryForEntry(t *Typing) Sort { return VectorOf(t.Args[0].Count()) }

// Paired is Gives, where the last two arguments must have as many entries.
func Paired(kind Kind) Rule {
	return func(t *Typing) Sort {
		if x, y := t.Args[len(t.Args)-2], t.Args[len(t.Args)-1]; t.differ(x.Count(), y.Count()) {
			t.Fail(t.disagreement(x, y))
		}
		return Of(kind)
	}
}

// Extreme is the rule of min and max: over the entries of one argument, or entry by entry over several.
func Extreme(t *Typing) Sort {
	if len(t.Args) == 1 {
		return Of(Number)
	}
	for i := range t.Args {
		t.need(i, Entries.kinds, t.Name+" "+Entries.rule)
	}
	return Entrywise(t)
}

// Coordinates gives a law with an independent coordinate for each entry of its parameters.
func Coordinates(t *Typing) Sort {
	if parameters := Entrywise(t); parameters.Is(Vector) {
		return Sort{Kinds: VectorLaw, Rows: parameters.Rows}
	}
	return Of(Law)
}

// Divergence gives a number. Those of its arguments that are laws on 1..k must agree on k.
func Divergence(t *Typing) Sort {
	var listed []Operand
	for _, x := range t.Args {
		if x.Is(Vector | Matrix | Probabilities) {
			listed = append(listed, Operand{x.asNumbers(), x.At})
		}
	}
	for i := 1; i < len(listed); i++ {
		t.agree(listed[0], listed[i])
	}
	return Of(Number)
}

// Mixture is the rule of mix(s, P, Q).
func Mixture(t *Typing) Sort {
	Divergence(t)
	switch p, q := t.Args[1], t.Args[2]; {
	case p.Is(VectorLaw):
		return p.Sort
	case p.Is(Law) || q.Is(Law|VectorLaw):
		return Of(Law)
	case p.Is(Matrix):
		return Of(Probabilities)
	default:
		return Sort{Kinds: Probabilities, Rows: p.Rows}
	}
}

// Sample is the rule of iid(P, n).
func Sample(t *Typing) Sort {
	if t.Args[0].Is(VectorLaw) {
		return Of(VectorLaw)
	}
	return Sort{Kinds: VectorLaw, Rows: t.Args[1].Value}
}

// AtPoint is the rule of pdf(P, x): a number, or one for each entry of x if P is the law of a number.
func AtPoint(t *Typing) Sort {
	if t.Args[0].Is(VectorLaw) {
		return Of(Number)
	}
	return t.broadcast(t.Args[1])
}

// Diagonal is the rule of diag: a matrix from a vector, or a vector from a square matrix.
func Diagonal(t *Typing) Sort {
	x := t.Args[0]
	if !x.Is(Matrix) {
		return MatrixOf(x.Count(), x.Count())
	}
	t.needSquare(x)
	return VectorOf(x.Rows)
}
