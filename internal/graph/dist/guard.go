package dist

// belowInf is the condition x < inf, at points where x is defined.
func (b *Builder) belowInf(x node) node {
	if !b.g.MayBeInfinite(x) {
		return b.g.Bool(true)
	}
	return b.g.Less(x, b.g.Inf())
}

func (b *Builder) finite(x node, name string) check {
	holds := b.g.Bool(true)
	if !b.g.IsReal(x) {
		holds = b.g.Less(b.g.Abs(x), b.g.Inf())
	}
	return must(holds, name+" must be finite")
}

func (b *Builder) positive(x node, name string) check {
	return must(b.g.And(b.g.Less(b.zero, x), b.belowInf(x)), name+" must be positive and finite")
}

func (b *Builder) nonNegative(x node, name string) check {
	return must(b.g.And(b.g.LessEq(b.zero, x), b.belowInf(x)), name+" must be finite and not negative")
}

func (b *Builder) probability(p node, name string) check {
	return must(b.g.And(b.g.LessEq(b.zero, p), b.g.LessEq(p, b.one)), name+" must be in [0, 1]")
}

// count checks a number of trials, at which the sum over a binomial law ends.
func (b *Builder) count(n node, name string) check {
	return check{holds: b.g.And(b.nonNegative(n, name).holds, b.g.IsInteger(n)), reason: name + " must be a whole number, 0 or more", ofMass: true}
}

// isDefined is a condition that holds wherever n has a value, and has none elsewhere.
func (b *Builder) isDefined(n node) node {
	if b.g.Op(n).IsCondition() {
		n = b.indicator(n)
	}
	return b.g.LessEq(n, b.g.Inf())
}

// mayBeUndefined is false only if n has a value wherever it is used.
func (b *Builder) mayBeUndefined(n node) bool { return !b.g.IsReal(n) && !b.Knows(b.isDefined(n)) }

// same is the condition x == y for numbers that the checks have shown to be defined.
func (b *Builder) same(x, y node) node {
	if x == y {
		return b.g.Bool(true)
	}
	return b.g.Equal(x, y)
}

// minus is x - y for numbers that the checks have shown to be finite.
func (b *Builder) minus(x, y node) node {
	if x == y {
		return b.zero
	}
	return b.g.Sub(x, y)
}

// scaled is weight·value, where a weight of 0 hides a value that is infinite or undefined.
func (b *Builder) scaled(weight, value node) node {
	if b.g.IsReal(value) {
		return b.g.Mul(weight, value)
	}
	return b.g.If(b.g.Equal(weight, b.zero), b.zero, b.g.Mul(weight, value))
}
