package term

import (
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Claim is the lines of a claim that state something, typed. The lets and seqs hang from their uses.
type Claim struct {
	Stmts     []Stmt
	Variables []*Definition
	Witnesses []Witness
	// Warnings name the readings that the text left to a guess.
	Warnings []string
	// Abstract says that it has a Membership which only a general proof can show.
	Abstract bool
	// IsPart is as for the resolved claim.
	IsPart bool
}

// Stmt is a *For, an *Assume or a *Show.
type Stmt interface{ syntax.Node }

type (
	// For brings in variables of one domain.
	For struct {
		syntax.Span
		Variables []*Definition
	}

	// Assume is one hypothesis.
	Assume struct {
		*syntax.Assume
		Holds Expr
	}

	// Show is one conclusion.
	Show struct {
		*syntax.Show
		Holds Expr
	}
)

// Witness gives values to some variables. Each value may use those before it.
type Witness struct {
	*syntax.Witness
	Typed []Expr
}

// Claim types a claim.
func (u *Universe) Claim(resolved *resolve.Claim) *Claim {
	c, claim := u.checkerOf(resolved), &Claim{}
	for i, stmt := range resolved.Stmts {
		c.nearsighted = i < resolved.Nearsighted
		switch stmt := stmt.(type) {
		case *syntax.For:
			line := &For{Span: stmt.Span}
			for _, name := range stmt.Names {
				line.Variables = append(line.Variables, c.definition(resolve.SymbolOf(name)))
			}
			claim.Stmts, claim.Variables = append(claim.Stmts, line), append(claim.Variables, line.Variables...)
		case *syntax.Assume:
			claim.Stmts = append(claim.Stmts, &Assume{stmt, c.needing(stmt.Cond, nil, Condition, "assume takes a condition")})
		case *syntax.Show:
			claim.Stmts = append(claim.Stmts, &Show{stmt, c.needing(stmt.Cond, nil, Condition, "show takes a condition")})
		}
	}
	claim.Warnings = c.warnings
	claim.Abstract, claim.IsPart = c.abstract, resolved.IsPart
	for _, w := range resolved.Tree.Witnesses {
		claim.Witnesses = append(claim.Witnesses, u.checkerOf(resolved).witness(w))
	}
	return claim
}

func (u *Universe) checkerOf(resolved *resolve.Claim) *checker {
	c := u.checker()
	c.constBody, c.variables = resolved.ConstBody, resolved.Variables
	if resolved.IsPart {
		c.part = &resolved.Tree.Span
	}
	return c
}

// witness gives each variable the sort of its value, which need not be in its domain.
func (c *checker) witness(w *syntax.Witness) Witness {
	typed := Witness{Witness: w}
	for i, name := range w.Names {
		var value Expr
		if w.Params[i] == nil {
			value = c.expr(w.Values[i], nil)
		} else {
			value = c.givenFormula(name, w.Params[i], w.Values[i])
		}
		if typed.Typed = append(typed.Typed, value); resolve.SymbolOf(name) != nil {
			c.definitions[resolve.SymbolOf(name)] = &Definition{Symbol: resolve.SymbolOf(name), sort: value.Sort()}
		}
	}
	return typed
}

// givenFormula types "name(param) = body", on the space of that variable.
func (c *checker) givenFormula(name, param *syntax.Name, body syntax.Expr) Expr {
	variable := resolve.SymbolOf(name)
	if variable == nil {
		return ill(body, nil)
	}
	if variable.Domain == nil || !c.definition(variable).sort.Is(RealFunction) {
		return ill(body, syntax.Errorf(name.Pos(), "%s is no function, so it has no argument", name).WithHint("write %s = ...", name))
	}
	f, x := c.definition(variable).sort, resolve.SymbolOf(param)
	return &Formula{node{body, f}, x, c.needing(body, (*env)(nil).with(x, f.Point()), Number, "the value of a function is a number")}
}

// Open types an expression that uses only builtins and parameters of the given sorts. It must have one of the kinds.
func (u *Universe) Open(e syntax.Expr, params []*resolve.Symbol, sorts []Sort, kinds Kind, rule string) Expr {
	var in *env
	for i, param := range params {
		in = in.with(param, sorts[i])
	}
	return u.checker().needing(e, in, kinds, rule)
}

// Closed types an expression that uses no name of a claim.
func (u *Universe) Closed(e syntax.Expr) Expr { return u.checker().expr(e, nil) }

// Array is Closed for an expression that must be a number, a vector or a matrix, or also a condition.
func (u *Universe) Array(e syntax.Expr, orCondition bool, rule string) Expr {
	kinds := arrays
	if orCondition {
		kinds |= Condition
	}
	return u.checker().needing(e, nil, kinds, rule)
}

// OfNumbers types a def whose arguments are numbers, and whose result must be a number or a condition.
func (u *Universe) OfNumbers(f *resolve.Symbol) *Def {
	c, args := u.checker(), make([]Sort, len(f.Let.Params))
	for i := range args {
		args[i] = Of(Number)
	}
	def := *c.def(f, args)
	def.Body = c.narrowed(def.Body, func(t *Typing) Sort {
		return t.need(0, Number|Condition, f.Name+" must give a number or a condition").Sort
	})
	return &def
}
