package fetch

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/output/disk"
)

// unpack checks the download of file, which is at source, and writes its content in staging. It lists what it wrote.
func (s Set) unpack(file File, source, staging string) (names []string, err error) {
	wrong := func(got string) error { return fmt.Errorf("wrong digest: its MD5 is %s, not %s", got, file.MD5) }
	if s.Archive.Name == "" {
		return []string{file.Name}, unzip(source, func(content io.Reader) error {
			got, err := save(filepath.Join(staging, file.Name), content)
			if err == nil && got != file.MD5 {
				return wrong(got)
			}
			return err
		})
	}
	if got := digestOf(source); got != file.MD5 {
		return nil, wrong(got)
	}
	var sums strings.Builder
	err = s.ReadArchive(source, func(index int, content io.Reader) error {
		name := s.Files[index].Name
		digest, err := save(filepath.Join(staging, name), content)
		names = append(names, name)
		sums.WriteString(sumLine(digest, name))
		return err
	})
	if err == nil {
		_, err = save(filepath.Join(staging, sumsFile), strings.NewReader(sums.String()))
	}
	return append(names, sumsFile), err
}

// unzip gives read the content of a file, which a browser may have unzipped already.
func unzip(source string, read func(io.Reader) error) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	packed := bufio.NewReader(file)
	if magic, _ := packed.Peek(2); string(magic) != "\x1f\x8b" {
		return read(packed)
	}
	content, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	return read(content)
}

// ReadArchive calls use on each of the set's Files in the archive at source, with its index among them.
// So nothing is ever written under a name that the archive chooses.
func (s Set) ReadArchive(source string, use func(index int, content io.Reader) error) error {
	return unzip(source, func(content io.Reader) error {
		found := make([]bool, len(s.Files))
		for archive := tar.NewReader(content); ; {
			member, err := archive.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			at := slices.IndexFunc(s.Files, func(f File) bool { return path.Clean(member.Name) == path.Join(s.Folder, f.Name) })
			if !filepath.IsLocal(member.Name) || at >= 0 && (member.Typeflag != tar.TypeReg || member.Size > largestFile || found[at]) {
				return fmt.Errorf("the archive has the unexpected entry %q", member.Name)
			}
			if at < 0 {
				continue
			}
			found[at] = true
			if err := use(at, archive); err != nil {
				return err
			}
		}
		if at := slices.Index(found, false); at >= 0 {
			return fmt.Errorf("the archive lacks %s", path.Join(s.Folder, s.Files[at].Name))
		}
		// The checksum of a gzipped file is at its end.
		_, err := io.Copy(io.Discard, io.LimitReader(content, largestFile))
		return err
	})
}

// save writes a file through to the disk, and returns its digest.
func save(path string, content io.Reader) (digest string, err error) {
	sum := md5.New()
	err = disk.Write(path, func(file io.Writer) error {
		size, err := io.Copy(io.MultiWriter(file, sum), io.LimitReader(content, largestFile+1))
		if size > largestFile {
			return errTooLarge
		}
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}
