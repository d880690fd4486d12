package instance

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// catalogued is functions(d), functions(reals) or convex_sets(d), with the members that the search tries.
type catalogued struct {
	dims    []int
	members []member
	sets    bool
}

func (catalogued) isDomain() {}

// member is a formula in the claim language, whose parameters become variables. It is read exactly as one that a user
// types, so nothing here is trusted to say what properties it has.
type member struct {
	name string
	// ofNumber is its text on the reals, or "" if it is nothing new in one dimension.
	ofVector, ofNumber string
}

// The first two are also tried in larger dimensions. Between them they attain most sharp bounds for smooth functions.
var functionMembers = []member{
	{"a quadratic", "a*norm(x - c)^2/2 + k", "a*(x - c)^2/2 + k"},
	{"a Huber function", "a*huber(norm(x - c), delta) + k", "a*huber(x - c, delta) + k"},
	{"a cone", "a*norm(x - c) + k", "a*abs(x - c) + k"},
	{"an affine function", "dot(b, x) + k", "b*x + k"},
	{"a quadratic with several curvatures", "dot(b, (x - c)^2)/2 + k", ""},
	{"the greater of two affine functions", "max(dot(b, x - c), dot(p, x - c)) + k", "max(b*(x - c), p*(x - c)) + k"},
	{"a quadratic and a Huber function", "m*norm(x - c)^2/2 + a*huber(norm(x - c), delta) + k", "m*(x - c)^2/2 + a*huber(x - c, delta) + k"},
	{"a quadratic and a cone", "m*norm(x - c)^2/2 + a*norm(x - c) + k", "m*(x - c)^2/2 + a*abs(x - c) + k"},
	{"a softplus", "a*softplus(w*(x[1] - s)) + k", "a*softplus(w*(x - s)) + k"},
	{"a cosine", "a*cos(w*(x[1] - s)) + k", "a*cos(w*(x - s)) + k"},
	{"the greatest of three affine functions", "max(dot(b, x - c), dot(p, x - c), dot(q, x - c)) + k", ""},
}

var setMembers = []member{
	{"a half-space", "halfspace(b, k)", "the same"},
	{"a ball", "closed_ball(c, delta)", "the same"},
	{"a point", "hull([c])", "the same"},
	{"a box", "box(b, p)", "the same"},
	{"the whole space", "whole_space(len(x))", "the same"},
	{"a segment", "hull([b, p])", ""},
}

// parameters lists the names that a member may use. A hypothesis can bound one in terms of those before it.
var parameters = []struct {
	name             string
	point, positive  bool
	isCentre, shapes bool
}{
	{name: "m", shapes: true}, {name: "a", shapes: true}, {name: "delta", positive: true}, {name: "w", positive: true},
	{name: "b", point: true, shapes: true}, {name: "p", point: true, shapes: true}, {name: "q", point: true, shapes: true},
	{name: "c", point: true, isCentre: true}, {name: "s", isCentre: true}, {name: "k"},
}

const (
	// smallDimension is as far as most counterexamples need: their Gram matrices have a low rank.
	smallDimension = 3
	membersIfLarge = 2
	memberArgument = "x"
)

// triedDimensions are the ranks, in its range, of the values that a dimension takes.
var triedDimensions = []int{0, 1, 2, 4, 7, 15}

// isDimension reports whether v is that of a function, a set or a law of the claim.
func (c *Claim) isDimension(v *resolve.Symbol) bool {
	return slices.ContainsFunc(c.typed.Variables, func(d *term.Definition) bool {
		_, named := d.Domain.(*term.Named)
		return named && d.Domain.Member().Is(objectKinds) && d.Domain.Member().Rows.Variable == v
	})
}

// fewDimensions counts only the values that the hypotheses on v allow, so that "assume d >= 20" leaves some to try.
func (c *Claim) fewDimensions(v *resolve.Symbol, prefix Shape, o options) options {
	if !o.ordered || o.count <= smallDimension {
		return o
	}
	var allowed []int
	hypotheses := c.hypothesesOn(v)
	for rank := 0; rank < o.count && len(allowed) <= slices.Max(triedDimensions); rank++ {
		if len(hypotheses) == 0 || !c.lowering(prefix.with(o.at(rank))).rulesOut(hypotheses) {
			allowed = append(allowed, rank)
		}
	}
	if len(allowed) == 0 {
		allowed = []int{0}
	}
	count, _ := slices.BinarySearch(triedDimensions, len(allowed))
	return options{count: count, ordered: true, at: func(rank int) choice { return o.at(allowed[triedDimensions[rank]]) }}
}

// hypothesesOn lists those above every conclusion that name v and no other variable.
func (c *Claim) hypothesesOn(v *resolve.Symbol) (found []*term.Assume) {
	for _, stmt := range c.typed.Stmts {
		switch stmt := stmt.(type) {
		case *term.Show:
			return found
		case *term.Assume:
			named := slicex.Map(resolve.NamesIn(stmt.Cond), resolve.SymbolOf)
			if slices.Contains(named, v) && !slices.ContainsFunc(named, func(s *resolve.Symbol) bool { return s != v && slices.Contains(c.resolved.Variables, s) }) {
				found = append(found, stmt)
			}
		}
	}
	return found
}

func (l *lowering) rulesOut(hypotheses []*term.Assume) bool {
	for _, h := range hypotheses {
		l.run(func() { l.stmt(h) })
	}
	return slices.ContainsFunc(l.out.Steps, func(s problem.Step) bool { return s.Kind == problem.Assume && l.g.Op(s.Cond) == expr.OpFalse })
}

