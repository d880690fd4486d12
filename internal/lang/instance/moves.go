package instance

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// entry is one number in the value of a symbol.
type entry struct {
	symbol *resolve.Symbol
	index  int
}

// move is what a derivative varies: entries of symbols, each of which becomes a placeholder.
type move struct {
	dims    []int
	entries []entry
	// values are those of the symbols outside the derivative.
	values map[*resolve.Symbol]array
}

// moveOf finds the entries that a derivative is by. It evaluates By with a label in place of each entry of its symbols.
func (l *lowering) moveOf(e *term.Derivative, in *env) move {
	m, labels := move{values: map[*resolve.Symbol]array{}}, map[expr.Node]entry{}
	var labelled func(by term.Expr) array
	labelled = func(by term.Expr) array {
		switch by := by.(type) {
		case *term.Index:
			x := labelled(by.Args[0])
			checkOperands(&by.Operands, x)
			return l.entriesAt(x, by, in)
		case *term.List:
			items := slicex.Map(by.Args, func(item term.Expr) operand { return operand{labelled(item), item} })
			checkOperands(&by.Operands, slicex.Map(items, func(x operand) value { return x.array })...)
			return l.stack(by, items)
		}
		s, mirrored := symbolIn(by)
		v := l.eval(by, in)
		if !v.sort().Is(term.Number | term.Vector | term.Matrix | term.Probabilities) {
			panic(notEntries(e))
		}
		a := l.asArray(v)
		m.values[s] = a
		return array{dims: a.dims, entries: generate(len(a.entries), func(k int) expr.Node {
			label := l.g.Fresh()
			if labels[label] = (entry{s, k}); mirrored {
				labels[label] = entry{s, min(k, k%a.cols()*a.cols()+k/a.cols())}
			}
			return label
		})}
	}
	by := labelled(e.Args[1])
	m.dims, m.entries = by.dims, slicex.Map(by.entries, func(label expr.Node) entry {
		if _, ok := labels[label]; !ok {
			panic(notEntries(e))
		}
		return labels[label]
	})
	return m
}

func notEntries(e *term.Derivative) *syntax.Error {
	by := e.Source().(*syntax.Call).Args[1]
	return syntax.Errorf(by.Pos(), "diff needs a real variable or a parameter, or fixed entries of one, but %s is not that", syntax.Quote(by))
}

// symbolIn gives the symbol of a Local or a Use, and says whether it is a for variable that ranges over symmetric matrices.
func symbolIn(name term.Expr) (s *resolve.Symbol, mirrored bool) {
	if local, ok := name.(*term.Local); ok {
		return local.Symbol, false
	}
	variable := name.(*term.Use)
	d, named := variable.Domain.(*term.Named)
	return variable.Symbol, named && slices.Contains([]string{"symmetric", "psd", "pd"}, d.Signature.Name)
}

// inside returns the env in which a derivative evaluates its expression, and the placeholder of each moved entry.
func (l *lowering) inside(e *term.Derivative, m move, in *env) (*env, map[entry]expr.Node) {
	if len(m.entries) == 0 { // a vector of length 0: nothing moves
		return in, nil
	}
	// A scope can serve several derivatives unless something passed into one may hold its placeholders.
	// Sharing keeps a recurrence with a derivative in each step from being lowered again at each step.
	key, shared := "", true
	for _, x := range m.entries {
		key, shared = key+fmt.Sprintf("%s %d;", x.symbol.Name, x.index), shared && x.symbol.Kind == resolve.Variable
	}
	for _, local := range e.Captured {
		a, isArray := in.lookup(local).(array)
		shared = shared && isArray && every(a.entries, l.g.IsConstant)
	}
	within := in.scope
	if !shared || in.key != key {
		if within = in.inner[key]; !shared || within == nil {
			within = l.scopeFor(e, m, in.scope)
		}
	}
	if shared {
		within.key, in.inner[key] = key, within
	}
	inner := &env{scope: within, outer: in}
	for s := range m.values {
		if s.Kind == resolve.Local {
			inner = inner.with(s, within.moved[s])
		}
	}
	return inner, within.leaves
}

// scopeFor makes the placeholders of a move, and the values of its symbols with those in place.
func (l *lowering) scopeFor(e *term.Derivative, m move, outer *scope) *scope {
	within := newScope()
	within.moved, within.leaves = maps.Clone(outer.moved), map[entry]expr.Node{}
	for _, x := range m.entries {
		if _, ok := within.leaves[x]; !ok {
			leaf, point := l.g.Fresh(), m.values[x.symbol].entries[x.index]
			l.points[leaf] = point
			within.leaves[x], l.nonNegative[leaf] = leaf, x.symbol.Kind == resolve.Variable && l.isNonNegative(point)
		}
	}
	ofLocals := true
	for _, name := range e.Symbols {
		s, mirrored := symbolIn(name)
		before := m.values[s]
		after := array{dims: before.dims, entries: slices.Clone(before.entries), pair: before.pair}
		for k := range after.entries {
			if leaf, ok := within.leaves[entry{s, k}]; ok {
				if after.entries[k] = leaf; mirrored {
					after.entries[k%after.cols()*after.cols()+k/after.cols()] = leaf
				}
			}
		}
		l.keepLaws(before, after)
		within.moved[s], ofLocals = after, ofLocals && s.Kind == resolve.Local
	}
	if ofLocals { // no let names a local, so they all keep their values
		within.root, within.lets, within.calls = outer.root, outer.lets, outer.calls
	}
	return within
}

// keepLaws lets a moved array stand as a law where it did before. The derivative is then that of the formula for such a law.
func (l *lowering) keepLaws(before, after array) {
	if l.isKnownLaw(before.entries) {
		l.knownLaw(after)
	}
	for i := 0; before.isMatrix() && i < before.rows(); i++ {
		l.keepLaws(vector(before.row(i)), vector(after.row(i)))
	}
}
