// Package disk writes and locks the files that a command leaves behind.
package disk

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"
)

// The permissions of what is new. The user's umask narrows them.
const FileMode, FolderMode = 0o666, 0o777

// Write replaces the file at path whole, or leaves it as it was. As with a shell's >, a file
// keeps its permissions, a link is followed, and a device or a pipe is simply written to.
func Write(path string, write func(io.Writer) error) error {
	target := Target(path)
	old, err := os.Stat(target)
	switch {
	case descriptor.MatchString(target) || err == nil && !old.Mode().IsRegular():
		err = stream(target, write)
	case err == nil || errors.Is(err, fs.ErrNotExist):
		err = replace(target, old, write)
	}
	// The name of the draft would mean nothing to the user.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(filepath.Base(failure.Path), draftPrefix) {
		return &fs.PathError{Op: "write", Path: path, Err: failure.Err}
	}
	return err
}

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// descriptor matches the names of files that are already open, which must not be replaced.
var descriptor = regexp.MustCompile(`^/dev/std(out|err)$|^(/dev|/proc/[^/]+)/fd/\d+$`)

// Target is the file that Write changes: path, with its links followed. It need not exist.
func Target(path string) string {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		// Cleaning the path first would take a ".." after a link to the wrong folder.
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folder, path = resolved+string(filepath.Separator), filepath.Join(resolved, name)
		}
		next, err := os.Readlink(path)
		if err != nil || descriptor.MatchString(path) {
			break
		}
		if path = next; !filepath.IsAbs(next) {
			path = folder + next
		}
	}
	return path
}

func stream(path string, write func(io.Writer) error) error {
	// Opening these again would fail on a socket, and lose their position in a file.
	switch path {
	case "/dev/stdout":
		return write(os.Stdout)
	case "/dev/stderr":
		return write(os.Stderr)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

const draftPrefix = ".tmp-"

// draftOf starts the names of a file's drafts, and leaves room for a random part within a name's 255 bytes.
func draftOf(name string) string {
	return draftPrefix + strings.ToValidUTF8(name[:min(len(name), 200)], "")
}

// replace renames a finished draft to path. old describes the file that is there, or is nil.
func replace(path string, old fs.FileInfo, write func(io.Writer) error) (err error) {
	mode := fs.FileMode(FileMode)
	if old != nil {
		mode = 0o600 // until it has the old file's owner
	}
	name := filepath.Join(filepath.Dir(path), draftOf(filepath.Base(path))+rand.Text())
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			draft.Close()
			os.Remove(name)
		}
	}()
	if old != nil {
		inherit(draft, old)
	}
	if err := write(draft); err != nil {
		return err
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(name, path)
}

// RemoveDrafts clears away what a killed process left of its writes to the names in folder that start so.
func RemoveDrafts(folder, prefix string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftOf(prefix)) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}

// LockFile is the name of a folder's lock.
const LockFile = ".lock"

// NewLock returns a folder's lock, not yet taken. The system drops it when its process dies.
func NewLock(folder string) *flock.Flock {
	path := filepath.Join(folder, LockFile)
	// NFS locks only a file that is open for writing. Other systems can lock another user's too.
	flag := os.O_CREATE | os.O_RDWR
	if file, err := os.OpenFile(path, flag, FileMode); err == nil {
		file.Close()
	} else if errors.Is(err, fs.ErrPermission) {
		flag = os.O_CREATE | os.O_RDONLY
	}
	return flock.New(path, flock.SetFlag(flag), flock.SetPermissions(FileMode))
}
