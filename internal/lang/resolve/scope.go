package resolve

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Predeclared is what resolving must know of a builtin.
type Predeclared struct {
	Name, Usage string
	// Least and Most bound its arguments. Both are 0 for a constant.
	Least, Most int
	Needs       []Need // of each argument
	Binds       bool   // it may be called on "EXPR for ..."
	// Measures says that its value follows from the dimensions of its arguments, whatever their entries are.
	Measures bool
	// Quantifies says that it may be a condition about all the points of a space.
	Quantifies bool
	// Separated says that its arguments may be parted by ; and |.
	Separated bool
}

// AnyNumber is the Most of a builtin that takes any number of arguments.
const AnyNumber = math.MaxInt

// Universe is the outermost scope, that of the builtins. Any of them may be shadowed, so a new one breaks no file.
type Universe struct {
	symbols map[string]*Symbol
	names   []string
}

// NewUniverse declares the builtins.
func NewUniverse(builtins []*Predeclared) *Universe {
	u := &Universe{symbols: map[string]*Symbol{}}
	for _, b := range builtins {
		u.symbols[b.Name], u.names = &Symbol{Kind: Builtin, Name: b.Name, Builtin: b}, append(u.names, b.Name)
	}
	return u
}

// ParseClosed reads an expression that may use only builtins. Its errors are placed in a file of the given name.
func (u *Universe) ParseClosed(name, text string) (syntax.Expr, error) {
	e, err := syntax.ParseExpr(name, text)
	if err != nil {
		return nil, err
	}
	return e, u.Close(e)
}

// Close resolves an expression that may use only builtins and the given parameters, which it declares.
func (u *Universe) Close(e syntax.Expr, params ...*syntax.Name) error {
	var errs syntax.ErrorList
	r, in := &resolver{errs: &errs}, u.scope()
	for _, param := range params {
		r.declare(in, param, &Symbol{Kind: Local})
	}
	r.expr(e, in, NeedNone)
	for _, err := range errs {
		if strings.HasPrefix(err.Hint, "bind it") {
			err.Hint = "only numbers and builtins may be used here"
		}
	}
	return errs.Err()
}

// scope maps names to symbols. Lookup ends at the builtins.
type scope struct {
	names    map[string]*Symbol
	outer    *scope
	universe *Universe
}

func (u *Universe) scope() *scope { return &scope{names: map[string]*Symbol{}, universe: u} }

func newScope(outer *scope) *scope {
	return &scope{names: map[string]*Symbol{}, outer: outer, universe: outer.universe}
}

// lookup returns the nearest symbol of that name, or nil.
func (s *scope) lookup(name string) *Symbol {
	for in := s; in != nil; in = in.outer {
		if found, ok := in.names[name]; ok {
			return found
		}
	}
	return s.universe.symbols[name]
}

// hidesSpelling reports whether a name, such as ℓ, is typed unlike its nearest declaration, such as l,
// and may be meant for a builtin or for a declaration that the nearest one hides.
func (s *scope) hidesSpelling(name *syntax.Name) bool {
	hidden := false
	for in := s; in != nil; in = in.outer {
		if found, ok := in.names[name.Text]; ok {
			if found.Decl.Verbatim() == name.Verbatim() {
				return hidden
			}
			hidden = true
		}
	}
	// A file may have used both 𝐻 and H for its own name since before that was a builtin.
	builtin := s.universe.symbols[name.Text]
	return hidden && builtin != nil && !builtin.Builtin.Separated
}

// visible lists the names in scope, the nearest first.
func (s *scope) visible() (names []string) {
	for in := s; in != nil; in = in.outer {
		names = append(names, slices.Sorted(maps.Keys(in.names))...)
	}
	return append(names, s.universe.names...)
}
