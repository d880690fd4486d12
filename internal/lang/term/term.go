// Package term is the typed form of a claim, which holds for all its sizes at once.
//
// Every expression has a Sort, and whatever the syntax leaves to context is settled: an interval or a
// list, a binder or a call, the symbol that a derivative is by. Calls, sums, means and derivatives stay
// as they were written. A def is checked once for each list of sorts that it is called with.
//
// Each rule of typing is written here, once. Where the sorts do not settle a rule, as in dot(u, v) with
// lengths m and n, the node keeps it, and a reader applies it to the sorts at its size: see Operands.
// A fault in the text becomes an Ill node, which is an error only where a reader reaches it, since a
// condition on the size may guard what has no meaning at that size.
package term

import (
	"math/big"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Expr is a typed expression. It never changes, so goroutines may share it.
type Expr interface {
	syntax.Node
	// Source is the text that it came from.
	Source() syntax.Expr
	Sort() Sort
}

type node struct {
	source syntax.Expr
	sort   Sort
}

func (n *node) Source() syntax.Expr { return n.source }
func (n *node) Sort() Sort          { return n.sort }
func (n *node) Pos() syntax.Pos     { return n.source.Pos() }
func (n *node) Extent() syntax.Span { return n.source.Extent() }

// Leaves.
type (
	// Ill stands for a text with a fault. Err is nil if the parser or the resolver has reported it.
	Ill struct {
		node
		Err *syntax.Error
	}

	// Literal is a number as typed. Its Value must not be changed.
	Literal struct {
		node
		Value *big.Rat
	}

	// Local is a parameter, or the variable of a binder or of a seq.
	Local struct {
		node
		Symbol *resolve.Symbol
	}

	// Use is a name that the claim or its file defines.
	Use struct {
		node
		*Definition
	}

	// FunctionName is a builtin, a def or a let that is not applied.
	FunctionName struct {
		node
		Symbol *resolve.Symbol
	}
)

// Definition is what a name stands for. The kind of its Symbol says which field is set.
type Definition struct {
	Symbol *resolve.Symbol
	Domain Domain     // of a for variable
	Body   Expr       // of a let or a const
	Seq    *Seq       // of a seq
	Family *OwnFamily // of a family

	sort Sort
}

// Operations that evaluate all their operands.
type (
	// Narrowed is its one operand, where only the size settles whether that has the sort that its place needs.
	Narrowed struct {
		node
		Operands
	}

	// Apply is a call of a builtin, or the bare name of a constant.
	Apply struct {
		node
		Operands
		Signature *Signature
	}

	// Arithmetic is a sign or not on one operand, or + - * / ^ @ on two.
	Arithmetic struct {
		node
		Operands
		Op syntax.Op
	}

	// Comparison is a chain: Chain.Ops[i] relates operand i to the next.
	Comparison struct {
		node
		Operands
		Chain *syntax.Chain
	}

	// List is a vector of numbers or a matrix of rows.
	List struct {
		node
		Operands
	}

	// Member is F(theta): its operands are the family and the natural parameter.
	Member struct {
		node
		Operands
	}

	// Index takes entries of its one operand, or terms if that is a seq.
	Index struct {
		node
		Operands
		Positions []Position
	}

	// Membership is "X in Domain".
	Membership struct {
		node
		X      Expr
		Domain Domain
		// IsAbstract says that it tests a function, a set, a law or a family, as only a use line does.
		IsAbstract bool
	}
)

// Position is one index, or the slice From..To.
type Position struct {
	syntax.Node
	From, To Expr // To is nil for one index
}

// Operations that evaluate only what they need.
type (
	// Connective is and, or or implies.
	Connective struct {
		node
		Op   syntax.Op
		X, Y Expr
	}

	// Choice is if. Its operands are the branches, and their rule applies only if Cond varies.
	Choice struct {
		node
		Operands
		Cond   Expr
		inPart bool
	}

	// Call applies a def or a let. Function gives the function, which may have been passed in from another scope.
	Call struct {
		node
		Function Expr
		Args     []Expr
		*Def
	}

	// Dispatch is a call of a value that is not one fixed function by its text.
	Dispatch struct {
		node
		Callee Expr
		// Functions has the call for each function that Callee may be, and OfFamily that for a family.
		Functions map[*resolve.Symbol]Expr
		OfFamily  Expr
		// OfRealFunction is the Evaluation, if Callee may be a function variable.
		OfRealFunction Expr
	}

	// Binder is a builtin around "Body for ...", or a list in that form if Signature is nil.
	Binder struct {
		node
		Signature *Signature
		Clauses   []Clause
		Body      Expr
	}
)

// Def is the body of a function, for one list of sorts of its parameters.
type Def struct {
	Symbol *resolve.Symbol
	Params []*resolve.Symbol
	Body   Expr
}

// Clause binds its symbols to the members of a Domain, or to draws from a Law.
type Clause struct {
	Symbols []*resolve.Symbol
	Domain  Domain
	Law     Expr
	Filter  Expr // or nil
}
