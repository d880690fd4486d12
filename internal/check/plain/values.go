package plain

import (
	"fmt"
	"slices"
	"strings"
)

// value is a *num, a list, an unsized, a function, a *sequence, a *law, a *family or a *domain.
type value interface{ isValue() }

// list is a vector, or a matrix as the list of its rows. Each entry is defined or not by itself.
type list []value

// unsized is a number that may stand for a vector of that number, such as an empty sum of vectors.
// It has no length, so we abstain from whatever depends on one.
type unsized struct{ *num }

// function is a let or a def with parameters, or a builtin.
type function func(args []lazy) value

// lazy gives a value that is computed when it is first used.
type lazy func() value

func (*num) isValue()      {}
func (list) isValue()      {}
func (function) isValue()  {}
func (*sequence) isValue() {}
func (*law) isValue()      {}
func (*family) isValue()   {}
func (*domain) isValue()   {}

// abstention is the panic with which the interpreter gives up on an expression.
type abstention struct{ why string }

func abstain(why string) abstention { return abstention{why} }

// attempt runs f, and says why if it abstains.
func attempt(f func()) (why string) {
	defer func() {
		if r := recover(); r != nil {
			a, ok := r.(abstention)
			if !ok {
				panic(r)
			}
			why = a.why
		}
	}()
	f()
	return ""
}

// as abstains unless v is a T. The claim has been type checked, so it is then something that we do not know.
func as[T value](v value) T {
	t, ok := v.(T)
	if !ok {
		panic(abstain("a value of an unexpected sort"))
	}
	return t
}

// number reads v where the language allows only a number.
func number(v value) *num {
	if u, ok := v.(unsized); ok {
		return u.num
	}
	return as[*num](v)
}

// count reads a length.
func (r *reader) count(v value) int {
	n, ok := number(v).integer()
	if !ok || n < 0 {
		panic(abstain("a length that is not a whole number"))
	}
	r.spend(n)
	return n
}

// entries lists the numbers in a number, a vector or a matrix.
func entries(v value) (xs []*num) {
	items, ok := v.(list)
	if !ok {
		return []*num{as[*num](v)}
	}
	for _, item := range items {
		if x, ok := item.(*num); ok {
			xs = append(xs, x)
		} else {
			xs = append(xs, entries(item)...)
		}
	}
	return xs
}

func mapped[A, B any](xs []A, f func(A) B) []B {
	ys := make([]B, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return ys
}

func vector(xs []*num) list { return mapped(xs, func(x *num) value { return x }) }

func generate[T value](n int, at func(i int) T) list {
	items := make(list, n)
	for i := range items {
		items[i] = at(i)
	}
	return items
}

// listOf makes a list of items. Beside a number, an unsized item is a number too.
func listOf(items []value) list {
	if slices.ContainsFunc(items, func(v value) bool { _, ok := v.(*num); return ok }) {
		return vector(mapped(items, number))
	}
	return items
}

// each applies f entry by entry.
func (r *reader) each(v value, f func(*num) *num) value {
	return r.zip(v, zero, func(x, _ *num) *num { return f(x) })
}

// zip applies f entry by entry, and repeats a number to the length of a list.
func (r *reader) zip(a, b value, f func(x, y *num) *num) value {
	as, aIsList := a.(list)
	bs, bIsList := b.(list)
	if !aIsList && !bIsList {
		r.spend(1)
		_, aIsUnsized := a.(unsized)
		_, bIsUnsized := b.(unsized)
		if aIsUnsized || bIsUnsized {
			return unsized{f(number(a), number(b))}
		}
		return f(number(a), number(b))
	}
	if aIsList && bIsList && len(as) != len(bs) {
		panic(abstain("two lengths that differ"))
	}
	item := func(items list, isList bool, whole value, i int) value {
		if isList {
			return items[i]
		}
		return number(whole)
	}
	return generate(max(len(as), len(bs)), func(i int) value { return r.zip(item(as, aIsList, a, i), item(bs, bIsList, b, i), f) })
}

// filled has the dimensions of v, and x for every entry.
func (r *reader) filled(v value, x *num) value { return r.each(v, func(*num) *num { return x }) }

// equal compares whole vectors and matrices.
func (r *reader) equal(a, b value) *num {
	same := r.zip(a, b, func(x, y *num) *num { return is(x, level, y) })
	if _, ok := same.(list); !ok {
		return number(same)
	}
	return allOf(entries(same)...)
}

func (items list) String() string {
	return "[" + strings.Join(mapped(items, func(v value) string { return fmt.Sprint(v) }), ", ") + "]"
}
