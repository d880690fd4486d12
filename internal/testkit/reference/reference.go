// Package reference gives tests the values that were computed outside lemmacheck:
// quantities from the two papers, to 40 digits, which generate.py computes with mpmath.
package reference

import (
	_ "embed" // for values.json
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
)

//go:embed values.json
var valuesJSON []byte

// Value is one quantity, to 40 significant digits.
type Value struct {
	ID     string
	Inputs map[string]string
	Value  string
}

// WithPrefix lists the values whose ids start with prefix.
func WithPrefix(prefix string) []Value {
	var file struct{ Values []Value }
	if err := json.Unmarshal(valuesJSON, &file); err != nil {
		panic(err)
	}
	return slices.DeleteFunc(file.Values, func(v Value) bool { return !strings.HasPrefix(v.ID, prefix) })
}

// Get is the value of an id, which must exist.
func Get(id string) Value {
	for _, v := range WithPrefix(id) {
		if v.ID == id {
			return v
		}
	}
	panic("reference: no value " + id)
}

// Matches reports whether all of x agrees with v to so many significant digits, or
// decimal places if v is 0.
func (v Value) Matches(x bigival.Interval, digits int) bool {
	const prec = 256
	exact, ok := new(big.Rat).SetString(v.Value)
	if !ok {
		panic("reference: " + v.ID + " is not a number")
	}
	want, allowed := bigival.Rat(exact, prec), bigival.PowInt(bigival.Point(10), -digits, prec)
	if exact.Sign() != 0 {
		allowed = bigival.Mul(allowed, bigival.Abs(want, prec), prec)
	}
	return bigival.LessEq(bigival.Abs(bigival.Sub(x, want, prec), prec), allowed).Holds()
}
