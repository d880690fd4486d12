package resolve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// resolver binds each name to its symbol, checks how many arguments each call has, and works out
// which names have to be known to write the claim out. It sees every branch, taken or not.
type resolver struct {
	errs *syntax.ErrorList
	// uses are the names resolved so far, in order.
	uses []*syntax.Name
	// For hints: where the file and the current claim declare each name, and the name being defined.
	fileNames, claimNames map[string]syntax.Pos
	defining              string
	// lenient is set once an import has failed, since any unknown name may be one of its own.
	lenient bool
	// inBound is set in a bound block, where any name that is not called may be a column.
	inBound bool
	// aside is set in a step, which must not change how the claim is written out.
	aside bool
	// copies is set for text that was resolved before, and has the new symbol of each old one that has been declared again.
	copies   map[*Symbol]*Symbol
	seqCount int
}

func (r *resolver) require(s *Symbol, n Need) {
	if !r.aside {
		s.require(n)
	}
}

func (r *resolver) report(err *syntax.Error) { *r.errs = append(*r.errs, err) }

// declare puts s in the scope under a name that must be new there.
func (r *resolver) declare(in *scope, name *syntax.Name, s *Symbol) *Symbol {
	if earlier, ok := in.names[name.Text]; ok {
		r.report(syntax.Errorf(name.Pos(), "%s is already defined, on line %d", name, earlier.Declared().Line()).
			WithHint("use another name, such as %s'", name))
	}
	if r.copies != nil {
		r.copies[SymbolOf(name)] = s
	}
	s.Name, s.Decl, name.Binding = name.Text, name, s
	in.names[name.Text] = s
	return s
}

// collect returns the names that are resolved while resolve runs.
func (r *resolver) collect(resolve func()) []*syntax.Name {
	start := len(r.uses)
	resolve()
	return slices.Clip(r.uses[start:])
}

// definition resolves a let, a const or a def. The caller declares it, so it cannot refer to itself.
func (r *resolver) definition(let *syntax.Let, in *scope) *Symbol {
	r.defining = let.Name.Text
	defer func() { r.defining = "" }()
	return &Symbol{Kind: Let, Let: let, uses: r.collect(func() { r.body(let, in) })}
}

func (r *resolver) body(let *syntax.Let, in *scope) {
	params := newScope(in)
	for _, param := range let.Params {
		r.declare(params, param, &Symbol{Kind: Local})
	}
	r.expr(let.Body, params, NeedNone)
}

func (r *resolver) family(f *syntax.Family, in *scope) *Symbol {
	return &Symbol{Kind: Family, Family: f, uses: r.collect(func() {
		if f.Broken {
			return
		}
		for _, e := range []syntax.Expr{f.Atoms, f.Weights, f.Domain} {
			r.expr(e, in, NeedNone)
		}
		if f.Psi != nil {
			inner := newScope(in)
			r.declare(inner, f.Param, &Symbol{Kind: Local})
			r.expr(f.Psi, inner, NeedNone)
		}
	})}
}

// seqs resolves adjacent seq lines, which all see one another.
func (r *resolver) seqs(lines []*syntax.Seq, in *scope) {
	group := map[string]*Symbol{}
	for _, line := range lines {
		if group[line.Name.Text] == nil {
			r.seqCount++
			group[line.Name.Text] = r.declare(in, line.Name, &Symbol{Kind: Seq, Block: lines[0], Place: r.seqCount})
		}
		s := group[line.Name.Text]
		s.Seq, line.Name.Binding = append(s.Seq, line), s
	}
	for _, line := range lines {
		s := SymbolOf(line.Name)
		s.uses = append(s.uses, r.collect(func() {
			inner := newScope(in)
			if index, _, ok := SeqRule(line); ok {
				r.declare(inner, index, &Symbol{Kind: Local})
			} else {
				r.expr(line.Index, in, NeedLength)
			}
			r.expr(line.Body, inner, NeedNone)
		})...)
	}
}

func (r *resolver) expr(e syntax.Expr, in *scope, n Need) {
	switch e := e.(type) {
	case *syntax.Name:
		r.require(r.name(e, in, false), n)
	case *syntax.Call:
		r.call(e, in, n)
	case *syntax.Index:
		r.expr(e.X, in, n)
		for _, index := range e.Indices {
			r.expr(index, in, max(n, NeedLength))
		}
	case *syntax.Comprehension:
		r.comprehension(e, in, n, true)
	default:
		for _, child := range syntax.Children(e) {
			r.expr(child, in, n)
		}
	}
}

func (r *resolver) name(name *syntax.Name, in *scope, called bool) *Symbol {
	if r.copies != nil {
		s := cmp.Or(r.copies[SymbolOf(name)], SymbolOf(name))
		name.Binding, r.uses = s, append(r.uses, name)
		return s
	}
	s := in.lookup(name.Text)
	if s == nil {
		if !r.lenient && (called || !r.inBound) {
			r.report(r.unknown(name, in, called))
		}
		return nil
	}
	if in.hidesSpelling(name) {
		r.report(syntax.Errorf(name.Pos(), "%s is read as the %s of line %d, which hides another %[1]s", name.Verbatim(), s.Decl.Verbatim(), s.Declared().Line()).
			WithHint("the two spellings are one name; rename the one on line %d", s.Declared().Line()))
	}
	name.Binding = s
	r.uses = append(r.uses, name)
	return s
}

