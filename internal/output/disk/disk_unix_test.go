//go:build unix

package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	got, err := os.ReadFile(path)
	info, statErr := os.Lstat(path)
	if must(t, err, statErr); string(got) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with the mode %v, want %q and %v", path, got, info.Mode(), content, mode)
	}
}

func TestPermissionsFollowTheUmaskOrTheOldFile(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for _, umask := range []int{0o002, 0o027, 0o077} {
		syscall.Umask(umask)
		path := filepath.Join(t.TempDir(), strings.Repeat("n", 255))
		must(t, WriteBytes(path, []byte("new")))
		wantFile(t, path, "new", fs.FileMode(0o666&^umask))
		for _, mode := range []fs.FileMode{0o600, 0o664} {
			must(t, os.Chmod(path, mode), WriteBytes(path, nil))
			wantFile(t, path, "", mode)
		}
	}
}

func TestLinksAreFollowed(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "folder"), os.Symlink("../report", "a/b/link"), os.Symlink("loop", "loop"))
	for _, content := range []string{"made", "replaced"} {
		must(t, WriteBytes("folder/link", []byte(content)))
		wantFile(t, "a/report", content, 0o644)
	}
	if err := WriteBytes("loop", nil); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got %v", err)
	}
}

func TestAnOpenFileIsAddedTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(t, err)
	defer log.Close()
	defer func(old *os.File) { os.Stdout = old }(os.Stdout)
	os.Stdout = log
	must(t, WriteBytes("/dev/stdout", []byte("a")), WriteBytes(fmt.Sprint("/dev/fd/", log.Fd()), []byte("b")), WriteBytes(os.DevNull, []byte("c")))
	wantFile(t, path, "ab", 0o600)
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	path, failure := filepath.Join(t.TempDir(), "report"), errors.New("no more")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	err := Write(path, func(w io.Writer) error {
		fmt.Fprint(w, "half")
		return failure
	})
	if left, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, failure) || len(left) != 1 {
		t.Errorf("got %v, and %d files", err, len(left))
	}
	wantFile(t, path, "old", 0o600)
}

func TestALockIsOpenForWriting(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	lock := NewLock(t.TempDir())
	must(t, lock.Lock())
	defer lock.Close()
	locked, err := lock.Stat()
	must(t, err)
	// Linux shows how a descriptor was opened in the mode of its link.
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, path := range descriptors {
		if file, err := os.Stat(path); err == nil && os.SameFile(file, locked) {
			link, err := os.Lstat(path)
			if must(t, err); link.Mode()&0o200 == 0 {
				t.Errorf("the lock is open with the mode %v", link.Mode())
			}
			return
		}
	}
	t.Skip("needs /proc")
}
