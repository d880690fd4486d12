// Package claimfile reads claim files from disk.
package claimfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Read stops just past the size limit, which the parser then reports.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, syntax.MaxFileBytes+1))
}

// WithBuiltIn is Read, which also serves the files that are imported by name.
func WithBuiltIn(files fs.FS) resolve.Reader {
	return func(path string) ([]byte, error) {
		if filepath.Dir(path) == resolve.BuiltIn {
			return fs.ReadFile(files, filepath.Base(path))
		}
		return Read(path)
	}
}
