package instance

import (
	"encoding/binary"

	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// scope holds the values of the claim's own names. There is one for the claim, and one inside each
// derivative by a for variable, where the lets and seqs that name that variable have other values.
type scope struct {
	// root binds no local.
	root  *env
	lets  map[*resolve.Symbol]value
	calls map[callKey]value

	// moved gives the for variables that a derivative has replaced.
	moved map[*resolve.Symbol]value
	// leaves are the placeholders of the innermost derivative.
	leaves map[entry]expr.Node
	// inner holds the scopes that derivatives in this one may share, by the entries that they move.
	inner map[string]*scope
	key   string
}

func newScope() *scope {
	s := &scope{lets: map[*resolve.Symbol]value{}, calls: map[callKey]value{}, moved: map[*resolve.Symbol]value{}, inner: map[string]*scope{}}
	s.root = &env{scope: s}
	return s
}

// env binds the parameters and the binders' variables, within a scope.
type env struct {
	*scope
	symbol *resolve.Symbol
	value  value
	outer  *env
}

func (e *env) with(s *resolve.Symbol, v value) *env { return &env{e.scope, s, v, e} }

func (e *env) lookup(s *resolve.Symbol) value {
	for e.symbol != s {
		e = e.outer
	}
	return e.value
}

// home is where the definition of s is evaluated. A def or a family names nothing of a claim.
func (l *lowering) home(s *resolve.Symbol, in *env) *env {
	if s.Global || s.Kind == resolve.Builtin {
		return l.top
	}
	return in.root
}

// use returns the value of a name that is not local, and lowers its definition on first use.
func (l *lowering) use(d *term.Definition, in *env) value {
	s := d.Symbol
	if in = l.home(s, in); s.Kind == resolve.Variable {
		if v, ok := in.moved[s]; ok {
			return v
		}
		return l.variable(d)
	}
	if v, ok := in.lets[s]; ok {
		return v
	}
	// The value is kept, so it must be the real one even during a probe.
	defer func(outer bool) { l.probing = outer }(l.probing)
	l.probing = false
	var v value
	switch {
	case s.Kind == resolve.Seq:
		v = l.sequence(d, in)
	case s.Kind == resolve.Family:
		v = l.userFamily(s.Family, d.Family)
	case s.Let.Const && l.openConst != expr.None:
		v = scalar(l.openConst)
	default:
		v = l.eval(d.Body, in)
	}
	in.lets[s] = v
	return v
}

type callKey struct {
	def     *term.Def
	args    string
	probing bool
}

// call expands a def or a let. The arguments are graphs, so one that the body
// does not use, or uses only under a guard, is not evaluated either.
func (l *lowering) call(e *term.Call, in *env) value {
	params := l.eval(e.Function, in).(function).home
	args := slicex.Map(e.Args, func(arg term.Expr) value { return l.eval(arg, in) })
	text, lasting := l.keyOf(args)
	key, calls := callKey{e.Def, text, l.probing}, params.calls
	if v, ok := calls[key]; ok && lasting {
		return v
	}
	for i, param := range e.Params {
		params = params.with(param, args[i])
	}
	caller := l.caller
	if caller.Source == nil {
		l.caller = e.Pos()
	}
	v := l.eval(e.Body, params)
	if l.caller = caller; lasting {
		calls[key] = v
	}
	return v
}

// keyOf identifies the arguments of a call. One that is given a seq does not last, since it may ask for a term that is not yet made.
func (l *lowering) keyOf(args []value) (key string, lasting bool) {
	var text []byte
	for _, arg := range args {
		switch arg := arg.(type) {
		case array:
			l.spend(len(arg.entries))
			text = appendNodes(append(text, 'a', byte(len(arg.dims))), arg.entries)
			if arg.isMatrix() {
				text = binary.AppendUvarint(text, uint64(arg.rows()))
			} else if arg.pair {
				text = append(text, 'p')
			}
		case *sequence:
			return "", false
		default:
			if _, ok := l.numbered[arg]; !ok {
				l.numbered[arg] = len(l.numbered)
			}
			text = binary.AppendUvarint(append(text, 'v'), uint64(l.numbered[arg]))
		}
	}
	return string(text), true
}

func appendNodes(text []byte, nodes []expr.Node) []byte {
	text = binary.AppendUvarint(text, uint64(len(nodes)))
	for _, n := range nodes {
		text = binary.AppendUvarint(text, uint64(n))
	}
	return text
}
