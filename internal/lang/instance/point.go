package instance

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// At reads a point: for each name of a for line, its value in the claim language, as problem.Value.Write
// writes it. It finds the shape, lowers it, and gives the variables' values. It rejects a shape outside
// the claim's domains, a value that is not constant and an unknown name; the Bind steps check the rest.
// Builtins mean themselves in these texts, even if the claim shadows them. A variable that the point
// leaves out gets expr.None; a length left out is inferred, or else is the least.
func (c *Claim) At(point map[string]string) (p *problem.Problem, pt problem.Point, err error) {
	err = fault.Catch(func() error {
		r := &pointReader{claim: c, values: newLowering(c.resolved.Tree.Pos()), given: map[string]syntax.Expr{}}
		for _, name := range slices.Sorted(maps.Keys(point)) {
			if !slices.ContainsFunc(c.resolved.Variables, func(v *resolve.Symbol) bool { return v.Name == name }) {
				return syntax.ErrorList{syntax.Errorf(c.resolved.Tree.Pos(), "claim %s has no variable %s", c.resolved.Tree.ID, name)}
			}
			if r.given[name], err = syntax.ParseExpr(name, point[name]); err != nil {
				return err
			}
		}
		shape, err := r.shape()
		if err != nil {
			return err
		}
		if p, err = c.Lower(shape); err != nil {
			return err
		}
		pt = problem.Point{Graph: r.values.g, Values: slices.Repeat([]expr.Node{expr.None}, len(p.Vars))}
		return r.values.finish(func() {
			for _, b := range p.Bindings {
				if e := r.given[b.Name]; e != nil {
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
	values *lowering // its graph is the point's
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
			panic(syntax.Errorf(v.Declared(), "%s = %s is not in %s", v.Name, syntax.Quote(e), syntax.Quote(v.Domain)))
		} else if v.Name == l.shape.empty {
			return
		}
		if _, fixed := l.shape.lookup(v.Name); fixed || e == nil {
			continue
		}
		var want []int
		if d, ok := l.domain(definition.Domain, l.top).(arrays); ok {
			want = d.dims
		}
		if got := r.array(e); !slices.Equal(got.dims, want) {
			panic(syntax.Errorf(v.Declared(), "%s = %s is %s, where %s needs %s", v.Name, syntax.Quote(e), got.sort(), syntax.Quote(v.Domain), array{dims: want}.sort()))
		}
	}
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
