package term

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// The limits on checking one claim. A text that is within the limits of being written out is far below them.
const (
	mostNodes = 2_000_000
	mostDepth = 50_000
)

// checker types the expressions of one claim, and each definition when it is first used.
type checker struct {
	universe    *Universe
	constBody   syntax.Expr
	definitions map[*resolve.Symbol]*Definition
	defs        map[*resolve.Symbol]map[string]*Def
	nodes       int
	depth       int
	// variables are those of the claim, and unsettled counts the rules that have been left to the size.
	variables []*resolve.Symbol
	unsettled int
	// operators is nil except in a trial of a formula's space.
	operators map[operator]bool
	warnings  []string
	// part is the text of the claim that this one is a part of, or nil. abstract says that some Membership is.
	part     *syntax.Span
	abstract bool
	// nearsighted says that the line being typed is one that resolve.Claim counts as that.
	nearsighted bool
}

func (u *Universe) checker() *checker {
	return &checker{universe: u, definitions: map[*resolve.Symbol]*Definition{}, defs: map[*resolve.Symbol]map[string]*Def{}}
}

// env gives the sorts of the locals in scope.
type env struct {
	symbol *resolve.Symbol
	sort   Sort
	outer  *env
}

func (e *env) with(s *resolve.Symbol, sort Sort) *env { return &env{s, sort, e} }

func (e *env) lookup(s *resolve.Symbol) Sort {
	for e.symbol != s {
		e = e.outer
	}
	return e.sort
}

func (c *checker) warn(text string) {
	if !slices.Contains(c.warnings, text) {
		c.warnings = append(c.warnings, text)
	}
}

func ill(e syntax.Expr, err *syntax.Error) *Ill { return &Ill{node{source: e}, err} }

func notAValue(e syntax.Expr) *Ill {
	return ill(e, syntax.Errorf(e.Pos(), "%s is a domain, which can only follow in", syntax.Quote(e)).
		WithHint("write a vector in square brackets, as in [1, 2] or [i for i in 1..n]"))
}

func (c *checker) exprs(list []syntax.Expr, in *env) []Expr {
	typed := make([]Expr, len(list))
	for i, e := range list {
		typed[i] = c.expr(e, in)
	}
	return typed
}

func (c *checker) expr(e syntax.Expr, in *env) Expr {
	c.nodes++
	c.depth++
	defer func() { c.depth-- }()
	if c.nodes > mostNodes || c.depth > mostDepth {
		err := syntax.Errorf(e.Pos(), "checking the types here passes the limit of %d expressions, or nests more deeply than the limit of %d", mostNodes, mostDepth)
		err.Limit = true
		return ill(e, err)
	}
	switch e := e.(type) {
	case *syntax.Number:
		return literal(e)
	case *syntax.Name:
		return c.name(e, in)
	case *syntax.Paren:
		return c.expr(e.X, in)
	case *syntax.Unary:
		return c.unary(e, in)
	case *syntax.Binary:
		return c.binary(e, in)
	case *syntax.Chain:
		return c.chain(e, in)
	case *syntax.Call:
		return c.call(e, in)
	case *syntax.Index:
		return c.index(e, in)
	case *syntax.List:
		return c.list(e, in)
	case *syntax.Comprehension:
		return c.listing(e, in)
	case *syntax.Interval:
		return c.pair(e, in)
	case *syntax.Set:
		return notAValue(e)
	}
	return ill(e, nil)
}

func literal(e *syntax.Number) *Literal {
	value := e.Value()
	sort := Sort{Kinds: Number, Whole: value.IsInt()}
	if sort.Whole && value.Num().BitLen() < 31 {
		sort.Value = Constant(int(value.Num().Int64()))
	}
	return &Literal{node{e, sort}, value}
}

