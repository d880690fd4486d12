package term

import (
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Domain is what follows "in". An Ill is one too.
type Domain interface {
	syntax.Node
	Source() syntax.Expr
	// Member is the sort of its members.
	Member() Sort
}

type domainNode struct {
	syntax.Expr
	member Sort
}

func (d *domainNode) Source() syntax.Expr { return d.Expr }
func (d *domainNode) Member() Sort        { return d.member }

// Member has no kind.
func (*Ill) Member() Sort { return Sort{} }

type (
	// Interval is the reals between two ends.
	Interval struct {
		domainNode
		Lo, Hi         Expr
		LoOpen, HiOpen bool
	}

	// Integers is Lo..Hi.
	Integers struct {
		domainNode
		Lo, Hi Expr
	}

	// Set is {Items}.
	Set struct {
		domainNode
		Items []Expr
		Texts []string
	}

	// EntriesOf is the entries of a vector, or the rows of a matrix.
	EntriesOf struct {
		domainNode
		X Expr
		// Finite says that no interval could stand here, so that two entries have one reading.
		Finite bool
	}

	// PointsOf is the points of a convex set.
	PointsOf struct {
		domainNode
		Set Expr
	}

	// Named is a builtin domain. Its Operands are the arguments that are values, and Inner the one that is a domain, or nil.
	Named struct {
		domainNode
		Operands
		Signature *Signature
		Inner     Domain
	}
)

// domain types e where a domain is expected. In a binder over finitely many values, a list or
// a vector that has a name stands for its entries; [a, b] written in place is always an interval.
func (c *checker) domain(e syntax.Expr, in *env, finite bool) Domain {
	return c.domainAt(e, e, in, finite)
}

// domainAt is domain for the body of a let, whose messages speak of the name that stands at the place.
func (c *checker) domainAt(at, e syntax.Expr, in *env, finite bool) Domain {
	end := func(e syntax.Expr) Expr { return c.needing(e, in, Number, "the ends of a domain are numbers") }
	reals := domainNode{at, Of(Number)}
	switch e := syntax.Unparen(e).(type) {
	case *syntax.Interval:
		return &Interval{reals, end(e.Lo), end(e.Hi), e.LoOpen, e.HiOpen}
	case *syntax.List:
		if len(e.Items) == 2 {
			return &Interval{domainNode: reals, Lo: end(e.Items[0]), Hi: end(e.Items[1])}
		}
		if !finite {
			return ill(e, syntax.Errorf(e.Pos(), "an interval has two ends, but %s has %d", syntax.Quote(e), len(e.Items)).
				WithHint("write a set in braces, as in {1, 2, 3}, a range as 1..n, and a decimal with a point"))
		}
	case *syntax.Binary:
		if e.Op == syntax.Through {
			return &Integers{domainNode{at, Sort{Kinds: Number, Whole: true}}, end(e.X), end(e.Y)}
		}
	case *syntax.Set:
		return c.set(at, e, in)
	case *syntax.Call:
		if s := resolve.NamedBy(e.Fun); c.isDomain(s) && s.Builtin.Most > 0 {
			if resolve.ArityError(e, s) != nil {
				return ill(e, nil)
			}
			return c.named(at, c.signature(s), e.Args, in)
		}
	case *syntax.Name:
		s := resolve.SymbolOf(e)
		if c.isDomain(s) && s.Builtin.Most == 0 {
			return c.named(at, c.signature(s), nil, in)
		}
		if s != nil && s.Let != nil && !s.Let.Function && !s.Let.Const && !isGiven(s) {
			if _, isList := syntax.Unparen(s.Let.Body).(*syntax.List); !isList || !finite {
				return c.domainAt(at, s.Let.Body, nil, finite)
			}
		}
	}
	x := c.expr(e, in)
	if x.Sort().Is(ConvexSet) {
		return &PointsOf{domainNode{at, VectorOf(x.Sort().Rows)}, x}
	}
	return c.entriesOf(at, x, finite)
}

func (c *checker) isDomain(s *resolve.Symbol) bool {
	return s != nil && s.Kind == resolve.Builtin && c.signature(s).Form == DomainForm
}

func (c *checker) set(at syntax.Expr, e *syntax.Set, in *env) *Set {
	set := &Set{domainNode: domainNode{Expr: at}, Items: c.exprs(e.Items, in)}
	if len(e.Items) == 0 {
		set.member = Of(Number)
	}
	for i, item := range set.Items {
		set.member, set.Texts = Join(set.member, item.Sort()), append(set.Texts, e.Items[i].String())
	}
	return set
}

func (c *checker) entriesOf(at syntax.Expr, x Expr, finite bool) Domain {
	x = c.narrowed(x, func(t *Typing) Sort {
		const rule = "a domain follows in"
		if t.Args[0].Is(Number) {
			t.Fail(mismatch(t.Args[0], Vector, rule).
				WithHint("write an interval such as [0, 1] or (0, inf), a range such as 1..n, a set such as {1, 2}, or vector(d)"))
		}
		return t.need(0, Vector|Matrix, rule).Sort
	})
	d := &EntriesOf{domainNode{Expr: at}, x, finite}
	if x.Sort().Kinds&Vector != 0 {
		d.member = Of(Number)
	}
	if x.Sort().Kinds&Matrix != 0 {
		d.member = Join(d.member, VectorOf(x.Sort().Cols))
	}
	return d
}

func (c *checker) named(at syntax.Expr, s *Signature, args []syntax.Expr, in *env) Domain {
	d := &Named{Signature: s, Operands: Operands{rule: s.rule, typing: Typing{At: at.Pos(), Name: s.Name, Inner: Of(Number)}}}
	for i, arg := range args {
		if class := s.Params[i].Class; class == ADomain || class == ASpace && c.isReals(arg) {
			d.Inner = c.domain(arg, in, false)
			d.typing.Inner = d.Inner.Member()
		} else {
			d.Args = append(d.Args, c.expr(arg, in))
		}
	}
	d.Args = c.withFormulas(s, d.Args, in)
	member, err := d.settle()
	if err != nil {
		return ill(at, err)
	}
	d.domainNode = domainNode{at, member}
	return d
}
