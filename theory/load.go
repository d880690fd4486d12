package theory

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/input/claimfile"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/library"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// Parse reads the claims in the text of a claim file. Messages give name as the file's,
// and imports are read from the folder that it is in. A bound block gives the claim that it
// lies above the gap of every exact model that meets its hypotheses.
func Parse(name string, src []byte) ([]*Claim, error) {
	file, err := instance.Load(name, src, readFile)
	if err != nil {
		return nil, err
	}
	return claimsOf([]*instance.File{file})
}

// Load reads the claims of files, and of every .claim file in or below a folder.
// Its error lists the faults of all of them, each as "file:line:column: cause".
func Load(paths ...string) ([]*Claim, error) {
	var files []string
	for _, path := range paths {
		found, err := claimFiles(path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	loaded, err := loadAll(files, readFile)
	if err != nil {
		return nil, err
	}
	return claimsOf(loaded)
}

func claimFiles(root string) (files []string, err error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		// Editors and macOS leave hidden copies beside a file.
		hidden := err == nil && path != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".claim"):
			files = append(files, filepath.Join(root, path))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the folder holds no .claim file", root)
	}
	return files, err
}

var readFile = claimfile.WithBuiltIn(Files())

func loadAll(paths []string, read resolve.Reader) ([]*instance.File, error) {
	var files []*instance.File
	var faults []error
	seen := map[string]bool{}
	for _, path := range paths {
		if seen[filepath.Clean(path)] {
			continue
		}
		seen[filepath.Clean(path)] = true
		src, err := read(path)
		if err != nil {
			return nil, err
		}
		file, err := instance.Load(path, src, read)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		files = append(files, file)
	}
	return files, errors.Join(faults...)
}

func unique(lowered []*instance.Claim) ([]*Claim, error) {
	if err := instance.CheckUnique(lowered); err != nil {
		return nil, err
	}
	claims := make([]*Claim, len(lowered))
	for i, c := range lowered {
		claims[i] = (*Claim)(c)
	}
	return claims, nil
}

//go:embed claims/*.claim
var embedded embed.FS

// Files holds the built-in .claim files: the catalog, and the defs that it imports.
// Those of bounds.claim are the generalization bounds that training evaluates.
func Files() fs.FS {
	files, err := fs.Sub(embedded, "claims")
	if err != nil {
		panic(err)
	}
	return files
}

// Catalog returns the papers' statements, with the repairs of those that are false as printed.
func Catalog() []*Claim { return slices.Clone(catalog()) }

// Library returns the lemmas that any claim may cite with a use line. Their ids start with "lib.".
func Library() []*Claim { return slices.Clone(lemmas()) }

var lemmas = sync.OnceValue(func() (claims []*Claim) {
	for _, file := range library.Files() {
		own, err := Parse(file.Path, file.Text)
		if err != nil {
			panic(err)
		}
		claims = append(claims, own...)
	}
	return claims
})

var catalog = sync.OnceValue(func() []*Claim {
	paths, err := fs.Glob(Files(), "*.claim")
	if err != nil {
		panic(err)
	}
	files, err := loadAll(paths, func(path string) ([]byte, error) { return fs.ReadFile(Files(), filepath.ToSlash(path)) })
	if err != nil {
		panic(err)
	}
	var stated []*instance.Claim // the bound blocks are no statements of the papers
	for _, file := range files {
		stated = append(stated, file.Claims()...)
	}
	claims, err := unique(stated)
	if err != nil {
		panic(err)
	}
	return claims
})
