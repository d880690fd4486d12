package fetch

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/progress"
)

// largestFile limits a download and anything unpacked from it. The largest real one has 170 MB.
const largestFile = 512 << 20

// sumsFile records the digests of an archive's members, in md5sum's format. It is written last.
const sumsFile = "MD5SUMS"

// patience is how long a server may send nothing.
var patience = time.Minute

// Get puts the set's files in dir, and reports whether it had to download any.
// A file appears only once it is whole and its digest is right. Progress is drawn on a terminal.
func (s Set) Get(ctx context.Context, dir string, log io.Writer) (downloaded bool, err error) {
	base, err := url.Parse(s.URL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return false, fmt.Errorf("the mirror %q is not an http or https address", s.URL)
	}
	// A finished folder is only read, so it may be read-only.
	if len(stagingFolders(dir)) == 0 && len(s.missing(dir)) == 0 {
		return false, nil
	}
	staging, release, err := stage(ctx, dir, log)
	if err != nil {
		return false, err
	}
	defer release()

	missing := s.missing(dir) // another process may have fetched them meanwhile
	for _, file := range missing {
		address, ready := base.JoinPath(file.Name), []string{file.Name}
		if s.Archive.Name == "" {
			address = base.JoinPath(file.Name + ".gz")
		}
		err := download(ctx, address, log, func(body io.Reader) (err error) {
			if s.Archive.Name == "" {
				if body, err = gzip.NewReader(body); err != nil {
					return err
				}
			}
			got, err := save(filepath.Join(staging, file.Name), body)
			if err == nil && got != file.MD5 {
				err = fmt.Errorf("wrong digest: its MD5 is %s, not %s", got, file.MD5)
			}
			return err
		})
		if err == nil && s.Archive.Name != "" {
			ready, err = s.unpack(staging)
		}
		if ctx.Err() != nil {
			return false, ctx.Err()
		} else if err != nil {
			return false, fmt.Errorf("%s: %s; the file was not kept, so try again or pass another --mirror", address.Redacted(), terminal.Inert(err.Error()))
		}
		for _, name := range ready {
			if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
				return false, err
			}
		}
	}
	return len(missing) > 0, nil
}

// missing lists the downloads whose content is absent from dir, or damaged.
func (s Set) missing(dir string) []File {
	if s.Archive.Name == "" {
		return slices.DeleteFunc(slices.Clone(s.Files), func(f File) bool { return digestOf(filepath.Join(dir, f.Name)) == f.MD5 })
	}
	sums, _ := os.ReadFile(filepath.Join(dir, sumsFile)) // without it, every member counts as missing
	for _, f := range s.Files {
		if !slices.Contains(strings.SplitAfter(string(sums), "\n"), sumLine(digestOf(filepath.Join(dir, f.Name)), f.Name)) {
			return []File{s.Archive}
		}
	}
	return nil
}

func sumLine(digest, name string) string { return digest + "  " + name + "\n" }

// digestOf is empty for a file that cannot be read.
func digestOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := md5.New()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func download(ctx context.Context, address *url.URL, log io.Writer, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watch := watchdog{time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", patience)) })}
	defer watch.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	// Otherwise the client would unzip a .gz that its server labels as encoded.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if failure := new(url.Error); errors.As(err, &failure) {
		return failure.Err // without the address, which the caller names
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	bar := progress.New(log, response.ContentLength, path.Base(address.Path), progressbar.OptionShowBytes(true))
	defer bar.Close()
	err = read(io.TeeReader(io.LimitReader(response.Body, largestFile+1), io.MultiWriter(watch, bar)))
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("the transfer broke off")
	}
	return err
}

// watchdog is a timer that each arrival of bytes starts again.
type watchdog struct{ *time.Timer }

func (w watchdog) Write(p []byte) (int, error) {
	w.Reset(patience)
	return len(p), nil
}

// save writes a new file through to the disk, and returns its digest.
func save(path string, content io.Reader) (digest string, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return "", err
	}
	sum := md5.New()
	size, err := io.Copy(io.MultiWriter(file, sum), io.LimitReader(content, largestFile+1))
	if size > largestFile {
		err = fmt.Errorf("it is larger than the limit of %d MB", largestFile>>20)
	}
	return hex.EncodeToString(sum.Sum(nil)), errors.Join(err, file.Sync(), file.Close())
}

// unpack extracts the set's files from the archive in staging, and lists what it wrote.
// It writes only under the set's own names, never under one that the archive chooses.
func (s Set) unpack(staging string) (names []string, err error) {
	file, err := os.Open(filepath.Join(staging, s.Archive.Name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	var sums strings.Builder
	for archive := tar.NewReader(unzipped); ; {
		member, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(s.Files, func(f File) bool { return path.Clean(member.Name) == path.Join(s.Folder, f.Name) })
		if !filepath.IsLocal(member.Name) || at >= 0 && (member.Typeflag != tar.TypeReg || slices.Contains(names, s.Files[at].Name)) {
			return nil, fmt.Errorf("the archive has the unexpected entry %q", member.Name)
		}
		if at < 0 {
			continue
		}
		name := s.Files[at].Name
		digest, err := save(filepath.Join(staging, name), archive)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
		sums.WriteString(sumLine(digest, name))
	}
	for _, f := range s.Files {
		if !slices.Contains(names, f.Name) {
			return nil, fmt.Errorf("the archive lacks %s", path.Join(s.Folder, f.Name))
		}
	}
	_, err = save(filepath.Join(staging, sumsFile), strings.NewReader(sums.String()))
	return append(names, sumsFile), err
}
