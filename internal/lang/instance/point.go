package instance

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/graph/problem"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// At reads a point: for each name of a for line, its value in the claim language, as problem.Value.Write
// writes it. It finds the shape, lowers it, and gives the variables' values. It rejects a shape outside
// the claim's domains, a value that is not constant and an unknown name; the Bind steps check the rest.
// Builtins mean themselves in these texts, even if the claim shadows them. A variable that the point
// leaves out gets expr.None; a length left out is inferred, or else is the least.
func (c *Claim) At(point map[string]string) (p *problem.Problem, pt problem.Point, err error) {
	err = fault.Catch(func() error {
		r := &pointReader{claim: c, values: newLowering(c.tree.Pos()), given: map[string]syntax.Expr{}}
		for _, name := range slices.Sorted(maps.Keys(point)) {
			if !slices.ContainsFunc(c.variables, func(v *symbol) bool { return v.name == name }) {
				return syntax.ErrorList{syntax.Errorf(c.tree.Pos(), "claim %s has no variable %s", c.tree.ID, name)}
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
func closed(l *lowering, e syntax.Expr) value {
	var errs syntax.ErrorList
	(&resolver{errs: &errs}).expr(e, nil, needNone)
	if len(errs) > 0 {
		panic(errs[0])
	}
	return l.eval(e, nil)
}

func (r *pointReader) array(e syntax.Expr) array {
	return r.values.asArray(closed(r.values, e), e, "a variable's value is a number, a vector or a matrix")
}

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
func (r *pointReader) narrow(l *lowering, v *symbol, d domain, o options) options {
	e := r.given[v.name]
	if e == nil {
		return o
	}
	var found []choice
	l.quietly(func() {
		switch d := d.(type) {
		case allFamilies:
			found = familyNamed(v.name, d, e)
		case numbers:
			if n, ok := l.g.IntValue(l.asNumber(closed(l, e), e, "")); ok && l.g.Op(l.contains(d, l.g.Int(n))) != expr.OpFalse {
				found = append(found, integerChoice(v, n))
			}
		case choices:
			items := generate(o.count, o.at)
			i := slices.IndexFunc(items, func(c choice) bool { return c.text == e.String() })
			if i < 0 {
				i = slices.IndexFunc(items, func(c choice) bool { return SameText(c.text, e.String()) })
			}
			if i < 0 {
				given := l.asArray(closed(l, e), e, "")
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
	for _, v := range r.claim.variables {
		e := r.given[v.name]
		if v.name == l.shape.empty && e != nil {
			panic(syntax.Errorf(v.Declared(), "%s = %s is not in %s", v.name, quote(e), quote(v.domain)))
		} else if v.name == l.shape.empty {
			return
		}
		if _, fixed := l.shape.lookup(v.name); fixed || e == nil {
			continue
		}
		var want []int
		if d, ok := l.domain(v.domain, nil, false).(arrays); ok {
			want = d.dims
		}
		if got := r.array(e); !slices.Equal(got.dims, want) {
			panic(syntax.Errorf(v.Declared(), "%s = %s is %s, where %s needs %s", v.name, quote(e), got.kind(), quote(v.domain), dimsKind(want)))
		}
	}
}

// assign stores the entries of e as the values of the variables in b.
func (r *pointReader) assign(values []expr.Node, b problem.Binding, e syntax.Expr) {
	store := func(pattern problem.Value, e syntax.Expr) {
		vars, entries := variablesIn(pattern), r.array(e).entries
		if len(vars) != len(entries) {
			panic(syntax.Errorf(e.Pos(), "%s should have %s", quote(e), count(len(vars), "number")))
		}
		for i, n := range entries {
			if earlier := values[vars[i]]; earlier != expr.None && earlier != n {
				panic(syntax.Errorf(e.Pos(), "%s = %s is not symmetric", b.Name, quote(e)))
			}
			if g := r.values.g; g.IsInf(n, 1) || g.IsInf(n, -1) || g.Op(n) == expr.OpUndefined {
				panic(syntax.Errorf(e.Pos(), "%s = %s is not finite", b.Name, quote(e)))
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

// Witnesses are the claim's witness lines, in the form that At reads.
func (c *Claim) Witnesses() []map[string]string { return mapped(c.witnesses, maps.Clone) }

// readWitnesses turns each witness line into a point, and checks that At accepts it.
func (c *Claim) readWitnesses() (errs syntax.ErrorList) {
	for _, w := range c.tree.Witnesses {
		point := map[string]string{}
		l := c.lowering(Shape{})
		l.statement = w.Pos()
		l.run(func() {
			for i, name := range w.Names {
				point[name.Text] = l.witnessText(name, w.Values[i])
			}
		})
		if errs = append(errs, l.errs...); l.incomplete {
			continue
		}
		if _, _, err := c.At(point); err != nil {
			cause := err.Error()
			if first, ok := errors.AsType[*syntax.Error](err); ok {
				cause = first.Cause
			}
			errs = append(errs, syntax.Errorf(w.Pos(), "this witness is not a point of the claim: %s", cause))
		}
		c.witnesses = append(c.witnesses, point)
	}
	return errs
}

// witnessText writes one value of a witness line with builtins alone.
// It may use defs, lets, and the values before it on its line.
func (l *lowering) witnessText(name *syntax.Name, e syntax.Expr) string {
	if symbolOf(name) == nil {
		panic(reported{})
	}
	plain := true
	for s := range reach(namesIn(e)) {
		plain = plain && (s.kind == builtinSymbol || s.kind == localSymbol)
		if s.kind == variableSymbol && l.variables[s] == nil && slices.Contains(mapped(namesIn(e), symbolOf), s) {
			panic(syntax.Errorf(e.Pos(), "the value of %s uses %s, which the witness has not given yet", name, s.name))
		}
	}
	v := l.eval(e, nil)
	l.variables[symbolOf(name)] = v
	a, isArray := v.(array)
	if plain || !isArray {
		return e.String()
	}
	if len(l.out.Vars) > 0 {
		panic(syntax.Errorf(e.Pos(), "the value of %s depends on %s, which the witness has not given yet", name, l.out.Vars[0].Name))
	}
	texts := mapped(a.entries, func(n expr.Node) string { return l.g.Format(n) })
	return l.pattern(array{dims: a.dims, entries: generate(len(texts), l.g.Var)}).Write(texts)
}

// namesIn lists the resolved names in e.
func namesIn(e syntax.Expr) (names []*syntax.Name) {
	for stack := []syntax.Expr{e}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], syntax.Children(top)...)
		if name, ok := top.(*syntax.Name); ok && symbolOf(name) != nil {
			names = append(names, name)
		}
	}
	return names
}
