//go:build !unix

package disk

import (
	"io/fs"
	"os"
)

// inherit has nothing to copy where a file takes its permissions from its folder.
func inherit(*os.File, fs.FileInfo) {}
