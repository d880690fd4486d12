package instance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// resolver binds each name to its symbol, checks how many arguments each call has, and works out
// which names lowering will need the values of. It sees every branch, which lowering may not.
type resolver struct {
	errs *syntax.ErrorList
	// uses are the names resolved so far, in order.
	uses []*syntax.Name
	// For hints: where the file and the current claim declare each name, and the name being defined.
	fileNames, claimNames map[string]syntax.Pos
	defining              string
	// lenient is set once an import has failed, since any unknown name may be one of its own.
	lenient bool
}

func (r *resolver) report(err *syntax.Error) { *r.errs = append(*r.errs, err) }

// declare puts s in the scope under a name that must be new there.
func (r *resolver) declare(in *scope, name *syntax.Name, s *symbol) *symbol {
	if earlier, ok := in.names[name.Text]; ok {
		r.report(syntax.Errorf(name.Pos(), "%s is already defined, on line %d", name, earlier.Declared().Line()).
			WithHint("use another name, such as %s'", name))
	}
	s.name, s.decl, name.Binding = name.Text, name, s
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
func (r *resolver) definition(let *syntax.Let, in *scope) *symbol {
	r.defining = let.Name.Text
	defer func() { r.defining = "" }()
	params := newScope(in)
	for _, param := range let.Params {
		r.declare(params, param, &symbol{kind: localSymbol})
	}
	return &symbol{kind: letSymbol, let: let, uses: r.collect(func() { r.expr(let.Body, params, needNone) })}
}

func (r *resolver) family(f *syntax.Family, in *scope) *symbol {
	return &symbol{kind: familySymbol, family: f, uses: r.collect(func() {
		if f.Broken {
			return
		}
		for _, e := range []syntax.Expr{f.Atoms, f.Weights, f.Domain} {
			r.expr(e, in, needNone)
		}
		if f.Psi != nil {
			inner := newScope(in)
			r.declare(inner, f.Param, &symbol{kind: localSymbol})
			r.expr(f.Psi, inner, needNone)
		}
	})}
}

// seqs resolves adjacent seq lines, which all see one another.
func (r *resolver) seqs(lines []*syntax.Seq, in *scope) {
	group := map[string]*symbol{}
	for _, line := range lines {
		if group[line.Name.Text] == nil {
			group[line.Name.Text] = r.declare(in, line.Name, &symbol{kind: seqSymbol})
		}
		s := group[line.Name.Text]
		s.seq, line.Name.Binding = append(s.seq, line), s
	}
	for _, line := range lines {
		s := symbolOf(line.Name)
		s.uses = append(s.uses, r.collect(func() {
			inner := newScope(in)
			if index, _, ok := seqRule(line); ok {
				r.declare(inner, index, &symbol{kind: localSymbol})
			} else {
				r.expr(line.Index, in, needLength)
			}
			r.expr(line.Body, inner, needNone)
		})...)
	}
}

func (r *resolver) expr(e syntax.Expr, in *scope, n need) {
	switch e := e.(type) {
	case *syntax.Name:
		r.name(e, in, false).require(n)
	case *syntax.Call:
		r.call(e, in, n)
	case *syntax.Index:
		r.expr(e.X, in, n)
		for _, index := range e.Indices {
			r.expr(index, in, max(n, needLength))
		}
	case *syntax.Comprehension:
		r.comprehension(e, in, n, true)
	default:
		for _, child := range syntax.Children(e) {
			r.expr(child, in, n)
		}
	}
}

func (r *resolver) name(name *syntax.Name, in *scope, called bool) *symbol {
	s := in.lookup(name.Text)
	if s == nil {
		if !r.lenient {
			r.report(r.unknown(name, in, called))
		}
		return nil
	}
	if in.hidesSpelling(name) {
		r.report(syntax.Errorf(name.Pos(), "%s is read as the %s of line %d, which hides another %[1]s", name.Verbatim(), s.decl.Verbatim(), s.Declared().Line()).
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
			return err.WithHint("for a product, write %s*%s", a.name, b.name)
		}
	}
	if near := syntax.Nearest(name.Text, in.visible()); near != "" && (called || builtinSymbols[near] == nil || len(name.Text) > 2) {
		return err.WithHint("did you mean %s?", near)
	}
	if called {
		return err.WithHint("define it with def %s(x) = ...; lemmacheck functions lists the builtins", name)
	}
	return err.WithHint("bind it on a line above, as in: for %s in reals", name)
}

func (r *resolver) call(e *syntax.Call, in *scope, n need) {
	var callee *symbol
	if name, ok := e.Fun.(*syntax.Name); ok {
		callee = r.name(name, in, true)
		callee.require(n)
	} else {
		r.expr(e.Fun, in, n)
	}
	var sizes []need
	binds := false
	switch {
	case callee == nil:
	case callee.builtin != nil:
		sizes, binds = callee.builtin.sizes, callee.builtin.binder != nil
		if callee.name == "len" {
			n = needNone // a length is known whatever the entries are
		}
	case callee.let != nil:
		for _, param := range callee.let.Params {
			sizes = append(sizes, symbolOf(param).need)
		}
	}
	if err := arityError(e, callee); err != nil {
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

// arityError reports a call of a known function with too few or too many arguments.
func arityError(e *syntax.Call, callee *symbol) *syntax.Error {
	var least, most int
	var usage string
	switch {
	case callee == nil:
		return nil
	case callee.builtin != nil && callee.builtin.most > 0:
		least, most, usage = callee.builtin.least, callee.builtin.most, callee.builtin.usage
	case callee.let != nil && callee.let.Function && callee.let.Params != nil:
		least, most = len(callee.let.Params), len(callee.let.Params)
		params := make([]string, least)
		for i, param := range callee.let.Params {
			params[i] = param.Text
		}
		usage = callee.name + "(" + strings.Join(params, ", ") + ")"
	default:
		return nil
	}
	if got := len(e.Args); got < least || got > most {
		wanted := count(least, "argument")
		if most == anyNumber {
			wanted = "at least " + wanted
		} else if most > least {
			wanted = fmt.Sprintf("%d to %d arguments", least, most)
		}
		return syntax.Errorf(e.Pos(), "%s takes %s, but is given %d", callee.name, wanted, got).WithHint("write %s", usage)
	}
	return nil
}

// comprehension resolves a binder or, if listed, a vector, whose length has to be known.
func (r *resolver) comprehension(e *syntax.Comprehension, in *scope, n need, listed bool) {
	extent := n
	if listed {
		extent = max(n, needLength)
	}
	for _, clause := range e.Clauses {
		uses := r.collect(func() { r.expr(clause.Domain, in, extent) })
		in = newScope(in)
		for _, name := range clause.Names {
			local := r.declare(in, name, &symbol{kind: localSymbol, domain: clause.Domain, need: extent})
			if !clause.Drawn {
				local.uses = uses
			}
		}
		r.expr(clause.Filter, in, extent)
	}
	r.expr(e.Body, in, n)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
