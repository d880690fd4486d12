package theory

import (
	"embed"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/input/claimfile"
	"github.com/lemmacheck/lemmacheck/internal/input/claimset"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/library"
)

// Parse reads the claims in the text of a claim file. Messages give name as the file's,
// and imports are read from the folder that it is in. A bound block gives the claim that it
// lies above the gap of every exact model that meets its hypotheses.
func Parse(name string, src []byte) ([]*Claim, error) {
	return public(loader.Parse(name, src))
}

// Load reads the claims of files, and of every .claim file in or below a folder.
// Its error lists the faults of all of them, each as "file:line:column: cause".
func Load(paths ...string) ([]*Claim, error) {
	return public(loader.Load(paths...))
}

var loader = claimset.Loader{Read: claimfile.WithBuiltIn(Files())}

func public(lowered []*instance.Claim, err error) ([]*Claim, error) {
	if err != nil {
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
	files, err := claimset.Loader{Read: func(path string) ([]byte, error) { return fs.ReadFile(Files(), filepath.ToSlash(path)) }}.Files(paths)
	if err != nil {
		panic(err)
	}
	var stated []*instance.Claim // the bound blocks are no statements of the papers
	for _, file := range files {
		stated = append(stated, file.Claims()...)
	}
	claims, err := public(stated, instance.CheckUnique(stated))
	if err != nil {
		panic(err)
	}
	return claims
})
