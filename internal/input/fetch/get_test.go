package fetch

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/output/disk"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func zipped(t *testing.T, content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(content)
	must(t, err, w.Close())
	return out.Bytes()
}

func sum(content []byte) string { return fmt.Sprintf("%x", md5.Sum(content)) }

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + "/files"
}

func sending(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
}

// listing names every file under root, but for the lock.
func listing(t *testing.T, root string) string {
	var names []string
	must(t, filepath.WalkDir(root, func(_ string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != disk.LockFile {
			names = append(names, entry.Name())
		}
		return err
	}))
	return strings.Join(names, " ")
}

func TestOnlyMissingOrDamagedFilesAreDownloaded(t *testing.T) {
	content, asked := []byte("pixels"), make(chan string, 10)
	body := zipped(t, content)
	set := Set{Files: []File{{"a", sum(content)}, {"b", sum(content)}}, URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.Path
		w.Header().Set("Content-Encoding", "gzip")
		sending(body)(w, r)
	})}
	dir := t.TempDir()
	for i, want := range []string{"/files/a.gz/files/b.gz", "", "/files/b.gz"} {
		if i == 2 {
			must(t, os.WriteFile(filepath.Join(dir, "b"), []byte("pix"), 0o644))
		}
		downloaded, err := set.Get(t.Context(), dir, io.Discard)
		got := ""
		for len(asked) > 0 {
			got += <-asked
		}
		saved, _ := os.ReadFile(filepath.Join(dir, "b"))
		if err != nil || got != want || downloaded != (want != "") || !bytes.Equal(saved, content) || listing(t, dir) != "a b" {
			t.Fatalf("round %d asked for %q and left %q in %q: %v", i, got, saved, listing(t, dir), err)
		}
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	content := bytes.Repeat([]byte("pixels"), 1000)
	body := zipped(t, content)
	defer func(old time.Duration) { patience = old }(patience)
	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found": http.NotFound,
		"wrong digest":  sending(zipped(t, []byte("other"))),
		"its MD5 is":    sending([]byte("<html>Sign in to this network</html>")),
		"broke off":     resuming(body, 0),
		"429 Too Many":  refusing(http.StatusTooManyRequests, "0"),
		"sent nothing":  func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		if patience = time.Minute; want == "sent nothing" {
			patience = 20 * time.Millisecond
		}
		dir := t.TempDir()
		_, err := Set{Files: []File{{"a", sum(content)}}, URL: serve(t, handler)}.Get(t.Context(), dir, io.Discard)
		if left, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), want) || len(left) != 1 || left[0].Name() != disk.LockFile {
			t.Errorf("%s: got %v, and %d entries are left", want, err, len(left))
		}
	}
}

func TestWhatAKilledDownloadLeftIsRemoved(t *testing.T) {
	content, dir := []byte("pixels"), t.TempDir()
	set := Set{Files: []File{{"a", sum(content)}}, URL: serve(t, sending(zipped(t, content)))}
	must(t, os.Mkdir(filepath.Join(dir, ".download-notes"), 0o755), os.WriteFile(filepath.Join(dir, ".download-notes", "mine"), nil, 0o644))
	for _, want := range []bool{true, false} {
		abandoned, err := os.MkdirTemp(dir, stagingPrefix)
		must(t, err, os.WriteFile(filepath.Join(abandoned, "half"), content[:3], 0o644))
		if downloaded, err := set.Get(t.Context(), dir, io.Discard); err != nil || downloaded != want || listing(t, dir) != "mine a" {
			t.Errorf("downloaded is %v, leaving %q: %v", downloaded, listing(t, dir), err)
		}
	}
}

func TestASecondDownloadWaitsForTheFirst(t *testing.T) {
	content, dir := []byte("pixels"), t.TempDir()
	staging, release, err := stage(t.Context(), dir, io.Discard)
	must(t, err, os.WriteFile(filepath.Join(staging, "a"), content, 0o644))

	heard, log := io.Pipe()
	done := make(chan error)
	set := Set{Files: []File{{"a", sum(content)}}, URL: serve(t, http.NotFound)}
	go func() {
		_, err := set.Get(t.Context(), dir, log)
		log.Close()
		done <- err
	}()
	_, err = heard.Read(make([]byte, 4096)) // it says that it waits
	must(t, err, os.Rename(filepath.Join(staging, "a"), filepath.Join(dir, "a")))
	release()
	must(t, <-done)
}

func TestAnInterruptedDownloadSaysSo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	set := Set{Files: []File{{"a", "0"}}, URL: serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})}
	if _, err := set.Get(ctx, t.TempDir(), io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestArchives(t *testing.T) {
	for _, c := range []struct{ members, failure string }{
		{"set/train.bin ./set/test.bin set/readme.html", ""},
		{"set/train.bin", "lacks set/test.bin"},
		{"other/train.bin other/test.bin", "lacks set/train.bin"},
		{"set/train.bin set/test.bin ../outside", "unexpected entry"},
		{"set/train.bin set/train.bin set/test.bin", "unexpected entry"},
		{"set/train.bin link:set/test.bin", "unexpected entry"},
	} {
		var packed bytes.Buffer
		w := tar.NewWriter(&packed)
		for member := range strings.FieldsSeq(c.members) {
			if name, isLink := strings.CutPrefix(member, "link:"); isLink {
				must(t, w.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: "train.bin"}))
				continue
			}
			must(t, w.WriteHeader(&tar.Header{Name: member, Size: 4}))
			_, err := w.Write([]byte("data"))
			must(t, err)
		}
		must(t, w.Close())
		body, root := zipped(t, packed.Bytes()), t.TempDir()
		set := Set{URL: serve(t, sending(body)), Archive: File{"set.tar.gz", sum(body)}, Folder: "set", Files: []File{{Name: "train.bin"}, {Name: "test.bin"}}}
		dir := filepath.Join(root, "cache", "set")
		_, err := set.Get(t.Context(), dir, io.Discard)
		if c.failure != "" {
			if err == nil || !strings.Contains(err.Error(), c.failure) || listing(t, root) != "" {
				t.Errorf("%s: got %v, leaving %q", c.members, err, listing(t, root))
			}
			continue
		}
		if err != nil || listing(t, root) != "MD5SUMS test.bin train.bin" || len(set.missing(dir)) != 0 {
			t.Errorf("%s: got %v, leaving %q", c.members, err, listing(t, root))
		}
		must(t, os.WriteFile(filepath.Join(dir, "test.bin"), []byte("da"), 0o644))
		if len(set.missing(dir)) != 1 {
			t.Error("a damaged member went unnoticed")
		}
		set.URL = serve(t, http.NotFound)
		must(t, os.WriteFile(filepath.Join(dir, set.Archive.Name), body, 0o644))
		if _, err := set.Get(t.Context(), dir, io.Discard); err != nil || listing(t, root) != "MD5SUMS set.tar.gz test.bin train.bin" || len(set.missing(dir)) != 0 {
			t.Errorf("an archive fetched by hand gave %v, leaving %q", err, listing(t, root))
		}
	}
}