// otherNames maps what papers and libraries call a builtin to its name here.
var otherNames = map[string]string{
	"Phi": "normcdf", "Φ": "normcdf", "Γ": "gamma", "binom": "choose", "comb": "choose", "tr": "trace", "pow": "x^y",
	"arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctanh": "atanh", "arcsinh": "asinh", "arccosh": "acosh",
	"sgn": "sign", "infinity": "inf", "infty": "inf", "oo": "inf", "P": "Pr", "relu": "max(x, 0)", "gammaln": "lgamma",
	"N": "Normal", "length": "len", "norm2": "norm", "Σ": "sum", "Π": "prod", "eigvals": "eig", "identity": "eye",
}

func (r *resolver) unknown(name *syntax.Name, in *scope, called bool) *syntax.Error {
	err := syntax.Errorf(name.Pos(), "%s is not defined", name)
	if len(*r.errs) > syntax.MaxErrors {
		return err
	}
	if name.Text == r.defining {
		return syntax.Errorf(name.Pos(), "%s is used in its own definition, and recursion is not allowed", name).
			WithHint("write a recurrence with seq lines")
	}
	if pos := cmp.Or(r.claimNames[name.Text], r.fileNames[name.Text]); pos.Source != nil {
		return syntax.Errorf(name.Pos(), "%s is used before it is defined, on line %d", name, pos.Line()).
			WithHint("define it above this line")
	}
	if other, ok := otherNames[name.Text]; ok && (called || len([]rune(name.Text)) > 1) {
		return err.WithHint("did you mean %s?", other)
	}
	if letters := []rune(name.Text); len(letters) == 2 && !called {
		if a, b := in.lookup(string(letters[0])), in.lookup(string(letters[1])); a != nil && b != nil {
			return err.WithHint("for a product, write %s*%s", a.Name, b.Name)
		}
	}
	if near := syntax.Nearest(name.Text, in.visible()); near != "" && (called || in.universe.symbols[near] == nil || len(name.Text) > 2) {
		return err.WithHint("did you mean %s?", near)
	}
	if called {
		return err.WithHint("define it with def %s(x) = ...; lemmacheck functions lists the builtins", name)
	}
	return err.WithHint("bind it on a line above, as in: for %s in reals", name)
}

func (r *resolver) call(e *syntax.Call, in *scope, n Need) {
	var callee *Symbol
	if name, ok := e.Fun.(*syntax.Name); ok {
		callee = r.name(name, in, true)
		r.require(callee, n)
	} else {
		r.expr(e.Fun, in, n)
	}
	var sizes []Need
	binds := false
	switch {
	case callee == nil:
	case callee.Builtin != nil:
		sizes, binds = callee.Builtin.Needs, callee.Builtin.Binds
		if callee.Builtin.Measures {
			n = NeedNone
		}
	case callee.Let != nil:
		for _, param := range callee.Let.Params {
			sizes = append(sizes, SymbolOf(param).Need)
		}
	}
	if err := ArityError(e, callee); err != nil {
		r.report(err)
	}
	for i, arg := range e.Args {
		argNeed := n
		if i < len(sizes) {
			argNeed = max(n, sizes[i])
		}
		if binder, ok := arg.(*syntax.Comprehension); ok && binds {
			r.comprehension(binder, in, argNeed, false)
		} else {
			r.expr(arg, in, argNeed)
		}
	}
}

// ArityError reports a call of a known function with too few or too many arguments.
func ArityError(e *syntax.Call, callee *Symbol) *syntax.Error {
	var least, most int
	var usage string
	switch {
	case callee == nil:
		return nil
	case len(e.Separators) > 0 && (callee.Builtin == nil || !callee.Builtin.Separated):
		return e.Separators[0].Misplaced(fmt.Sprintf("%s is the name of line %d, and not the builtin", callee.Name, callee.Declared().Line()))
	case callee.Builtin != nil && callee.Builtin.Most > 0:
		least, most, usage = callee.Builtin.Least, callee.Builtin.Most, callee.Builtin.Usage
	case callee.Let != nil && callee.Let.Function && callee.Let.Params != nil:
		least, most = len(callee.Let.Params), len(callee.Let.Params)
		params := make([]string, least)
		for i, param := range callee.Let.Params {
			params[i] = param.Text
		}
		usage = callee.Name + "(" + strings.Join(params, ", ") + ")"
	default:
		return nil
	}
	if got := len(e.Args); got < least || got > most {
		wanted := syntax.Count(least, "argument")
		if most == AnyNumber {
			wanted = "at least " + wanted
		} else if most > least {
			wanted = fmt.Sprintf("%d to %d arguments", least, most)
		}
		return syntax.Errorf(e.Pos(), "%s takes %s, but is given %d", callee.Name, wanted, got).WithHint("write %s", usage)
	}
	return nil
}

// comprehension resolves a binder or, if listed, a vector, whose length has to be known.
func (r *resolver) comprehension(e *syntax.Comprehension, in *scope, n Need, listed bool) {
	extent := n
	if listed {
		extent = max(n, NeedLength)
	}
	for _, clause := range e.Clauses {
		uses := r.collect(func() { r.expr(clause.Domain, in, extent) })
		in = newScope(in)
		for _, name := range clause.Names {
			local := r.declare(in, name, &Symbol{Kind: Local, Domain: clause.Domain, Need: extent})
			if !clause.Drawn {
				local.uses = uses
			}
		}
		r.expr(clause.Filter, in, extent)
	}
	r.expr(e.Body, in, n)
}
