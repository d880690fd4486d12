package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/library"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Step is a have or a use, with its names resolved.
type Step struct {
	*syntax.Step
	Cited *Claim
	// given has a definition for each variable of Cited, in the scope of the use line.
	given map[*Symbol]*syntax.Let
}

// steps resolves those that stand below that many lines. What they name is not thereby needed to write the claim out.
func (f *fileLoader) steps(c *Claim, below int, in *scope) {
	for len(c.Steps) < len(c.Tree.Steps) && c.Tree.Steps[len(c.Steps)].Below == below {
		s := &Step{Step: c.Tree.Steps[len(c.Steps)]}
		c.cut(f.advance(s.Pos().Offset))
		f.aside = true
		c.uses = append(c.uses, f.collect(func() {
			if s.Cond != nil {
				f.expr(s.Cond, in, NeedNone)
			}
			if s.Step.Cited == "" {
				return
			}
			if s.Cited = f.cite(c, s.Step); s.Cited != nil {
				f.instantiate(s, f.withIndices(s, in))
			}
		})...)
		f.aside, c.Steps = false, append(c.Steps, s)
	}
}

// indexed takes "COND for i in ..." apart. Any other condition, or none, has no clauses.
func indexed(cond syntax.Expr) (body syntax.Expr, clauses []*syntax.Clause) {
	if call, ok := cond.(*syntax.Call); ok && len(call.Args) == 1 {
		callee := NamedBy(call.Fun)
		if over, ok := call.Args[0].(*syntax.Comprehension); ok && callee != nil && callee.Kind == Builtin && callee.Name == "all" && !over.Bracketed {
			return over.Body, over.Clauses
		}
	}
	return cond, nil
}

// withIndices is the scope of the values of a use line. In its part the indices are variables, which provers tell apart by name.
func (f *fileLoader) withIndices(s *Step, in *scope) *scope {
	wider := &scope{names: maps.Clone(in.names), outer: in.outer, universe: in.universe}
	_, clauses := indexed(s.Cond)
	for _, clause := range clauses {
		if ends, ok := syntax.Unparen(clause.Domain).(*syntax.Binary); !ok || ends.Op != syntax.Through || clause.Drawn {
			f.report(syntax.Errorf(clause.Domain.Pos(), "a claim can be used at each index only of a range of integers").WithHint("write for %s in 1..n", clause.Names[0]))
		}
		for _, name := range clause.Names {
			f.declare(wider, name, SymbolOf(name))
		}
	}
	return wider
}

// cite finds the claim that a use line names. Only claims that are already whole can be found, so there is no cycle.
func (f *fileLoader) cite(c *Claim, s *syntax.Step) *Claim {
	id, found := s.Cited, f.file.citable[s.Cited]
	if len(found) == 0 && strings.HasPrefix(id, library.Prefix) && id != c.Tree.ID {
		found = f.fromLibrary()[id]
	}
	switch {
	case len(found) == 0 && f.lenient:
	case len(found) == 0:
		f.report(f.uncitable(c, s))
	case len(found) > 1:
		f.report(syntax.Errorf(s.CitedPos, "%s is the id both of the claim at %s and of that at %s", id, found[0].Tree.Pos(), found[1].Tree.Pos()).WithHint("rename one of them"))
	case len(found[0].faults) > 0 || found[0].Tree.Broken:
		f.report(syntax.Errorf(s.CitedPos, "%s cannot be cited, since it has an error", id))
		*f.resolver.errs = append(*f.resolver.errs, found[0].faults...)
	default:
		for _, cited := range append(slices.Clip(found[0].Cited), found[0]) {
			if slices.Contains(c.Cited, cited) {
				continue
			}
			if cited.Tree.ID == c.Tree.ID || slices.ContainsFunc(c.Cited, func(other *Claim) bool { return other.Tree.ID == cited.Tree.ID }) {
				f.report(syntax.Errorf(s.CitedPos, "the proof would hold two claims with the id %s, one of them at %s", cited.Tree.ID, cited.Tree.Pos()).WithHint("rename one of them"))
			}
			c.Cited = append(c.Cited, cited)
		}
		return found[0]
	}
	return nil
}

func (f *fileLoader) uncitable(c *Claim, s *syntax.Step) *syntax.Error {
	if s.Cited == c.Tree.ID {
		return syntax.Errorf(s.CitedPos, "%s cites itself, which is a cycle", s.Cited).WithHint("for an induction, write have all(... for t in 0..T)")
	}
	if i := slices.IndexFunc(f.tree.Claims, func(other *syntax.Claim) bool { return other.ID == s.Cited }); i >= 0 {
		return syntax.Errorf(s.CitedPos, "%s is below this line, on line %d, and citing it could close a cycle", s.Cited, f.tree.Claims[i].Pos().Line()).
			WithHint("move it above the claim %s", c.Tree.ID)
	}
	err := syntax.Errorf(s.CitedPos, "no claim above, in an import or in the library has the id %s", syntax.Shorten(s.Cited, 60))
	known := slices.Concat(slices.Sorted(maps.Keys(f.file.citable)), slices.Sorted(maps.Keys(f.fromLibrary())))
	for _, id := range []string{s.Cited, library.Prefix + s.Cited} {
		if near := syntax.Nearest(id, known); near != "" {
			return err.WithHint("did you mean %s?", near)
		}
	}
	return err.WithHint("lemmacheck list shows the library")
}

// fromLibrary reads the library when it is first cited. While it does, it gives the files that are done.
func (ld *loader) fromLibrary() map[string][]*Claim {
	if ld.library == nil {
		ld.library = map[string][]*Claim{}
		for _, file := range library.Files() {
			maps.Copy(ld.library, ld.file(file.Path, file.Text).citable)
		}
	}
	return ld.library
}

func (f *fileLoader) instantiate(s *Step, in *scope) {
	s.given = map[*Symbol]*syntax.Let{}
	var names []string
	for _, v := range s.Cited.Variables {
		names = append(names, v.Name)
	}
	for _, let := range s.With {
		f.declare(newScope(in), let.Name, &Symbol{Kind: Let, Let: let})
		f.body(let, in)
		switch i := slices.Index(names, let.Name.Text); {
		case i < 0:
			f.report(syntax.Errorf(let.Pos(), "%s has no variable %s", s.Step.Cited, let.Name).WithHint("its variables are: %s", strings.Join(names, ", ")))
		case s.given[s.Cited.Variables[i]] != nil:
			f.report(syntax.Errorf(let.Pos(), "%s is given two values", let.Name).WithHint("write a use line for each"))
		default:
			s.given[s.Cited.Variables[i]] = let
		}
	}
	for _, v := range s.Cited.Variables {
		switch own := in.names[v.Name]; {
		case s.given[v] != nil:
		case own == nil:
			f.report(syntax.Errorf(s.CitedPos, "%s has a variable %s, and no line above has that name", s.Step.Cited, v.Name).WithHint("give it a value: with %s = ...", v.Name))
		default:
			s.given[v] = &syntax.Let{Span: s.Span, Name: v.Decl, Body: &syntax.Name{Span: v.Decl.Span, Text: v.Name, Binding: own}}
		}
	}
}
