package instance

import (
	"errors"
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Witnesses are the claim's witness lines, in the form that At reads.
func (c *Claim) Witnesses() []map[string]string { return slicex.Map(c.witnesses, maps.Clone) }

// readWitnesses turns each witness line into a point, and checks that At accepts it.
func (c *Claim) readWitnesses() (errs syntax.ErrorList) {
	for _, w := range c.typed.Witnesses {
		point := map[string]string{}
		l := c.lowering(Shape{})
		l.statement = w.Pos()
		l.run(func() {
			for i, name := range w.Names {
				key := name.Text
				if w.Params[i] != nil {
					key += "(" + w.Params[i].Text + ")"
				}
				point[key] = l.witnessText(name, w.Typed[i])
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
func (l *lowering) witnessText(name *syntax.Name, typed term.Expr) string {
	e := typed.Source()
	if resolve.SymbolOf(name) == nil {
		panic(reported{})
	}
	plain := true
	for s := range resolve.Reach(resolve.NamesIn(e)) {
		plain = plain && (s.Kind == resolve.Builtin || s.Kind == resolve.Local)
		if s.Kind == resolve.Variable && l.variables[s] == nil && slices.Contains(slicex.Map(resolve.NamesIn(e), resolve.SymbolOf), s) {
			panic(syntax.Errorf(e.Pos(), "the value of %s uses %s, which the witness has not given yet", name, s.Name))
		}
	}
	if f, ok := typed.(*term.Formula); ok && plain {
		return e.String() // At reads it, once the point has settled its space
	} else if ok {
		return l.formulaText(name, f)
	}
	l.spelling = true
	v := l.eval(typed, l.top)
	l.variables[resolve.SymbolOf(name)] = v
	if x, ok := v.(*randomVariable); ok && slices.ContainsFunc(l.claim.randomVariables(), func(d *term.Definition) bool { return d.Symbol == resolve.SymbolOf(name) }) {
		return x.String()
	}
	a, isArray := v.(array)
	if plain || !isArray {
		return e.String()
	}
	if len(l.out.Vars) > 0 {
		panic(syntax.Errorf(e.Pos(), "the value of %s depends on %s, which the witness has not given yet", name, l.out.Vars[0].Name))
	}
	texts := slicex.Map(a.entries, func(n expr.Node) string { return l.g.Format(n) })
	return l.pattern(array{dims: a.dims, entries: generate(len(texts), l.g.Var)}).Write(texts)
}

// formulaText writes out a function that uses defs, lets or earlier values, coordinate by coordinate.
func (l *lowering) formulaText(name *syntax.Name, typed *term.Formula) string {
	if d := typed.Sort().Rows.Variable; d != nil && l.variables[d] == nil {
		panic(syntax.Errorf(name.Pos(), "the formula for %s uses other names, so the witness must first give %s", name, d.Name))
	}
	f := l.formula(typed, l.top)
	dims := f.pointDims()
	if len(l.out.Vars) > 0 {
		panic(syntax.Errorf(typed.Pos(), "the value of %s depends on %s, which the witness has not given yet", name, l.out.Vars[0].Name))
	}
	l.variables[resolve.SymbolOf(name)] = f
	n := entryCount(dims)
	return l.g.Format(f.valueAt(generate(n, l.g.Var)), generate(n, func(i int) string { return typed.Param.Name + subscript(dims, i) })...)
}
