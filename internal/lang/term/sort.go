package term

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// Kind is a set of kinds of value.
type Kind uint16

// The kinds.
const (
	Number Kind = 1 << iota
	Vector
	Matrix
	Probabilities // a law on 1..k that is also the vector of its probabilities: a mix of such vectors
	Law           // of a number
	VectorLaw
	Condition
	Family
	Sequence
	NumberFunction // a real function of a number, as in functions(reals)
	VectorFunction // a real function of a vector, as in functions(d)
	ConvexSet
	RandomVariable // one, or several taken together
	Function       // a builtin, a def or a let that is not applied
	allKinds       = Function<<1 - 1

	// RealFunction is a function that is a value of its own: it has a gradient and properties.
	RealFunction = NumberFunction | VectorFunction

	numeric = Number | Vector | Matrix | Probabilities
	laws    = Probabilities | Law | VectorLaw
	sized   = Vector | Matrix | Probabilities | VectorLaw | VectorFunction | ConvexSet
)

// Length is a constant, the value of a for variable, or unknown. The zero Length is unknown.
type Length struct {
	Variable *resolve.Symbol
	n        int
	constant bool
}

// Constant is the length n.
func Constant(n int) Length { return Length{n: n, constant: true} }

// Value gives a constant length.
func (l Length) Value() (n int, ok bool) { return l.n, l.constant }

// IsKnown reports whether the length is a constant or a variable.
func (l Length) IsKnown() bool { return l != Length{} }

func (l Length) String() string {
	switch {
	case l.constant:
		return strconv.Itoa(l.n)
	case l.Variable != nil:
		return l.Variable.Name
	}
	return "?"
}

// Sort says what values an expression can have. It has several Kinds where the size decides among them,
// as in if(d == 1, v[1], v), and none where the expression has a fault.
type Sort struct {
	Kinds Kind
	// Whole says that a number is an integer, and Value is that number as a length.
	Whole bool
	Value Length
	// Rows is the length of a vector, of a draw, of a function's argument, of a set's points or of a law on 1..k, or the height of a matrix.
	Rows, Cols Length
	Terms      *Sort             // of a seq
	Functions  []*resolve.Symbol // that a function may be
}

// Of is the sort of one kind, with unknown lengths.
func Of(kind Kind) Sort { return Sort{Kinds: kind} }

// VectorOf is the sort of the vectors of one length.
func VectorOf(length Length) Sort { return Sort{Kinds: Vector, Rows: length} }

// MatrixOf is the sort of the matrices of one size.
func MatrixOf(rows, cols Length) Sort { return Sort{Kinds: Matrix, Rows: rows, Cols: cols} }

// Is reports whether the sort has some kind, and none but the given ones.
func (s Sort) Is(kinds Kind) bool { return s.Kinds != 0 && s.Kinds&^kinds == 0 }

// Count is the number of entries of a vector, where a number counts as one.
func (s Sort) Count() Length {
	if s.Is(Number) {
		return Constant(1)
	}
	return s.Rows
}

// Admits reports whether a value of the given sort, whose lengths are constants, is of this one.
// valueOf gives the value of a variable that stands for a length, where that is fixed.
func (s Sort) Admits(actual Sort, valueOf func(*resolve.Symbol) (n int, fixed bool)) bool {
	agrees := func(want, got Length) bool {
		if want.Variable != nil {
			n, fixed := valueOf(want.Variable)
			return !fixed || max(n, 0) == got.n
		}
		return !want.constant || want == got
	}
	return s.Kinds&actual.Kinds != 0 &&
		(actual.Kinds&sized == 0 || agrees(s.Rows, actual.Rows)) && (actual.Kinds != Matrix || agrees(s.Cols, actual.Cols))
}

