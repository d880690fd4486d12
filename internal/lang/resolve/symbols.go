package resolve

import (
	"slices"
	"strconv"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Kind says what declared a symbol.
type Kind int

const (
	Builtin  Kind = iota
	Local         // a parameter, or the variable of a binder or of a seq
	Variable      // a name of a for line
	Let           // a let, a const or a def
	Seq
	Family
)

// Need says whether a name's value has to be known to write the claim out in scalars, and what for.
type Need int

const (
	NeedNone   Need = iota
	NeedLength      // an index, or a vector's length
	NeedSide        // a matrix's side, which is tried over a shorter range
)

// Symbol is one declaration. Nothing changes it once its file is loaded.
type Symbol struct {
	Kind   Kind
	Name   string
	Decl   *syntax.Name // nil for a builtin
	Global bool         // a def or a family
	Need   Need

	Builtin *Predeclared
	Domain  syntax.Expr    // of a variable, or of a binder's variable
	Let     *syntax.Let    // of a let
	Seq     []*syntax.Seq  // of a seq: its lines
	Block   *syntax.Seq    // of a seq: the first of the adjacent lines that see it
	Family  *syntax.Family // of a family
	Within  syntax.Expr    // of a let that stands for a variable of a cited claim: that variable's domain
	Place   int            // of a seq: greater than that of each seq above it, also in a part, whose lines come from several texts

	order int            // of a global: after all that it uses
	uses  []*syntax.Name // the names in its definition or domain
}

// Declared implements syntax.Binding.
func (s *Symbol) Declared() syntax.Pos {
	if s.Decl == nil {
		return syntax.Pos{}
	}
	return s.Decl.Pos()
}

// SymbolOf returns what a name stands for, or nil if it could not be resolved.
func SymbolOf(name *syntax.Name) *Symbol {
	s, _ := name.Binding.(*Symbol)
	return s
}

// NamedBy returns the symbol that e is the bare name of, or nil.
func NamedBy(e syntax.Expr) *Symbol {
	if name, ok := syntax.Unparen(e).(*syntax.Name); ok {
		return SymbolOf(name)
	}
	return nil
}

// require records that the value of s is needed, and so are those that it is computed from.
func (s *Symbol) require(n Need) {
	if s == nil || s.Kind == Builtin || s.Global || s.Need >= n {
		return
	}
	s.Need = n
	switch s.Domain.(type) {
	case *syntax.Call, *syntax.List, *syntax.Interval:
		return // not a discrete scalar, so never part of a shape
	}
	for _, name := range s.uses {
		if used := SymbolOf(name); s.Kind == Local || used.Kind != Local {
			used.require(n)
		}
	}
}

// Reach returns the symbols that the names lead to, through definitions and domains.
func Reach(names []*syntax.Name) map[*Symbol]bool {
	reached := map[*Symbol]bool{}
	for stack := slices.Clone(names); len(stack) > 0; {
		s := SymbolOf(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		if !reached[s] {
			reached[s] = true
			stack = append(stack, s.uses...)
		}
	}
	return reached
}

// NamesIn lists the resolved names that e uses, in reading order.
func NamesIn(e syntax.Expr) (names []*syntax.Name) {
	for stack := []syntax.Expr{e}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, child := range slices.Backward(syntax.Children(top)) {
			stack = append(stack, child)
		}
		if name, ok := top.(*syntax.Name); ok && SymbolOf(name) != nil {
			names = append(names, name)
		}
	}
	return names
}

// FreeLocals lists the parameters and the binders' variables that e uses and does not bind itself.
func FreeLocals(e syntax.Expr) (locals []*Symbol) {
	span := e.Extent()
	for _, name := range NamesIn(e) {
		s := SymbolOf(name)
		if at := s.Declared().Offset; s.Kind == Local && (at < span.Start.Offset || at >= span.End) && !slices.Contains(locals, s) {
			locals = append(locals, s)
		}
	}
	return locals
}

// SeqRule reports whether a line gives a general term, w[t] or w[t + offset], and names its variable.
func SeqRule(line *syntax.Seq) (index *syntax.Name, offset int64, ok bool) {
	sum, isSum := line.Index.(*syntax.Binary)
	if !isSum {
		index, ok = line.Index.(*syntax.Name)
		return index, 0, ok
	}
	index, isName := sum.X.(*syntax.Name)
	step, isNumber := sum.Y.(*syntax.Number)
	if !isName || !isNumber || sum.Op != syntax.Add {
		return nil, 0, false
	}
	offset, err := strconv.ParseInt(step.Text, 10, 32)
	return index, offset, err == nil
}