// operation fills in the node and the operands of e, and returns it, or the error that its rule has at every size.
func (c *checker) operation(e Expr, n *node, o *Operands, source syntax.Expr, t Typing, args []Expr, rule Rule) Expr {
	*o = Operands{Args: args, rule: rule, typing: t}
	sort, err := o.settle()
	if err != nil {
		return ill(source, err)
	}
	if *n = (node{source, sort}); o.rule != nil {
		c.unsettled++
	}
	return e
}

// needing types an expression whose place takes only some kinds.
func (c *checker) needing(e syntax.Expr, in *env, kinds Kind, rule string) Expr {
	return c.narrowed(c.expr(e, in), func(t *Typing) Sort { return t.need(0, kinds, rule).Sort })
}

// narrowed is x, with a rule on it if that does not hold at every size.
func (c *checker) narrowed(x Expr, rule Rule) Expr {
	n := &Narrowed{}
	checked := c.operation(n, &n.node, &n.Operands, x.Source(), Typing{}, []Expr{x}, rule)
	if n.rule == nil && n.sort.Kinds == x.Sort().Kinds {
		return x
	}
	return checked
}

func (c *checker) name(e *syntax.Name, in *env) Expr {
	s := resolve.SymbolOf(e)
	switch {
	case s == nil:
		return ill(e, nil)
	case s.Kind == resolve.Local:
		return &Local{node{e, in.lookup(s)}, s}
	case s.Kind == resolve.Builtin && c.signature(s).isBare():
		if c.signature(s).Form == DomainForm {
			return notAValue(e)
		}
		return c.apply(e, c.signature(s), nil)
	case s.Kind == resolve.Builtin, s.Kind == resolve.Let && s.Let.Function:
		return &FunctionName{node{e, Sort{Kinds: Function, Functions: []*resolve.Symbol{s}}}, s}
	}
	d := c.definition(s)
	return &Use{node{e, d.sort}, d}
}

func (c *checker) signature(builtin *resolve.Symbol) *Signature {
	return c.universe.signatures[builtin.Name]
}

func (c *checker) definition(s *resolve.Symbol) *Definition {
	if d, ok := c.definitions[s]; ok {
		return d
	}
	d := &Definition{Symbol: s}
	switch {
	case s.Kind == resolve.Seq:
		return c.seqs(s)
	case s.Kind == resolve.Variable:
		d.Domain = c.domain(s.Domain, nil, false)
		if d.sort = d.Domain.Member(); d.sort.Kinds&Number != 0 {
			d.sort.Value = Length{Variable: s}
		}
	case s.Kind == resolve.Family:
		d.Family, d.sort = c.family(s.Family), Of(Family)
	case isGiven(s):
		d.Body = c.given(s)
		d.sort = d.Body.Sort()
	case s.Let.Const:
		// Its value is left out of its sort, since tighten varies it.
		d.Body, d.sort = c.needing(c.constBody, nil, Number, "a const is one number"), Of(Number)
	default:
		d.Body = c.expr(s.Let.Body, nil)
		d.sort = d.Body.Sort()
	}
	c.definitions[s] = d
	return d
}

// OwnFamily is a user's exponential family. It has Atoms or else Psi, or neither if its text has a syntax error.
type OwnFamily struct {
	Atoms, Weights Expr // Weights may be nil
	Param          *resolve.Symbol
	Domain         Domain // may be nil
	Psi            Expr
}

func (c *checker) family(tree *syntax.Family) *OwnFamily {
	const rule = "atoms and weights are vectors"
	f := &OwnFamily{}
	switch {
	case tree.Broken:
	case tree.Atoms != nil:
		if f.Atoms = c.needing(tree.Atoms, nil, Vector, rule); tree.Weights != nil {
			f.Weights = c.needing(tree.Weights, nil, Vector, rule)
		}
	default:
		if f.Param = resolve.SymbolOf(tree.Param); tree.Domain != nil {
			f.Domain = c.domain(tree.Domain, nil, false)
		}
		f.Psi = c.needing(tree.Psi, (*env)(nil).with(f.Param, Of(Number)), Number, "psi is a number")
	}
	return f
}
