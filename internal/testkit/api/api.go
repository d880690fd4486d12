// Package api lists what a module's public packages promise to other programs.
package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Module is the public packages of a module, with their types.
type Module struct {
	path     string
	packages []*types.Package
}

// listed is what "go list" says of a package.
type listed struct {
	ImportPath, Name, Dir, Export string
	Module                        struct {
		Path string
	}
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// goList runs "go list" in dir.
func goList(dir string, args ...string) (all []listed, err error) {
	var stderr bytes.Buffer
	command := exec.Command("go", append([]string{"list", "-json=ImportPath,Name,Dir,Export,Module"}, args...)...)
	command.Dir, command.Stderr = dir, &stderr
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w: %s", err, &stderr)
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}

// Load reads the module in dir from the compiler's export data, which the build cache usually has.
func Load(dir string) (*Module, error) {
	own, err := goList(dir, "./...")
	if err != nil {
		return nil, err
	}
	m := &Module{}
	var public []string
	for _, p := range own {
		// "go test" runs a test again only if a folder that it read has changed.
		if _, err := os.ReadDir(p.Dir); err != nil {
			return nil, err
		}
		if m.path = p.Module.Path; p.Name != "main" && !isInternal(p.ImportPath) {
			public = append(public, p.ImportPath)
		}
	}
	compiled, err := goList(dir, append([]string{"-export", "-deps"}, public...)...)
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	for _, p := range compiled {
		exports[p.ImportPath] = p.Export
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	// A folder that holds only tests exports nothing.
	for _, path := range slices.DeleteFunc(public, func(path string) bool { return exports[path] == "" }) {
		p, err := reader.Import(path)
		if err != nil {
			return nil, err
		}
		m.packages = append(m.packages, p)
	}
	return m, nil
}

// Facts has a line for each exported name, and for each field and method that a program can reach from one.
func (m *Module) Facts() []string { return m.facts(func(string) bool { return true }) }

// Broken lists the facts of an earlier version that no longer hold. To add to a package breaks none.
func (m *Module) Broken(earlier []string) []string {
	// An alias that is new must not rename the type in the facts that mention it.
	now := m.facts(func(alias string) bool {
		return slices.ContainsFunc(earlier, func(fact string) bool { return strings.HasPrefix(fact, alias+": ") })
	})
	return slices.DeleteFunc(slices.Clone(earlier), func(fact string) bool {
		_, holds := slices.BinarySearch(now, fact)
		return holds
	})
}