// only keeps the given kinds, and what is known of those.
func (s Sort) only(kinds Kind) Sort {
	part := Sort{Kinds: s.Kinds & kinds}
	if part.Kinds&Number != 0 {
		part.Whole, part.Value = s.Whole, s.Value
	}
	if part.Kinds&sized != 0 {
		part.Rows = s.Rows
	}
	if part.Kinds&Matrix != 0 {
		part.Cols = s.Cols
	}
	if part.Kinds&Sequence != 0 {
		part.Terms = s.Terms
	}
	if part.Kinds&Function != 0 {
		part.Functions = s.Functions
	}
	return part
}

// alternatives splits a sort into those of one kind each.
func (s Sort) alternatives() (parts []Sort) {
	for rest := s.Kinds; rest != 0; rest &= rest - 1 {
		parts = append(parts, s.only(1<<bits.TrailingZeros16(uint16(rest))))
	}
	return parts
}

// asNumbers reads a law on 1..k as its vector.
func (s Sort) asNumbers() Sort {
	if s.Kinds&Probabilities != 0 {
		s.Kinds = s.Kinds&^Probabilities | Vector
	}
	return s
}

// Join is the sort of the values that have either.
func Join(a, b Sort) Sort {
	common := func(kinds Kind, x, y Length) Length {
		switch {
		case a.Kinds&kinds == 0:
			return y
		case b.Kinds&kinds == 0 || x == y:
			return x
		}
		return Length{}
	}
	s := Sort{
		Kinds: a.Kinds | b.Kinds, Terms: a.Terms, Functions: a.Functions,
		Value: common(Number, a.Value, b.Value), Rows: common(sized, a.Rows, b.Rows), Cols: common(Matrix, a.Cols, b.Cols),
	}
	s.Whole = s.Kinds&Number != 0 && (a.Whole || a.Kinds&Number == 0) && (b.Whole || b.Kinds&Number == 0)
	if b.Terms != nil {
		s.Terms = new(Join(a.terms(), *b.Terms))
	}
	for _, f := range b.Functions {
		if !slices.Contains(s.Functions, f) {
			s.Functions = append(slices.Clip(s.Functions), f)
		}
	}
	return s
}

// terms is the sort of the terms of a seq.
func (s Sort) terms() Sort {
	if s.Terms == nil {
		return Sort{}
	}
	return *s.Terms
}

// key is the same for equal sorts, and only for those.
func (s Sort) key() string {
	key := fmt.Sprintf("%d %t", s.Kinds, s.Whole)
	for _, l := range []Length{s.Value, s.Rows, s.Cols} {
		key += " " + l.String() // a claim has one variable of each name
	}
	for _, f := range s.Functions {
		key += fmt.Sprintf(" %p", f)
	}
	if s.Terms != nil {
		key += " of " + s.Terms.key()
	}
	return key + ";"
}

// String completes "x is ..." in a message.
func (s Sort) String() string {
	switch {
	case s.Kinds&Vector != 0 && s.Rows.IsKnown():
		return "a vector of length " + s.Rows.String()
	case s.Kinds&Vector != 0:
		return "a vector"
	case s.Kinds&Matrix != 0 && s.Rows.IsKnown() && s.Cols.IsKnown():
		return fmt.Sprintf("a %s by %s matrix", s.Rows, s.Cols)
	case s.Kinds&Matrix != 0:
		return "a matrix"
	case s.Kinds&Number != 0:
		return "a number"
	case s.Kinds&laws != 0:
		return "a distribution"
	case s.Kinds&Condition != 0:
		return "a condition"
	case s.Kinds&Family != 0:
		return "a family"
	case s.Kinds&Sequence != 0:
		return "a seq"
	case s.Kinds&NumberFunction != 0:
		return "a function of a number"
	case s.Kinds&VectorFunction != 0:
		return "a function of " + VectorOf(s.Rows).String()
	case s.Kinds&ConvexSet != 0:
		return "a set of vectors"
	case s.Kinds&RandomVariable != 0:
		return "a random variable"
	}
	return "a function"
}
