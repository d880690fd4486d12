// Package formula evaluates the defs of a claim file on floats, so that Go code
// computes the very formulas that the claims verify.
package formula

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/propose/floateval"
)

// Library is the defs of one file.
type Library struct{ file *instance.File }

// Parse reads the text of a claim file that imports nothing.
func Parse(text string) (*Library, error) {
	file, err := instance.Load("formula", []byte(text), nil)
	return &Library{file}, err
}

// Of is the defs of a file that has been loaded.
func Of(file *instance.File) *Library { return &Library{file} }

// Func is a def with scalar arguments. It is for one goroutine.
type Func struct {
	program     *machine.Program
	floats      *floateval.Evaluator
	arity       int
	isCondition bool
}

// Func compiles a def.
func (l *Library) Func(name string) (*Func, error) {
	g, n, arity, err := l.file.Func(name)
	if err != nil {
		return nil, err
	}
	f := &Func{arity: arity, isCondition: g.Op(n).IsCondition()}
	if err := expr.Guard(func() { f.program = machine.Compile(g, n) }); err != nil {
		return nil, err
	}
	return f.Clone(), nil
}

// Clone returns a Func for another goroutine.
func (f *Func) Clone() *Func {
	return &Func{program: f.program, floats: floateval.Values(f.program), arity: f.arity, isCondition: f.isCondition}
}

// Arity is the number of arguments.
func (f *Func) Arity() int { return f.arity }

// IsCondition tells a condition from a number.
func (f *Func) IsCondition() bool { return f.isCondition }

// Eval takes Arity arguments. A condition gives 1 or 0, and an undefined value NaN.
func (f *Func) Eval(args ...float64) float64 {
	for i := range f.floats.Inputs() {
		f.floats.Input(i)[0] = args[i]
	}
	f.floats.Run(1)
	return f.floats.Value(0)[0]
}
