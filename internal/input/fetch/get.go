package fetch

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// largestFile limits a download and anything unpacked from it. The largest real one has 170 MB.
const largestFile = 512 << 20

// sumsFile records the digests of an archive's members, in md5sum's format. It is written last.
const sumsFile = "MD5SUMS"

// partPrefix starts the name of a download that has not ended.
const partPrefix = ".partial-"

// Get puts the set's files in dir, and reports whether it had to add any. It takes a download that
// is already in dir under its usual name, and resumes one that broke off.
// A file appears only once it is whole and its digest is right. Progress is drawn on a terminal.
func (s Set) Get(ctx context.Context, dir string, log io.Writer) (added bool, err error) {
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
		ready, err := s.obtain(ctx, file, base, dir, staging, log)
		if ctx.Err() != nil {
			return false, ctx.Err()
		} else if err != nil {
			return false, err
		}
		for _, name := range ready {
			if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil {
				return false, err
			}
		}
	}
	return len(missing) > 0, nil
}

// obtain puts the checked content of one download in staging, and lists its files.
func (s Set) obtain(ctx context.Context, file File, base *url.URL, dir, staging string, log io.Writer) ([]string, error) {
	name := file.Name
	if s.Archive.Name == "" {
		name += ".gz"
	}
	byHand, part, address := filepath.Join(dir, name), filepath.Join(dir, partPrefix+name), base.JoinPath(name)
	if _, err := os.Stat(byHand); err == nil {
		ready, err := s.unpack(file, byHand, staging)
		if err == nil {
			os.Remove(part)
			return ready, nil
		}
		fmt.Fprintf(log, "%s cannot be used, and is left as it is: %s.\n", terminal.Inert(byHand), terminal.Inert(err.Error()))
	}
	failed := func(err error, advice string) error {
		return fmt.Errorf("%s: %s\n%s, pass another --mirror, or fetch the file by hand and put it in %s",
			address.Redacted(), terminal.Inert(err.Error()), advice, terminal.Inert(dir))
	}
	for {
		resumed := sizeOf(part) > 0
		if err := download(ctx, address, part, log); err != nil {
			if size := sizeOf(part); size > 0 && size <= largestFile {
				return nil, failed(err, fmt.Sprintf("The first %d bytes are kept. Repeat the command to resume", size))
			}
			os.Remove(part)
			return nil, failed(err, "Try again")
		}
		ready, err := s.unpack(file, part, staging)
		if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
			return nil, fmt.Errorf("%w; the download is kept, so mend the cause and repeat the command", err)
		}
		if removeErr := os.Remove(part); err == nil || removeErr != nil {
			return ready, removeErr
		}
		// The start may have come from another mirror, which packs the file differently.
		if !resumed {
			return nil, failed(err, "The file was not kept. Try again")
		}
	}
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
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
