// Package chunked runs the language's tests of errors, which are data files.
//
// A file is cut into chunks at lines that hold only "---", and each chunk is read as a file of its own.
// A line on which an error is due ends with "### text", where text is a part of
// "column: cause; hint: hint". Every other line must be free of errors.
package chunked

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// Chunk is one test.
type Chunk struct {
	Path      string
	FirstLine int
	Text      string
}

// Read returns the chunks of the files that match pattern.
func Read(t testing.TB, pattern string) []Chunk {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	var chunks []Chunk
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		line := 1
		for text := range strings.SplitSeq(string(data), "\n---\n") {
			chunks = append(chunks, Chunk{path, line, text})
			line += strings.Count(text, "\n") + 2
		}
	}
	return chunks
}

// Check compares the errors that the chunk gave with those that it asks for.
func (c Chunk) Check(t testing.TB, errs []*syntax.Error) {
	t.Helper()
	got := map[int][]string{}
	for _, e := range errs {
		if e.Pos.File() != c.Path {
			t.Errorf("%s:%d: an error in another file: %v", c.Path, c.FirstLine, e)
		}
		got[e.Pos.Line()] = append(got[e.Pos.Line()], fmt.Sprintf("%d: %s; hint: %s", e.Pos.Column(), e.Cause, e.Hint))
	}
	for i, line := range strings.Split(c.Text, "\n") {
		wanted, found := strings.Split(line, "### ")[1:], got[i+1]
		met := len(wanted) == len(found)
		for _, want := range wanted {
			met = met && slices.ContainsFunc(found, func(text string) bool { return strings.Contains(text, strings.TrimSpace(want)) })
		}
		if !met {
			t.Errorf("%s:%d: got %q, want %q", c.Path, c.FirstLine+i, found, wanted)
		}
	}
}
