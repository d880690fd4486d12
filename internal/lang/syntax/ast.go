package syntax

import "math/big"

// Node is any piece of the tree.
type Node interface {
	Pos() Pos
	Extent() Span
}

// Expr is an expression, a condition or a domain. String prints it in plain ASCII spelling.
type Expr interface {
	Node
	String() string
	print(*printer)
}

// Op is an operator, spelled as the printer writes it.
type Op string

// The operators.
const (
	Add     Op = "+"
	Sub     Op = "-"
	Mul     Op = "*"
	Div     Op = "/"
	MatMul  Op = "@"
	Pow     Op = "^"
	Less    Op = "<"
	LessEq  Op = "<="
	Equal   Op = "=="
	Unequal Op = "!="
	MoreEq  Op = ">="
	More    Op = ">"
	In      Op = "in"
	Through Op = ".."
	And     Op = "and"
	Or      Op = "or"
	Not     Op = "not"
	Implies Op = "implies"
)

type (
	// Bad stands where an expression could not be read. Its error has been reported.
	Bad struct{ Span }

	// Number is a literal without a sign.
	Number struct {
		Span
		Text string // in ASCII
	}

	// Name is an identifier, normalised: θ′ is θ', π is pi.
	Name struct {
		Span
		Text    string
		Binding Binding // set by the pass that resolves names
	}

	// Paren is (X).
	Paren struct {
		Span
		X Expr
	}

	// Unary is -X, +X or not X.
	Unary struct {
		Span
		Op Op
		X  Expr
	}

	// Binary is arithmetic, a connective, a range X..Y, or the membership X in Y.
	Binary struct {
		Span
		Op    Op
		OpPos Pos
		X, Y  Expr
	}

	// Chain is one comparison or several: Ops[i] relates Terms[i] to Terms[i+1].
	Chain struct {
		Span
		Terms []Expr
		Ops   []Op
	}

	// Call is Fun(Args). Fun is a Name or, as in binomial(n)(theta), a Call.
	// A binder is a call whose one argument is a Comprehension.
	Call struct {
		Span
		Fun  Expr
		Args []Expr
		// Separators are those that stand in place of a comma, as in I(X; Y | Z).
		Separators []Separator
	}

	// Index is X[Indices].
	Index struct {
		Span
		X       Expr
		Indices []Expr
	}

	// List is [Items]. Where a domain is expected, a list of two is a closed interval.
	List struct {
		Span
		Items []Expr
	}

	// Set is {Items}.
	Set struct {
		Span
		Items []Expr
	}

	// Interval has at least one open end.
	Interval struct {
		Span
		Lo, Hi         Expr
		LoOpen, HiOpen bool
	}

	// Comprehension is "Body for ...", in square brackets or as the argument of a call.
	Comprehension struct {
		Span
		Body      Expr
		Clauses   []*Clause
		Bracketed bool
	}
)

// Binding is what a name stands for.
type Binding interface {
	// Declared returns where the name was introduced, which is nowhere for a builtin.
	Declared() Pos
}

// Value returns the literal's exact value.
func (n *Number) Value() *big.Rat {
	value, _ := new(big.Rat).SetString(n.Text) // the lexer admits only decimals
	return value
}

// Clause is "for Names in Domain" or "for Names ~ Domain", with an optional "if Filter".
type Clause struct {
	Names  []*Name
	Drawn  bool
	Domain Expr
	Filter Expr // or nil
}

// Stmt is a line of a claim that bears on its meaning: a *For, *Let, *Seq, *Assume or *Show.
type Stmt interface {
	Node
	stmt()
}

type (
	// For is "for Names in Domain". A line with several domains gives one For each.
	For struct {
		Span
		Names  []*Name
		Domain Expr
	}

	// Let is a let or a const line, or at the top level a def.
	Let struct {
		Span
		Name     *Name
		Function bool // it has a parameter list, perhaps an empty one
		Params   []*Name
		Const    bool
		Body     Expr
	}

	// Seq is "seq Name[Index] = Body".
	Seq struct {
		Span
		Name        *Name
		Index, Body Expr
	}

	// Assume is one hypothesis. A line with commas gives several.
	Assume struct {
		Span
		Line *Span // the whole statement, shared by its parts
		Cond Expr
		// IsStep says that it stands for a step, which is proved apart to be defined and true wherever it is reached.
		IsStep bool
	}

	// Show is one conclusion. A line with commas gives several.
	Show struct {
		Span
		Cond Expr
	}
)

func (*For) stmt()    {}
func (*Let) stmt()    {}
func (*Seq) stmt()    {}
func (*Assume) stmt() {}
func (*Show) stmt()   {}

// Witness is a point to try first.
type Witness struct {
	Span
	Names []*Name
	// Params has the x of each "f(x) = ...", and nil for every other name.
	Params []*Name
	Values []Expr
}

// Claim spans from its "claim" line to its last line.
type Claim struct {
	Span
	ID     string
	IDPos  Pos
	Title  string
	Source string
	Notes  []string
	Paper  *Paper // or nil
	Marks  Marks
	// Definition is the text of the bound block that the claim was written out from, if any.
	Definition string
	Expect     string // one of Expectations, or "" when there is no expect line
	Stmts      []Stmt
	Steps      []*Step
	Witnesses  []*Witness
	Broken     bool // one of its lines has a syntax error
	IsBound    bool // it is a bound block, whose Stmts may be BoundLines
}

// Expectations lists the words that may follow "expect".
var Expectations = []string{"holds", "proved", "refuted", "vacuous", "undefined"}

// Family is a user's exponential family. It has Atoms, or else Psi and Param.
type Family struct {
	Span
	Name           *Name
	Atoms, Weights Expr  // Weights may be nil
	Param          *Name // the natural parameter's name
	Domain, Psi    Expr  // Domain may be nil
	Broken         bool
}

// Import names another file, relative to this one.
type Import struct {
	Span
	Path string
}

// File is a parsed file. Each list is in reading order.
type File struct {
	Source   *Source
	Imports  []*Import
	Defs     []*Let
	Families []*Family
	Claims   []*Claim
}

// Children returns the expressions directly inside e, in reading order, without the names that it binds.
func Children(e Expr) []Expr {
	switch e := e.(type) {
	case *Paren:
		return []Expr{e.X}
	case *Unary:
		return []Expr{e.X}
	case *Binary:
		return []Expr{e.X, e.Y}
	case *Chain:
		return e.Terms
	case *Call:
		return append([]Expr{e.Fun}, e.Args...)
	case *Index:
		return append([]Expr{e.X}, e.Indices...)
	case *List:
		return e.Items
	case *Set:
		return e.Items
	case *Interval:
		return []Expr{e.Lo, e.Hi}
	case *Comprehension:
		children := []Expr{e.Body}
		for _, clause := range e.Clauses {
			children = append(children, clause.Domain)
			if clause.Filter != nil {
				children = append(children, clause.Filter)
			}
		}
		return children
	}
	return nil
}

// Unparen returns e without the brackets around it.
func Unparen(e Expr) Expr {
	for {
		paren, ok := e.(*Paren)
		if !ok {
			return e
		}
		e = paren.X
	}
}
