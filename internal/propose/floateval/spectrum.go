package floateval

import (
	"math"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/machine"
	"github.com/lemmacheck/lemmacheck/internal/propose/jacobi"
)

var ofEigenvalue = map[expr.SpectralFunction]func(float64) float64{
	expr.MatrixExp: math.Exp, expr.MatrixLog: jacobi.Log, expr.MatrixSqrt: jacobi.Sqrt,
}

type floatSpectrum struct {
	solver                    *jacobi.Solver
	entries, eigenvalues, out []float64
	results                   []estimate
}

func newFloatSpectrum(in *machine.Instruction) *floatSpectrum {
	order, results := in.TupleSize()
	return &floatSpectrum{
		solver: jacobi.New(order), entries: make([]float64, order*order), eigenvalues: make([]float64, order),
		out: make([]float64, results), results: make([]estimate, results),
	}
}

func (s *floatSpectrum) run(f *Evaluator, in *machine.Instruction, lane int) {
	// By Weyl's inequality, err bounds how far an eigenvalue can have moved.
	err := 0.0
	for i, a := range in.Args {
		s.entries[i] = f.registers[a].value[lane]
		err += f.registers[a].err[lane] + 8*roundoff*math.Abs(s.entries[i])
	}
	s.solver.Eigenvalues(s.entries, s.eigenvalues)
	f.Work += machine.SpectralWork(len(s.eigenvalues))
	least, greatest := max(s.eigenvalues[0]-err, 0), s.eigenvalues[len(s.eigenvalues)-1]
	function := expr.SpectralFunction(in.Aux)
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
		s.solver.Apply(ofEigenvalue[function], s.entries, s.out)
	}
	for i, value := range s.out {
		s.results[i].value[lane], s.results[i].err[lane] = value, orUnknown(err+roundoff*math.Abs(value))
	}
}
