package resolve

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// BuiltIn is the folder in which a Reader is asked for a built-in file, such as an exact model.
const BuiltIn = "<built-in>"

// locate returns the path of the built-in file that an import names, unless the importer has a file of that name beside it.
func (ld *loader) locate(path, written string) string {
	if ld.read == nil || ld.loaded[path] != nil || strings.ContainsAny(written, `/\`) {
		return path
	}
	builtIn := filepath.Join(BuiltIn, strings.TrimSuffix(written, ".claim")+".claim")
	if _, err := ld.read(builtIn); err != nil {
		return path
	}
	// A folder may have the bare name.
	if _, err := ld.read(path); err == nil || !errors.Is(err, fs.ErrNotExist) && filepath.Ext(path) != "" {
		return path
	}
	return builtIn
}
