package instance

import (
	"maps"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

type symbolKind int

const (
	builtinSymbol  symbolKind = iota
	localSymbol               // a parameter, or a binder's variable
	variableSymbol            // a name of a for line
	letSymbol                 // a let, a const or a def
	seqSymbol
	familySymbol
)

// need says whether lowering has to know a name's value, and what for.
type need int

const (
	needNone   need = iota
	needLength      // an index, or a vector's length
	needSide        // a matrix's side, which is tried over a shorter range
)

// symbol is one declaration. Nothing changes it once its file is loaded.
type symbol struct {
	kind   symbolKind
	name   string
	decl   *syntax.Name // nil for a builtin
	global bool         // a def or a family
	order  int          // of a global: after all that it uses

	builtin *builtin
	domain  syntax.Expr    // of a variable
	let     *syntax.Let    // of a let
	seq     []*syntax.Seq  // of a seq: its lines
	family  *syntax.Family // of a family

	need need
	// uses are the names in its definition or domain.
	uses []*syntax.Name
}

// Declared implements syntax.Binding.
func (s *symbol) Declared() syntax.Pos {
	if s.decl == nil {
		return syntax.Pos{}
	}
	return s.decl.Pos()
}

// symbolOf returns what a name stands for, or nil if it could not be resolved.
func symbolOf(name *syntax.Name) *symbol {
	s, _ := name.Binding.(*symbol)
	return s
}

// namedBy returns the symbol that e is the bare name of, or nil.
func namedBy(e syntax.Expr) *symbol {
	if name, ok := syntax.Unparen(e).(*syntax.Name); ok {
		return symbolOf(name)
	}
	return nil
}

// require records that the value of s is needed, and so are those that it is computed from.
func (s *symbol) require(n need) {
	if s == nil || s.kind == builtinSymbol || s.global || s.need >= n {
		return
	}
	s.need = n
	switch s.domain.(type) {
	case *syntax.Call, *syntax.List, *syntax.Interval:
		return // not a discrete scalar, so never part of a shape
	}
	for _, name := range s.uses {
		if used := symbolOf(name); s.kind == localSymbol || used.kind != localSymbol {
			used.require(n)
		}
	}
}

// reach returns the symbols that the names lead to, through definitions and domains.
func reach(names []*syntax.Name) map[*symbol]bool {
	reached := map[*symbol]bool{}
	for stack := slices.Clone(names); len(stack) > 0; {
		s := symbolOf(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		if !reached[s] {
			reached[s] = true
			stack = append(stack, s.uses...)
		}
	}
	return reached
}

// scope maps names to symbols. Lookup ends at the builtins.
type scope struct {
	names map[string]*symbol
	outer *scope
}

func newScope(outer *scope) *scope { return &scope{names: map[string]*symbol{}, outer: outer} }

// lookup returns the nearest symbol of that name, or nil.
func (s *scope) lookup(name string) *symbol {
	for ; s != nil; s = s.outer {
		if found, ok := s.names[name]; ok {
			return found
		}
	}
	return builtinSymbols[name]
}

// hidesSpelling reports whether a name, such as ℓ, is typed unlike its nearest declaration, such as l,
// and may be meant for a builtin or for a declaration that the nearest one hides.
func (s *scope) hidesSpelling(name *syntax.Name) bool {
	hidden := false
	for ; s != nil; s = s.outer {
		if found, ok := s.names[name.Text]; ok {
			if found.decl.Verbatim() == name.Verbatim() {
				return hidden
			}
			hidden = true
		}
	}
	return hidden && builtinSymbols[name.Text] != nil
}

// visible lists the names in scope, the nearest first.
func (s *scope) visible() []string {
	if s == nil {
		return builtinNames
	}
	return append(slices.Sorted(maps.Keys(s.names)), s.outer.visible()...)
}
