// Package resolve reads a claim file with its imports, and gives every name its symbol.
//
// Two names mean the same exactly when they have one Symbol; no later stage compares spellings or values
// for that. The resolver also checks how many arguments each call has, and works out the Need of each
// variable. What it returns never changes, and may be used from many goroutines.
package resolve

import (
	"errors"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Reader gives the bytes of a file.
type Reader func(path string) ([]byte, error)

// MaxImportDepth is how many files may import one another in a row.
const MaxImportDepth = 100

// File is a resolved file.
type File struct {
	// Claims are the file's own, in order. Those of its imports are not among them.
	Claims []*Claim
	// Bounds are its bound blocks. A name in one that has no symbol is a column, a total or a constant of the setting.
	Bounds []*Claim
	// Families are those that it declares or imports.
	Families []*Symbol
	scope    *scope // its defs and families, inside a scope of those that it imports
	// citable has, by id, its claims so far and those of its imports. Its own hide the others.
	citable map[string][]*Claim
}

// Lookup returns what a name stands for at the end of the file, or nil.
func (f *File) Lookup(name string) *Symbol { return f.scope.lookup(name) }

// Load parses and resolves one file; read serves its imports, and may be nil if there are none.
// The file is whole even if there are errors, with no symbol on a name that could not be resolved.
func (u *Universe) Load(path string, src []byte, read Reader) (*File, syntax.ErrorList) {
	ld := &loader{universe: u, read: read, loaded: map[string]*File{}}
	file := ld.file(path, src)
	file.Families = ld.families
	return file, append(ld.errs, Duplicates(file.Claims)...)
}

// Duplicates reports the ids that two claims share.
func Duplicates(claims []*Claim) (errs syntax.ErrorList) {
	first := map[string]syntax.Pos{}
	for _, c := range claims {
		if earlier, ok := first[c.Tree.ID]; ok {
			errs = append(errs, syntax.Errorf(c.Tree.IDPos, "duplicate id: %s is already the id of the claim at %s:%d", c.Tree.ID, earlier.File(), earlier.Line()).
				WithHint("rename one of them, such as %s_2", c.Tree.ID))
		} else if c.Tree.ID != "" {
			first[c.Tree.ID] = c.Tree.IDPos
		}
	}
	return errs
}

type loader struct {
	universe *Universe
	read     Reader
	loaded   map[string]*File
	open     []string // the files being loaded, each imported by the one before
	globals  int
	families []*Symbol
	library  map[string][]*Claim
	errs     syntax.ErrorList
}

// fileLoader resolves one file from top to bottom, since a def holds only for the rest of it.
type fileLoader struct {
	*loader
	resolver
	file    *File
	tree    *syntax.File
	pending []syntax.Node // the imports, defs and families not yet reached
}

func (ld *loader) file(path string, src []byte) *File {
	tree, errs := syntax.Parse(path, src)
	ld.errs = append(ld.errs, errs...)
	ld.open = append(ld.open, filepath.Clean(path))
	defer func() { ld.open = ld.open[:len(ld.open)-1] }()

	f := &fileLoader{loader: ld, tree: tree, file: &File{scope: newScope(ld.universe.scope()), citable: map[string][]*Claim{}}}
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
	for _, claim := range tree.Claims {
		c := f.claim(claim)
		if claim.IsBound {
			if len(ld.open) == 1 {
				f.file.Bounds, ld.errs = append(f.file.Bounds, c), append(ld.errs, c.faults...)
			}
		} else if f.file.citable[claim.ID] = []*Claim{c}; len(ld.open) == 1 {
			f.file.Claims, ld.errs = append(f.file.Claims, c), append(ld.errs, c.faults...)
		}
	}
	f.advance(math.MaxInt)
	return f.file
}

// advance resolves the imports, defs and families that start before offset, and returns their spans.
func (f *fileLoader) advance(offset int) (passed []syntax.Span) {
	defer func(outer *syntax.ErrorList, inBound bool) { f.resolver.errs, f.inBound = outer, inBound }(f.resolver.errs, f.inBound)
	f.resolver.errs, f.inBound = &f.loader.errs, false
	for len(f.pending) > 0 && f.pending[0].Pos().Offset < offset {
		item := f.pending[0]
		f.pending, passed = f.pending[1:], append(passed, item.Extent())
		switch item := item.(type) {
		case *syntax.Import:
			f.include(item)
		case *syntax.Let:
			f.declareGlobal(item.Name, f.definition(item, f.file.scope))
		case *syntax.Family:
			f.families = append(f.families, f.declareGlobal(item.Name, f.family(item, f.file.scope)))
		}
	}
	return passed
}

func (f *fileLoader) declareGlobal(name *syntax.Name, s *Symbol) *Symbol {
	f.globals++
	s.Global, s.order = true, f.globals
	return f.declare(f.file.scope, name, s)
}

func (f *fileLoader) include(imp *syntax.Import) {
	other, err := f.imported(imp)
	if err != nil {
		f.report(err)
		f.lenient = true
		return
	}
	for id, claims := range other.citable {
		for _, c := range claims {
			if known := f.file.citable[id]; !slices.Contains(known, c) && (len(known) == 0 || known[0].Tree.Pos().Source != f.tree.Source) {
				f.file.citable[id] = append(slices.Clip(known), c)
			}
		}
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
	path = ld.locate(path, imp.Path)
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
		return nil, syntax.Errorf(imp.Pos(), "cannot import %s: %v", path, err).WithHint("the path is relative to the file that imports it; the built-in models are model_g, model_l and model_m")
	}
	ld.loaded[path] = ld.file(path, src)
	return ld.loaded[path], nil
}
