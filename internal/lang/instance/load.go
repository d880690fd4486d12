// Package instance resolves and type-checks claims, and turns them into scalar graphs.
//
// Load reads a file and reports all its errors at once. A claim has one or more shapes, each of which
// fixes its families and the integers whose values lowering needs, such as the length of a vector.
// Lower builds the problem of one shape, with an expr.Var for each scalar that the user sees.
// Every error in the user's text is a syntax.ErrorList. What is loaded never changes,
// and may be used from many goroutines.
package instance

import (
	"errors"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Reader gives the bytes of a file.
type Reader func(path string) ([]byte, error)

// File is a loaded file.
type File struct {
	claims []*Claim
	scope  *scope // its defs and families, inside a scope of those that it imports
}

// Claims returns the file's own claims, in order. Those of its imports are not among them.
func (f *File) Claims() []*Claim { return f.claims }

// Load parses and checks one file; read serves its imports, and may be nil if there are none.
func Load(path string, src []byte, read Reader) (file *File, err error) {
	err = fault.Catch(func() error {
		ld := &loader{read: read, loaded: map[string]*File{}}
		file = ld.file(path, src)
		ld.errs = append(ld.errs, duplicates(file.claims)...)
		return ld.errs.Err()
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// CheckUnique reports ids that two claims share.
func CheckUnique(claims []*Claim) error { return duplicates(claims).Err() }

func duplicates(claims []*Claim) (errs syntax.ErrorList) {
	first := map[string]syntax.Pos{}
	for _, c := range claims {
		if earlier, ok := first[c.tree.ID]; ok {
			errs = append(errs, syntax.Errorf(c.tree.IDPos, "duplicate id: %s is already the id of the claim at %s:%d", c.tree.ID, earlier.File(), earlier.Line()).
				WithHint("rename one of them, such as %s_2", c.tree.ID))
		} else if c.tree.ID != "" {
			first[c.tree.ID] = c.tree.IDPos
		}
	}
	return errs
}

type loader struct {
	read      Reader
	loaded    map[string]*File
	open      []string // the files being loaded, each imported by the one before
	globals   int
	exhausted bool // a lowering has worked up to a limit
	errs      syntax.ErrorList
}

// fileLoader resolves one file from top to bottom, since a def holds only for the rest of it.
type fileLoader struct {
	*loader
	resolver
	file    *File
	pending []syntax.Node // the imports, defs and families not yet reached
}

func (ld *loader) file(path string, src []byte) *File {
	tree, errs := syntax.Parse(path, src)
	ld.errs = append(ld.errs, errs...)
	ld.open = append(ld.open, filepath.Clean(path))
	defer func() { ld.open = ld.open[:len(ld.open)-1] }()

	f := &fileLoader{loader: ld, file: &File{scope: newScope(newScope(nil))}}
	f.resolver = resolver{errs: &ld.errs, fileNames: map[string]syntax.Pos{}}
	for _, imp := range tree.Imports {
		f.pending = append(f.pending, imp)
	}
	for _, def := range tree.Defs {
		f.pending, f.fileNames[def.Name.Text] = append(f.pending, def), def.Pos()
	}
	for _, family := range tree.Families {
		f.pending, f.fileNames[family.Name.Text] = append(f.pending, family), family.Pos()
	}
	slices.SortFunc(f.pending, func(a, b syntax.Node) int { return a.Pos().Offset - b.Pos().Offset })
	if len(ld.open) == 1 {
		for _, claim := range tree.Claims {
			c := f.claim(claim)
			f.file.claims = append(f.file.claims, c)
			f.check(c.check)
		}
	}
	f.advance(math.MaxInt)
	return f.file
}

// check runs a type check, unless so much has gone wrong that more would only take time.
func (ld *loader) check(run func() (errs syntax.ErrorList, exhausted bool)) {
	if ld.exhausted || len(ld.errs) > syntax.MaxErrors {
		return
	}
	errs, exhausted := run()
	ld.errs, ld.exhausted = append(ld.errs, errs...), exhausted
}

// advance resolves the imports, defs and families that start before offset, and returns their spans.
func (f *fileLoader) advance(offset int) (passed []syntax.Span) {
	for len(f.pending) > 0 && f.pending[0].Pos().Offset < offset {
		item := f.pending[0]
		f.pending, passed = f.pending[1:], append(passed, item.Extent())
		switch item := item.(type) {
		case *syntax.Import:
			f.include(item)
		case *syntax.Let:
			f.declareGlobal(item.Name, f.definition(item, f.file.scope))
		case *syntax.Family:
			s := f.declareGlobal(item.Name, f.family(item, f.file.scope))
			f.check(func() (syntax.ErrorList, bool) {
				l := newLowering(item.Pos())
				l.run(func() { l.force(s, item.Name) })
				return l.errs, l.exhausted()
			})
		}
	}
	return passed
}

func (f *fileLoader) declareGlobal(name *syntax.Name, s *symbol) *symbol {
	f.globals++
	s.global, s.order = true, f.globals
	return f.declare(f.file.scope, name, s)
}

func (f *fileLoader) include(imp *syntax.Import) {
	other, err := f.imported(imp)
	if err != nil {
		f.report(err)
		f.lenient = true
		return
	}
	exports := maps.Clone(other.scope.outer.names)
	maps.Copy(exports, other.scope.names)
	into := f.file.scope.outer.names
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		s := exports[name]
		if earlier := into[name]; earlier != nil && earlier != s {
			f.report(syntax.Errorf(imp.Pos(), "%s is defined both at %s and at %s", name, earlier.Declared(), s.Declared()).
				WithHint("rename one of them"))
		}
		into[name] = s
	}
}

func (ld *loader) imported(imp *syntax.Import) (*File, *syntax.Error) {
	// Either slash separates folders, so that a file means the same on every system.
	path := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(imp.Path, `\`, "/")))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(imp.Pos().File()), path)
	}
	if i := slices.Index(ld.open, path); i >= 0 {
		return nil, syntax.Errorf(imp.Pos(), "import cycle: %s imports %s", strings.Join(ld.open[i:], " imports "), path).
			WithHint("move what they share to a file that imports neither")
	}
	if file, ok := ld.loaded[path]; ok {
		return file, nil
	}
	if len(ld.open) > MaxImportDepth {
		return nil, syntax.Errorf(imp.Pos(), "imports are nested more deeply than the limit of %d files", MaxImportDepth)
	}
	if ld.read == nil {
		return nil, syntax.Errorf(imp.Pos(), "cannot import %s: this text was not read from a file", imp.Path).
			WithHint("copy in the defs and families that it needs")
	}
	src, err := ld.read(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, syntax.Errorf(imp.Pos(), "cannot import %s: %v", path, err).WithHint("the path is relative to the file that imports it")
	}
	ld.loaded[path] = ld.file(path, src)
	return ld.loaded[path], nil
}

// claim resolves a claim's names, in the order of its lines.
func (f *fileLoader) claim(tree *syntax.Claim) *Claim {
	f.advance(tree.Pos().Offset)
	c := &Claim{tree: tree, stmts: tree.Stmts}
	in := newScope(f.file.scope)
	f.claimNames = declaredIn(tree)
	defer func() { f.claimNames = nil }()
	var stated []*syntax.Name // in the hypotheses, the conclusions and the domains
	for i := 0; i < len(tree.Stmts); i++ {
		stmt := tree.Stmts[i]
		c.cut(f.advance(stmt.Pos().Offset))
		c.uses = append(c.uses, f.collect(func() {
			switch stmt := stmt.(type) {
			case *syntax.For:
				uses := f.collect(func() { f.expr(stmt.Domain, in, needNone) })
				stated = append(stated, uses...)
				for _, name := range stmt.Names {
					c.variables = append(c.variables, f.declare(in, name, &symbol{kind: variableSymbol, domain: stmt.Domain, uses: uses}))
				}
			case *syntax.Let:
				f.declare(in, stmt.Name, f.definition(stmt, in))
				f.markConst(c, stmt)
			case *syntax.Seq:
				lines := adjacentSeqs(tree.Stmts[i:])
				f.seqs(lines, in)
				i += len(lines) - 1
			case *syntax.Assume:
				stated = append(stated, f.collect(func() { f.expr(stmt.Cond, in, needNone) })...)
			case *syntax.Show:
				stated = append(stated, f.collect(func() { f.expr(stmt.Cond, in, needNone) })...)
			}
		})...)
	}
	c.cut(f.advance(tree.End))
	for _, w := range tree.Witnesses {
		c.uses = append(c.uses, f.collect(func() { f.witness(w, in) })...)
	}
	c.warnOfUnused(stated)
	c.warnOfHypotheses(tree.Stmts)
	return c
}

func declaredIn(tree *syntax.Claim) map[string]syntax.Pos {
	declared := map[string]syntax.Pos{}
	for _, stmt := range slices.Backward(tree.Stmts) {
		switch stmt := stmt.(type) {
		case *syntax.For:
			for _, name := range stmt.Names {
				declared[name.Text] = name.Pos()
			}
		case *syntax.Let:
			declared[stmt.Name.Text] = stmt.Pos()
		case *syntax.Seq:
			declared[stmt.Name.Text] = stmt.Pos()
		}
	}
	return declared
}

func adjacentSeqs(stmts []syntax.Stmt) (lines []*syntax.Seq) {
	for _, stmt := range stmts {
		line, ok := stmt.(*syntax.Seq)
		if !ok {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

func (r *resolver) markConst(c *Claim, let *syntax.Let) {
	switch {
	case !let.Const:
	case c.constant == nil:
		c.constant, c.constBody = let, let.Body
	default:
		r.report(syntax.Errorf(let.Pos(), "a claim has one const, and this one already has %s", c.constant.Name).
			WithHint("write let %s = ...", let.Name))
	}
}

func (r *resolver) witness(w *syntax.Witness, in *scope) {
	seen := map[string]bool{}
	for i, name := range w.Names {
		if s := in.names[name.Text]; s == nil || s.kind != variableSymbol {
			r.report(syntax.Errorf(name.Pos(), "the witness gives a value to %s, which no for line of the claim binds", name))
		} else if name.Binding = s; seen[name.Text] {
			r.report(syntax.Errorf(name.Pos(), "the witness gives %s two values", name).WithHint("put each point on a witness line of its own"))
		}
		seen[name.Text] = true
		r.expr(w.Values[i], in, needNone)
	}
}
