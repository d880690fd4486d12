package expr

// Op is the operation at a node.
type Op uint8

// Leaves.
const (
	OpRat       Op = iota // an exact rational
	OpPi                  // pi
	OpInf                 // +inf
	OpUndefined           // no value; Reason says why
	OpVar                 // the real variable numbered Aux
	OpBound               // a binder's variable, or a placeholder from Fresh
	OpTrue
	OpFalse

	// Functions of one number, each an entry of the Unary table.
	OpNeg
	OpAbs
	OpSign
	OpFloor
	OpSqrt
	OpExp
	OpExpm1
	OpLog
	OpLog1p
	OpSoftplus
	OpSin
	OpCos
	OpAtan
	OpAsin
	OpSinh
	OpCosh
	OpTanh
	OpErf
	OpErfc
	OpGamma
	OpLgamma
	OpLambertW
	OpNear // x itself, but each of its enclosures holds a neighbourhood of x
	OpXLogX

	// Functions of two numbers, each an entry of the Binary table.
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpMin
	OpMax
	OpPow
	OpXLogY
	OpChoose
	OpGammaP

	OpPowInt    // x^Aux
	OpPolygamma // the Aux-th derivative of digamma
	OpBetaI     // the regularised incomplete beta function of (a, b, x)
	OpDraw      // (key, a, b): see Graph.Draw
	OpIf        // (condition, then, else); only the chosen branch counts

	// Conditions. And and Or look at their second argument only when they need it.
	OpLess
	OpLessEq
	OpEqual
	OpNot
	OpAnd
	OpOr

	// Folds have the arguments (lo, hi, body). The first six range over the integers
	// lo..hi in order, and give 0, 1, inf, -inf, true and false on an empty range.
	OpSum
	OpProd
	OpMinOver
	OpMaxOver
	OpAll
	OpAny
	OpIntegral // over the open interval (lo, hi); it changes sign if lo > hi
	OpMean     // see Graph.Mean; its ends are 0
	OpSup      // over the reals from lo to hi, with the Ends of the node; -inf if there are none

	OpSpectral // a tuple: the SpectralFunction Aux of a symmetric matrix, given row by row
	OpPick     // entry Aux of a tuple

	opCount
)

// IsUnary reports whether op has an entry in the Unary table.
func (op Op) IsUnary() bool { return OpNeg <= op && op <= OpXLogX }

// IsBinary reports whether op has an entry in the Binary table.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpGammaP }

// IsComparison reports whether op compares two numbers.
func (op Op) IsComparison() bool { return OpLess <= op && op <= OpEqual }

// IsFold reports whether op binds a variable in its last argument.
func (op Op) IsFold() bool { return OpSum <= op && op <= OpSup }

// IsLoop reports whether op is a fold over integers.
func (op Op) IsLoop() bool { return OpSum <= op && op <= OpAny }

// IsCondition reports whether op gives a truth value.
func (op Op) IsCondition() bool {
	return op == OpTrue || op == OpFalse || OpLess <= op && op <= OpOr || op == OpAll || op == OpAny
}

// SpectralFunction says what an OpSpectral node computes.
type SpectralFunction int

const (
	Eigenvalues SpectralFunction = iota // n values, ascending
	MatrixExp                           // n*n values
	MatrixLog                           // undefined unless the matrix is positive definite
	MatrixSqrt                          // of the positive part
)

// Ends says which ends of an interval are left out. An infinite end always is.
type Ends struct{ LoOpen, HiOpen bool }