// options are never exhaustive.
func (d catalogued) options(variable string) options {
	var list []choice
	for i, m := range d.members {
		if n := entryCount(d.dims); (n > 1 || m.ofNumber != "") && (n > 0 && n <= smallDimension || i < membersIfLarge) {
			list = append(list, choice{name: variable, text: m.name, index: int64(i)})
			if !d.sets {
				list[len(list)-1].param = memberArgument
			}
		}
	}
	return options{count: len(list), at: func(rank int) choice { return list[rank] }}
}

// spelledName is "f(x)" for a formula, and otherwise the name.
func (c choice) spelledName() string {
	if c.param == "" {
		return c.name
	}
	return c.name + "(" + c.param + ")"
}

// object brings in the function or the set that the shape has chosen.
func (b binding) object(d catalogued, c choice) (value, problem.Value) {
	b.out.Rereads = true
	if before := len(b.out.Steps); c.given {
		v := b.spelled(d, c.text, c.param, nil)
		for i := before; i < len(b.out.Steps); i++ {
			b.out.Steps[i].Premise = true
		}
		return v, problem.Value{Text: c.text}
	}
	text := d.members[c.index].ofVector
	if d.dims == nil {
		text = d.members[c.index].ofNumber
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	values, patterns := map[string]array{}, map[string]problem.Value{}
	var centre []expr.Node
	for _, p := range parameters {
		if !slices.Contains(words, p.name) {
			continue
		}
		entry, first := b.reals(), len(b.out.Vars)
		if p.positive {
			entry = b.interval(b.g.Int(0), b.g.Inf(), expr.Ends{LoOpen: true})
		}
		var over domain = entry
		if p.point && d.dims != nil {
			over = arrays{dims: d.dims, entry: entry}
		}
		values[p.name] = binding{b.lowering, b.name + "." + p.name, b.at, b.origin}.point(over)
		if patterns[p.name] = b.pattern(values[p.name]); p.isCentre {
			centre = values[p.name].entries
		}
		for i := first; i < len(b.out.Vars); i++ {
			b.out.Vars[i].Parameter = p.shapes
		}
	}
	v := b.spelled(d, text, memberArgument, values)
	if f, ok := v.(*formulaFunction); ok {
		f.centre = centre
	}
	length := entryCount(d.dims)
	return v, problem.Value{Spell: func(vars []string) string { return spell(text, length, patterns, vars) }}
}

// spelled reads a function or a set from a text in builtins, some parameters and, unless that is "", an argument.
func (b binding) spelled(d catalogued, text, argument string, values map[string]array) value {
	e, err := syntax.ParseExpr(b.name, text)
	if first, ok := errors.AsType[*syntax.Error](err); ok {
		panic(first)
	}
	var names []*syntax.Name
	var arguments []array
	if argument != "" {
		names, arguments = append(names, &syntax.Name{Span: e.Extent(), Text: argument}), append(arguments, b.argument(d.dims))
	}
	for name, v := range values {
		names, arguments = append(names, &syntax.Name{Span: e.Extent(), Text: name}), append(arguments, v)
	}
	if first, ok := errors.AsType[*syntax.Error](universe.Close(e, names...)); ok {
		panic(first)
	}
	in, params := b.top, slicex.Map(names, resolve.SymbolOf)
	for i, param := range params {
		in = in.with(param, arguments[i])
	}
	kinds, rule := term.Number, "the value of a function is a number"
	if d.sets {
		kinds, rule = term.ConvexSet, "a set is written with whole_space, halfspace, closed_ball, box or hull"
	} else if argument == "" {
		kinds, rule = term.RealFunction, "a function is written "+b.name+"(x) = ..., or "+b.name+" = table(points, values, gradients)"
	}
	// The text is no part of the claim, so nothing in it is to be named as an origin.
	defer func(origins map[expr.Node]syntax.Expr) { b.origins, b.spelling = origins, false }(b.origins)
	b.origins, b.spelling = map[expr.Node]syntax.Expr{}, argument == ""
	return b.admitted(d, b.eval(universe.Open(e, params, slicex.Map(arguments, array.sort), kinds, rule), in), e)
}

// admitted checks that a value which was spelled out is on the right space, and adds what else makes it a member.
func (b binding) admitted(d catalogued, v value, e syntax.Expr) value {
	var dims []int
	switch v := v.(type) {
	case array:
		b.checkReached(v.entries...)
		return b.realValued(b.functionOf(d.dims, v.entries[0]))
	case *convexSet:
		dims = []int{v.length}
		b.step(v.valid, problem.Block{}, nil)
	case *tabulated:
		dims, v.terms[0].origin, b.tables = v.dims, b.origin, append(b.tables, v.terms[0])
	}
	if !slices.Equal(dims, d.dims) {
		panic(syntax.Errorf(e.Pos(), "a point of %s is %s, where %s needs %s", syntax.Quote(e), array{dims: dims}.sort(), syntax.Quote(b.at), array{dims: d.dims}.sort()))
	}
	return v
}

// realValued adds the step that a formula has a finite value everywhere, as a member of functions(d) does.
func (b binding) realValued(f *formulaFunction) *formulaFunction {
	finite := f.settled(f.IsReal(), func() (means, enough *statement) {
		x := b.anyPoint(propertyPoints[0], f.dims)
		return b.always(b.g.Finite(f.At(x.entries)), x), nil
	})
	if b.g.Op(finite) != expr.OpTrue {
		b.step(finite, problem.Block{}, nil)
	}
	return f
}
