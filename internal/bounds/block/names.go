package block

import (
	"maps"
	"slices"
)

// Scope says when a name has its value.
type Scope int

const (
	// Fixed is known before the first step.
	Fixed Scope = iota
	// EachStep is a column of the trace, or follows from some.
	EachStep
	// AtEnd is known after the last step.
	AtEnd
)

// The names that the code treats apart from the others.
const (
	LossRange  = "C"
	Lipschitz  = "L"
	Delta      = "Delta"
	TrainError = "train_error"
	TestError  = "test_error"

	dataVariance = "variance"
)

// scopes has the names that a bound may use, beside its own. Any other is a column of the user's.
var scopes = map[string]Scope{
	"n": Fixed, "b": Fixed, LossRange: Fixed, "c2": Fixed, "p": Fixed, Lipschitz: Fixed, Delta: Fixed, dataVariance: Fixed,

	"step": EachStep, "alpha": EachStep, "eta": EachStep, "sigma": EachStep, "beta": EachStep,
	"discrepancy": EachStep, "swap_discrepancy": EachStep, "grad_norm2": EachStep, "incoherence": EachStep,
	"delta_max": EachStep, "membership_error": EachStep,
	"grad_variance": EachStep, "batch_incoherence": EachStep, "fixed_discrepancy": EachStep,

	"T": AtEnd, "a": AtEnd, "s2": AtEnd, TrainError: AtEnd, TestError: AtEnd,
}

// namesIn lists the names of some scopes, in order.
func namesIn(wanted ...Scope) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(scopes)), func(name string) bool { return !slices.Contains(wanted, scopes[name]) })
}

// Columns lists the names that have a value at each step, and that need no column of the user's own.
func Columns() []string { return namesIn(EachStep) }
