package machine

import (
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/spectral"
)

var matrixFunctions = map[expr.SpectralFunction]spectral.Function{
	expr.MatrixExp: spectral.Exp, expr.MatrixLog: spectral.Log, expr.MatrixSqrt: spectral.Sqrt,
}

func bigSpectrum(in *Instruction, entries []bigival.Interval, prec uint) []bigival.Interval {
	order, _ := in.TupleSize()
	if f, ok := matrixFunctions[expr.SpectralFunction(in.Aux)]; ok {
		return spectral.Apply(f, entries, order, prec)
	}
	return spectral.Eigenvalues(entries, order, prec)
}

// SpectralWork is about the number of operations in one decomposition.
func SpectralWork(order int) int64 { return int64(10 * order * order * order) }
