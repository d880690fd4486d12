package instance

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// At reads a point: for each name of a for line, its value in the claim language, as problem.Value.Write
// writes it. It finds the shape, lowers it, and gives the variables' values. It rejects a shape outside
// the claim's domains, a value that is not constant and an unknown name; the Bind steps check the rest.
// Builtins mean themselves in these texts, even if the claim shadows them. A variable that the point
// leaves out gets expr.None; a length left out is inferred, or else is the least.
func (c *Claim) At(point map[string]string) (p *problem.Problem, pt problem.Point, err error) {
	err = fault.Catch(func() error {
		r := &pointReader{claim: c, values: newLowering(c.resolved.Tree.Pos()), given: map[string]syntax.Expr{}, params: map[string]string{}}
		r.values.done = c.done
		for _, key := range slices.Sorted(maps.Keys(point)) {
			if err := r.read(key, point[key]); err != nil {
				return err
			}
		}
		shape, err := r.shape()
		if err != nil {
			return err
		}
		if err := r.values.finish(func() { shape.law = r.jointLaw() }); err != nil {
			return err
		}
		if p, err = c.Lower(shape); err != nil {
			return err
		}
		if err := r.checkNames(p); err != nil {
			return err
		}
		pt = problem.Point{Graph: r.values.g, Values: slices.Repeat([]expr.Node{expr.None}, len(p.Vars))}
		return r.values.finish(func() {
			for _, b := range p.Bindings {
				if e := r.given[b.Name]; e != nil && b.Value.Spell == nil {
					r.assign(pt.Values, b, e)
				}
			}
		})
	})
	if err != nil {
		return nil, problem.Point{}, err
	}
	return p, pt, nil
}

type pointReader struct {
	claim  *Claim
	given  map[string]syntax.Expr
	params map[string]string // the x of each "f(x)"
	values *lowering         // its graph is the point's
}

func (r *pointReader) fail(format string, args ...any) error {
	return syntax.ErrorList{syntax.Errorf(r.claim.resolved.Tree.Pos(), format, args...)}
}

// read takes one value, whose key is a name or, for a formula, "f(x)".
func (r *pointReader) read(key, text string) (err error) {
	name, param, isFormula := strings.Cut(key, "(")
	if r.given[name] != nil {
		return r.fail("the point gives %s two values", name)
	}
	if isFormula {
		i := slices.IndexFunc(r.claim.typed.Variables, func(d *term.Definition) bool { return d.Symbol.Name == name })
		param, closed := strings.CutSuffix(param, ")")
		if i < 0 || !closed || param == "" || !r.claim.typed.Variables[i].Domain.Member().Is(term.RealFunction) {
			return r.fail("claim %s has no function %s", r.claim.resolved.Tree.ID, key)
		}
		r.params[name] = param
	}
	r.given[name], err = syntax.ParseExpr(name, text)
	return err
}

// checkNames allows the variables, and the points that a show ranges over. The show of a property needs its two points
// only where the function's parts do not settle it, so they may be to spare.
func (r *pointReader) checkNames(p *problem.Problem) error {
	for _, name := range slices.Sorted(maps.Keys(r.given)) {
		if !slices.ContainsFunc(r.claim.resolved.Variables, func(v *resolve.Symbol) bool { return v.Name == name }) &&
			!slices.ContainsFunc(p.Bindings, func(b problem.Binding) bool { return b.Name == name }) &&
			(!p.Rereads || !slices.Contains(propertyPoints[:], strings.TrimRight(name, "'"))) {
			return r.fail("claim %s has no variable %s", r.claim.resolved.Tree.ID, name)
		}
	}
	return nil
}

// closed lowers a given text, in which only builtins have a meaning.
func closed(l *lowering, e syntax.Expr) array {
	if first, ok := errors.AsType[*syntax.Error](universe.Close(e)); ok {
		panic(first)
	}
	return l.asArray(l.eval(universe.Array(e, false, "a variable's value is a number, a vector or a matrix"), l.top))
}

func (r *pointReader) array(e syntax.Expr) array { return closed(r.values, e) }

// shape finds the simplest shape that agrees with the point.
func (r *pointReader) shape() (Shape, error) {
	const mostTried = 2000
	var first error
	tried := 0
	for shape := range r.claim.enumeration(r.narrow).simplestFirst {
		l := r.claim.lowering(shape)
		err := l.finish(func() { r.checkShape(l) })
		if err == nil {
			return shape, nil
		}
		first = cmp.Or(first, err)
		if tried++; tried == mostTried || l.refused {
			break
		}
	}
	return Shape{}, first
}

