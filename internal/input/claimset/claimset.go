// Package claimset loads the claims of files and folders.
package claimset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
)

// Loader says where files are read from, and for how long.
type Loader struct {
	Read resolve.Reader
	// Timeout, unless 0, ends the loading of a claim that takes longer. Such a claim can only be checked with the same timeout, which it has used up.
	Timeout time.Duration
}

// Parse reads the claims in the text of one file.
func (l Loader) Parse(name string, src []byte) ([]*instance.Claim, error) {
	file, err := instance.LoadWithin(l.Timeout, name, src, l.Read)
	if err != nil {
		return nil, err
	}
	return l.claimsOf([]*instance.File{file})
}

// Load reads the claims of files, and of every .claim file in or below a folder.
func (l Loader) Load(paths ...string) ([]*instance.Claim, error) {
	var files []string
	for _, path := range paths {
		found, err := claimFiles(path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	loaded, err := l.Files(files)
	if err != nil {
		return nil, err
	}
	return l.claimsOf(loaded)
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

// Files loads each file once, and reports the faults of all.
func (l Loader) Files(paths []string) ([]*instance.File, error) {
	var files []*instance.File
	var faults []error
	seen := map[string]bool{}
	for _, path := range paths {
		if seen[filepath.Clean(path)] {
			continue
		}
		seen[filepath.Clean(path)] = true
		src, err := l.Read(path)
		if err != nil {
			return nil, err
		}
		file, err := instance.LoadWithin(l.Timeout, path, src, l.Read)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		files = append(files, file)
	}
	return files, errors.Join(faults...)
}
