// Package library holds the lemmas that any claim may cite. They are ordinary claims, and each is proved where it is cited.
package library

import (
	"embed"
	"io/fs"
)

// Prefix starts the id of every claim of the library.
const Prefix = "lib."

//go:embed *.claim
var files embed.FS

// File is a claim file. It imports nothing, and may cite the files before it.
type File struct {
	Path string
	Text []byte
}

// Files lists the library in the order of its names.
func Files() (all []File) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil {
		panic(err)
	}
	for _, entry := range entries {
		text, err := files.ReadFile(entry.Name())
		if err != nil {
			panic(err)
		}
		all = append(all, File{"library/" + entry.Name(), text})
	}
	return all
}
