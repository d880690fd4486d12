package verifytest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/graph/dist"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/propose/inputs"
)

// Input gives a value to each name of a [Formula]'s for lines. A method fails the test if
// its name is not one of them, or is of another kind. Slices are copies, free to change.
type Input struct {
	bindings []problem.Binding
	values   []float64
}

// misuse is what an Input panics with, to be told from a panic of the function under test.
type misuse string

// String writes the input as "x = 0.5, p = [1, 0]". Each decimal reads back as the same float64.
func (in Input) String() string { return inputs.Describe(in.bindings, in.values) }

// Float is the value of a number.
func (in Input) Float(name string) float64 {
	entries, _ := in.array(name, 0, "a number")
	return entries[0]
}

// Int is the value of a whole number.
func (in Input) Int(name string) int {
	x := in.Float(name)
	if x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		panic(misuse(fmt.Sprintf("%s is not a whole number that fits an int", name)))
	}
	return int(x)
}

// Vector is the value of a vector, or of a point on a simplex.
func (in Input) Vector(name string) []float64 {
	entries, _ := in.array(name, 1, "a vector")
	return entries
}

// Matrix is the rows of a matrix.
func (in Input) Matrix(name string) [][]float64 {
	entries, dims := in.array(name, 2, "a matrix")
	return slices.Collect(slices.Chunk(entries, max(dims[1], 1)))
}

// Family is the value of a family. One that a claim file declares has only its Name.
func (in Input) Family(name string) Family {
	e, _ := syntax.ParseExpr(name, in.text(name))
	var args []syntax.Expr
	if call, ok := e.(*syntax.Call); ok {
		e, args = call.Fun, call.Args
	}
	head, isName := e.(*syntax.Name)
	if !isName {
		panic(misuse(name + " is not a family"))
	}
	arg := func(i int) []float64 {
		entries, _ := evaluate(name, args[i].String(), "a family with constant parameters")
		return entries
	}
	f := Family{Name: head.Text}
	if len(args) != len(f.params()) {
		return f
	}
	for i, p := range f.params() {
		switch entries := arg(i); p.Range {
		case dist.Trials:
			f.N = int(entries[0])
		case dist.Positive:
			f.K = entries[0]
		case dist.Atoms:
			f.Atoms = entries
		case dist.Weights:
			f.Weights = entries
		}
	}
	return f
}

func (in Input) text(name string) string {
	var names []string
	for _, b := range in.bindings {
		if names = append(names, b.Name); b.Name == name {
			return b.Value.Write(inputs.Decimals(in.values))
		}
	}
	panic(misuse(fmt.Sprintf("no for line binds %s; the names are: %s", name, strings.Join(names, ", "))))
}

func (in Input) array(name string, rank int, kind string) (entries []float64, dims []int) {
	if entries, dims = evaluate(name, in.text(name), kind); len(dims) != rank {
		panic(misuse(name + " is not " + kind))
	}
	return entries, dims
}

// evaluate reads a value from its text, which is all that there is of one that the shape fixed.
func evaluate(name, text, kind string) (entries []float64, dims []int) {
	g, nodes, dims, err := instance.Expression(text)
	if err != nil {
		panic(misuse(name + " is not " + kind))
	}
	for _, n := range nodes {
		entries = append(entries, inputs.NearestFloat(g, n))
	}
	return entries, dims
}
