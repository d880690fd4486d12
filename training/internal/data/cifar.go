package data

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/input/fetch"
)

const (
	cifarSide  = 32
	cifarPlane = cifarSide * cifarSide
)

// A part is one file of a set, with its name for messages.
type part struct {
	name    string
	content []byte
}

func (l layout) loadCIFAR(paths []string) (*Set, error) {
	parts := make([]part, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
			return nil, fmt.Errorf("%s: has %d bytes; the limit is %d", path, info.Size(), maxFileBytes)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		parts[i] = part{path, content}
	}
	return l.decodeCIFAR(parts)
}

// loadCIFARArchive unpacks in memory, since the folder may be read-only or shared by many shards.
func (l layout) loadCIFARArchive(published fetch.Set, path string) (*Set, error) {
	parts := make([]part, len(published.Files))
	err := published.ReadArchive(path, func(index int, content io.Reader) (err error) {
		parts[index].name = path + ": " + published.Files[index].Name
		parts[index].content, err = io.ReadAll(content)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: is not a whole copy of %s: %w; to download it, run: lemmacheck data get %s", path, published.Archive.Name, err, published.Name)
	}
	return l.decodeCIFAR(parts)
}

// decodeCIFAR reads files in CIFAR's binary format, of which the last is the test part. A record
// is labelBytes labels, of which the last is the finest, then a red, a green and a blue plane.
func (l layout) decodeCIFAR(parts []part) (*Set, error) {
	s := &Set{Height: cifarSide, Width: cifarSide, Channels: 3, Classes: l.classes}
	recordSize, total := l.labelBytes+3*cifarPlane, 0
	for _, p := range parts {
		total += len(p.content)
	}
	s.pixels = make([]byte, 0, total)

	for _, p := range parts {
		s.TrainSize = len(s.Labels)
		if len(p.content) == 0 || len(p.content)%recordSize != 0 {
			return nil, fmt.Errorf("%s: the file is truncated or is not the binary version: %d bytes are no whole number of %d-byte records", p.name, len(p.content), recordSize)
		}
		for record := range slices.Chunk(p.content, recordSize) {
			if err := s.addLabel(p.name, len(s.Labels)-s.TrainSize, record[l.labelBytes-1]); err != nil {
				return nil, err
			}
			planes := record[l.labelBytes:]
			for i := range cifarPlane {
				s.pixels = append(s.pixels, planes[i], planes[cifarPlane+i], planes[2*cifarPlane+i])
			}
		}
	}
	return s, nil
}
