// Package claimfile reads claim files from disk.
package claimfile

import (
	"io"
	"os"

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
