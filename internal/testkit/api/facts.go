package api

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// lister writes facts of the form "path: description".
//
// No program can name an internal type, so it may move or be renamed. It goes by the name of its
// public alias. With none it is written #1, #2 and so on, and is described under the path that reaches it.
type lister struct {
	*Module
	aliases map[*types.TypeName]string
	// open holds the internal types that are being described, as one may mention itself.
	open  []*types.TypeName
	lines []string
}

// facts are sorted. counts says which aliases give their names to internal types.
func (m *Module) facts(counts func(alias string) bool) []string {
	l := &lister{Module: m, aliases: map[*types.TypeName]string{}}
	var exported []types.Object
	for _, p := range m.packages {
		for _, name := range p.Scope().Names() {
			if o := p.Scope().Lookup(name); o.Exported() {
				exported = append(exported, o)
			}
		}
	}
	for _, o := range exported {
		_, isType := o.(*types.TypeName)
		if named, ok := types.Unalias(o.Type()).(*types.Named); ok && isType && l.isHidden(named.Obj()) && counts(l.name(o)) {
			l.aliases[named.Obj()] = l.name(o)
		}
	}
	for _, o := range exported {
		l.object(o)
	}
	slices.Sort(l.lines)
	return slices.Compact(l.lines)
}

func (l *lister) name(o types.Object) string {
	if o.Pkg() == nil {
		return o.Name()
	}
	return strings.TrimPrefix(o.Pkg().Path(), l.path+"/") + "." + o.Name()
}

// isHidden reports whether a program has no name for a type.
func (l *lister) isHidden(t *types.TypeName) bool {
	return t.Pkg() != nil && l.aliases[t] == "" && (isInternal(t.Pkg().Path()) || !t.Exported())
}

func (l *lister) object(o types.Object) {
	switch path := l.name(o); o.(type) {
	case *types.Const:
		l.fact(path, "const ", o.Type())
	case *types.Var:
		l.fact(path, "var ", o.Type())
	case *types.Func:
		l.fact(path, "", o.Type())
	default:
		// An alias of a type that has another public name promises to be that type.
		if named, ok := types.Unalias(o.Type()).(*types.Named); ok && (named.Obj() == o || l.aliases[named.Obj()] == path) {
			l.named(path, named)
		} else {
			l.fact(path, "= ", o.Type())
		}
	}
}

func (l *lister) named(path string, t *types.Named) {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		l.lines = append(l.lines, path+": struct")
		l.fields(path, fields)
	} else {
		l.fact(path, "type ", t.Underlying())
	}
	if types.Comparable(t) {
		l.lines = append(l.lines, path+": comparable")
	}
	// Each method of a value is one of its pointer too.
	for kind, receiver := range map[string]types.Type{"method ": t, "pointer method ": types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				l.fact(path+"."+method.Obj().Name(), kind, method.Type())
			}
		}
	}
}

// fields includes those that are promoted from an embedded struct.
func (l *lister) fields(path string, s *types.Struct) {
	for field := range s.Fields() {
		if field.Exported() {
			l.fact(path+"."+field.Name(), "field ", field.Type())
		}
		inner := field.Type()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem()
		}
		if promoted, ok := inner.Underlying().(*types.Struct); ok && field.Embedded() && promoted != s {
			l.fields(path, promoted)
		}
	}
}

func (l *lister) fact(path, kind string, t types.Type) {
	w := writer{lister: l}
	l.lines = append(l.lines, path+": "+kind+w.text(t))
	for i, hidden := range w.hidden {
		if !slices.Contains(l.open, hidden.Obj()) {
			l.open = append(l.open, hidden.Obj())
			l.named(fmt.Sprintf("%s#%d", path, i+1), hidden)
			l.open = l.open[:len(l.open)-1]
		}
	}
}

// writer spells one type, without the names of parameters, and collects the hidden types in it.
type writer struct {
	*lister
	hidden []*types.Named
}

func (w *writer) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return w.reference(t)
	case *types.Pointer:
		return "*" + w.text(t.Elem())
	case *types.Slice:
		return "[]" + w.text(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), w.text(t.Elem()))
	case *types.Map:
		return "map[" + w.text(t.Key()) + "]" + w.text(t.Elem())
	case *types.Chan:
		return [...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + w.text(t.Elem())
	case *types.Signature:
		return w.signature(t)
	case *types.TypeParam:
		return fmt.Sprintf("T%d", t.Index())
	case *types.Interface:
		// It is one fact, since a new method breaks the programs that implement it.
		var parts []string
		for method := range t.Methods() {
			parts = append(parts, method.Name()+" "+w.text(method.Type()))
		}
		if !t.IsMethodSet() {
			parts = append(parts, t.String())
		}
		return "interface{" + strings.Join(parts, "; ") + "}"
	case *types.Struct:
		var parts []string
		for field := range t.Fields() {
			parts = append(parts, field.Name()+" "+w.text(field.Type()))
		}
		return "struct{" + strings.Join(parts, "; ") + "}"
	default:
		return t.String()
	}
}

func (w *writer) reference(t *types.Named) string {
	if w.isHidden(t.Obj()) {
		w.hidden = append(w.hidden, t)
		return fmt.Sprintf("#%d", len(w.hidden))
	}
	name := w.aliases[t.Obj()]
	if name == "" {
		name = w.name(t.Obj())
	}
	for argument := range t.TypeArgs().Types() {
		name += "[" + w.text(argument) + "]"
	}
	return name
}

func (w *writer) signature(s *types.Signature) string {
	list := func(variables *types.Tuple) (texts []string) {
		for v := range variables.Variables() {
			texts = append(texts, w.text(v.Type()))
		}
		return texts
	}
	text, parameters := "func", list(s.Params())
	for parameter := range s.TypeParams().TypeParams() {
		text += "[" + w.text(parameter.Constraint()) + "]"
	}
	if last := len(parameters) - 1; s.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	return text + "(" + strings.Join(parameters, ", ") + ") (" + strings.Join(list(s.Results()), ", ") + ")"
}
