package resolve

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// edit replaces a stretch of source.
type edit struct {
	syntax.Span
	text string
}

// edited returns the text of span with the edits that lie in it. Of two that overlap, the outer one counts.
func edited(span syntax.Span, edits []edit) string {
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Or(a.Start.Offset-b.Start.Offset, b.End-a.End) })
	var b strings.Builder
	src, at := span.Start.Source, span.Start.Offset
	for _, e := range edits {
		if e.Start.Source == src && e.Start.Offset >= at && e.End <= span.End {
			b.WriteString(src.Text[at:e.Start.Offset] + e.text)
			at = e.End
		}
	}
	return b.String() + src.Text[at:span.End]
}

// standalone writes the claim after the defs, families and claims that it needs.
func (c *Claim) standalone() string {
	if c.IsPart {
		return ""
	}
	claims := append(slices.Clip(c.Cited), c)
	var uses []*syntax.Name
	for _, claim := range claims {
		uses = append(uses, claim.uses...)
	}
	reached := Reach(uses)
	var globals []*Symbol
	for s := range reached {
		if s.Global {
			globals = append(globals, s)
		}
	}
	slices.SortFunc(globals, func(a, b *Symbol) int { return a.order - b.order })
	renamed := distinctNames(globals, reached)
	renames := func(names []*syntax.Name) (edits []edit) {
		for _, name := range names {
			if text, ok := renamed[SymbolOf(name)]; ok {
				edits = append(edits, edit{name.Span, text})
			}
		}
		return edits
	}
	var b strings.Builder
	for _, s := range globals {
		var span syntax.Span
		if s.Let != nil {
			span = s.Let.Span
		} else {
			span = s.Family.Span
		}
		b.WriteString(edited(span, renames(append(s.uses, s.Decl))) + "\n")
	}
	for _, claim := range claims {
		if b.Len() > 0 {
			b.WriteString("\n")
		}
		b.WriteString(edited(claim.Tree.Span, append(renames(claim.uses), claim.changes()...)) + "\n")
	}
	return b.String()
}

const renameSuffix = "_def"

var renaming = regexp.MustCompile(renameSuffix + "'*")

// SameText reports whether two pieces of a claim differ at most by the names that Info.Text changes.
func SameText(a, b string) bool {
	return renaming.ReplaceAllString(a, "") == renaming.ReplaceAllString(b, "")
}

// distinctNames renames each def or family whose name also stands for a builtin or for another of them,
// as it may when they come from several files. In one file they would shadow one another.
func distinctNames(globals []*Symbol, reached map[*Symbol]bool) map[*Symbol]string {
	inUse, shared := map[string]bool{}, map[string]bool{}
	for s := range reached {
		inUse[s.Name] = true
		shared[s.Name] = shared[s.Name] || s.Kind == Builtin
	}
	renamed := map[*Symbol]string{}
	for _, s := range slices.Backward(globals) {
		if shared[s.Name] {
			name := s.Name + renameSuffix
			for inUse[name] {
				name += "'"
			}
			renamed[s], inUse[name] = name, true
		}
		shared[s.Name] = true
	}
	return renamed
}

// changes are the edits that turn the claim as written into this one.
func (c *Claim) changes() (edits []edit) {
	for _, span := range c.inner {
		edits = append(edits, edit{span, ""})
	}
	if c.Const != nil && c.ConstBody != c.Const.Body {
		edits = append(edits, edit{c.Const.Body.Extent(), c.ConstBody.String()})
	}
	if len(c.Stmts) == len(c.Tree.Stmts) {
		return edits
	}
	written := hypotheses(c.Tree.Stmts)
	kept := func(a *syntax.Assume) bool { return slices.Contains(c.Stmts, syntax.Stmt(a)) }
	for i, a := range written {
		keptBefore := slices.ContainsFunc(written[:i], func(b *syntax.Assume) bool { return b.Line == a.Line && kept(b) })
		switch {
		case kept(a):
		case keptBefore: // with the comma before it
			edits = append(edits, edit{syntax.Span{Start: syntax.Pos{Source: a.Start.Source, Offset: written[i-1].End}, End: a.End}, ""})
		case a.End < a.Line.End: // with the comma after it
			edits = append(edits, edit{syntax.Span{Start: a.Start, End: written[i+1].Start.Offset}, ""})
		default:
			edits = append(edits, edit{*a.Line, ""})
		}
	}
	return edits
}
