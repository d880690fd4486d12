package machine

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/number/bigival"
	"github.com/lemmacheck/lemmacheck/internal/number/spectral"
)

var matrixFunctions = map[expr.SpectralFunction]spectral.Function{
	expr.MatrixExp: spectral.Exp, expr.MatrixLog: spectral.Log, expr.MatrixSqrt: spectral.Sqrt,
}

func bigSpectrum(in *instr, entries []bigival.Interval, prec uint) []bigival.Interval {
	order, _ := in.tupleSize()
	if f, ok := matrixFunctions[expr.SpectralFunction(in.aux)]; ok {
		return spectral.Apply(f, entries, order, prec)
	}
	return spectral.Eigenvalues(entries, order, prec)
}

// spectralWork is about the number of operations in one decomposition.
func spectralWork(order int) int64 { return int64(10 * order * order * order) }

type floatSpectrum struct {
	solver                    *spectral.Float
	entries, eigenvalues, out []float64
	results                   []estimate
}

func newFloatSpectrum(in *instr) *floatSpectrum {
	order, results := in.tupleSize()
	return &floatSpectrum{
		solver: spectral.NewFloat(order), entries: make([]float64, order*order), eigenvalues: make([]float64, order),
		out: make([]float64, results), results: make([]estimate, results),
	}
}

func (s *floatSpectrum) run(f *Floats, in *instr, lane int) {
	// By Weyl's inequality, err bounds how far an eigenvalue can have moved.
	err := 0.0
	for i, a := range in.args {
		s.entries[i] = f.registers[a].value[lane]
		err += f.registers[a].err[lane] + 8*roundoff*math.Abs(s.entries[i])
	}
	s.solver.Eigenvalues(s.entries, s.eigenvalues)
	f.Work += spectralWork(len(s.eigenvalues))
	least, greatest := max(s.eigenvalues[0]-err, 0), s.eigenvalues[len(s.eigenvalues)-1]
	function := expr.SpectralFunction(in.aux)
	switch function {
	case expr.Eigenvalues:
		copy(s.out, s.eigenvalues)
	case expr.MatrixExp:
		err = (err+libraryError)*math.Exp(greatest+err) + underflow
	case expr.MatrixLog:
		err = err/least + libraryError
	case expr.MatrixSqrt:
		err = min(math.Sqrt(err), orUnknown(err/math.Sqrt(least)))
	}
	if function != expr.Eigenvalues {
		s.solver.Apply(matrixFunctions[function], s.entries, s.out)
	}
	for i, value := range s.out {
		s.results[i].value[lane], s.results[i].err[lane] = value, orUnknown(err+roundoff*math.Abs(value))
	}
}