// narrow leaves a variable of the shape only the value that the point gives it, if that is in its domain.
func (r *pointReader) narrow(l *lowering, v *resolve.Symbol, d domain, o options) options {
	e := r.given[v.Name]
	if e == nil {
		return o
	}
	var found []choice
	l.quietly(func() {
		switch d := d.(type) {
		case allFamilies:
			found = familyNamed(v.Name, d, e)
		case catalogued:
			found = []choice{{name: v.Name, text: e.String(), given: true, param: r.params[v.Name]}}
		case allLaws:
			found = lawNamed(v.Name, e)
		case numbers:
			given := closed(l, e)
			if !given.isNumber() {
				return
			}
			if n, ok := l.g.IntValue(given.entries[0]); ok && l.g.Op(l.contains(d, l.g.Int(n))) != expr.OpFalse {
				found = append(found, integerChoice(v, n))
			}
		case choices:
			items := generate(o.count, o.at)
			i := slices.IndexFunc(items, func(c choice) bool { return c.text == e.String() })
			if i < 0 {
				i = slices.IndexFunc(items, func(c choice) bool { return resolve.SameText(c.text, e.String()) })
			}
			if i < 0 {
				given := closed(l, e)
				i = slices.IndexFunc(d.items, func(item value) bool {
					a, ok := item.(array)
					return ok && slices.Equal(a.dims, given.dims) && slices.Equal(a.entries, given.entries)
				})
			}
			if i >= 0 {
				found = items[i : i+1]
			}
		}
	})
	return options{count: len(found), at: func(i int) choice { return found[i] }}
}

// checkShape fails unless each given vector and matrix has the dimensions that l's shape gives it.
func (r *pointReader) checkShape(l *lowering) {
	for _, definition := range r.claim.typed.Variables {
		v := definition.Symbol
		e := r.given[v.Name]
		if v.Name == l.shape.empty && e != nil {
			panic(notIn(definition, e))
		} else if v.Name == l.shape.empty {
			return
		}
		chosen, fixed := l.shape.lookup(v.Name)
		if chosen.given {
			l.variable(definition)
		}
		if e == nil || isRandom(definition) || fixed && !definition.Domain.Member().Is(term.Law|term.VectorLaw) {
			continue
		}
		d := l.domain(definition.Domain, l.top)
		want := dimsOf(d)
		if laws, ok := d.(allLaws); ok {
			want, e = append([]int{chosen.atoms}, dimsOf(laws.atoms)...), e.(*syntax.Call).Args[0]
		} else if fixed {
			continue
		}
		if got := r.array(e); !slices.Equal(got.dims, want) {
			panic(syntax.Errorf(v.Declared(), "%s = %s is %s, where %s needs %s", v.Name, syntax.Quote(e), got.sort(), syntax.Quote(v.Domain), array{dims: want}.sort()))
		}
	}
}

func notIn(variable *term.Definition, e syntax.Expr) *syntax.Error {
	v := variable.Symbol
	err := syntax.Errorf(v.Declared(), "%s = %s is not in %s", v.Name, syntax.Quote(e), syntax.Quote(v.Domain))
	if d, ok := variable.Domain.(*term.Named); ok && d.Member().Is(term.Law|term.VectorLaw) {
		err.Cause += ", whose members are written Discrete([atoms], [probabilities])"
	}
	return err
}

// assign stores the entries of e as the values of the variables in b.
func (r *pointReader) assign(values []expr.Node, b problem.Binding, e syntax.Expr) {
	store := func(pattern problem.Value, e syntax.Expr) {
		vars, entries := variablesIn(pattern), r.array(e).entries
		if len(vars) != len(entries) {
			panic(syntax.Errorf(e.Pos(), "%s should have %s", syntax.Quote(e), syntax.Count(len(vars), "number")))
		}
		for i, n := range entries {
			if earlier := values[vars[i]]; earlier != expr.None && earlier != n {
				panic(syntax.Errorf(e.Pos(), "%s = %s is not symmetric", b.Name, syntax.Quote(e)))
			}
			if g := r.values.g; g.IsInf(n, 1) || g.IsInf(n, -1) || g.Op(n) == expr.OpUndefined {
				panic(syntax.Errorf(e.Pos(), "%s = %s is not finite", b.Name, syntax.Quote(e)))
			}
			values[vars[i]] = n
		}
	}
	if b.Value.Text == "" {
		store(b.Value, e)
		return
	}
	for i, parameter := range b.Value.Items { // of a family, whose call familyNamed has checked
		store(parameter, e.(*syntax.Call).Args[i])
	}
}

func variablesIn(pattern problem.Value) (vars []int) {
	if pattern.Items == nil {
		return []int{pattern.Var}
	}
	for _, item := range pattern.Items {
		vars = append(vars, variablesIn(item)...)
	}
	return vars
}
