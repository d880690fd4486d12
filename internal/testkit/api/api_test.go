package api

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// At a release, once this package's tests pass, list the released source anew:
//
//	go test ./internal/testkit/api -run TestReleasedNamesStay -release "$PWD"
//
// Never edit the listing to make the test pass. It is now that of commit 9fb4a5c.
const listing = "testdata/released.txt"

var release = flag.String("release", "", "write "+listing+" from the source in this folder")

func mustLoad(t *testing.T, dir string) *Module {
	t.Helper()
	m, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestReleasedNamesStay(t *testing.T) {
	if *release != "" {
		if err := os.WriteFile(listing, []byte(strings.Join(mustLoad(t, *release).Facts(), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(listing)
	if err != nil {
		t.Fatal(err)
	}
	for _, fact := range mustLoad(t, "../../..").Broken(strings.Split(strings.TrimSpace(string(text)), "\n")) {
		t.Errorf("released, but gone or changed: %s", fact)
	}
}

// sample is a module in one text, with "-- path" before each file.
const sample = `-- go.mod
module example.org/m
go 1.26
-- internal/wire/wire.go
package wire
type Result struct { Point *Place; Count int }
type Place struct { X float64; Next *Place }
func (Result) OK() bool { return true }
-- pub/pub.go
package pub
import "example.org/m/internal/wire"
type Result = wire.Result
type Source interface { Read() int }
func Check(name string) Result { return Result{} }
`

func loadSample(t *testing.T, edits ...string) *Module {
	t.Helper()
	dir := t.TempDir()
	for _, file := range strings.Split(strings.NewReplacer(edits...).Replace(sample), "-- ")[1:] {
		name, text, _ := strings.Cut(file, "\n")
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return mustLoad(t, dir)
}

func TestOnlyBreaksAreReported(t *testing.T) {
	released := loadSample(t).Facts()
	for _, c := range []struct{ old, edited, broken string }{
		{"func Check", "func check", "pub.Check: func(string) (pub.Result)"},
		{"name string", "name ...string", "pub.Check: func(string) (pub.Result)"},
		{"; Count int", "", "pub.Result.Count: field int"},
		{"Count int", "Count int; All []int", "pub.Result: comparable"},
		{"X float64", "X float32", "pub.Result.Point#1.X: field float64"},
		{"(Result) OK", "(*Result) OK", "pub.Result.OK: method func() (bool)"},
		{"Read() int", "Read() int; Close()", "pub.Source: type interface{Read func() (int)}"},
	} {
		if got := loadSample(t, c.old, c.edited).Broken(released); !slices.Equal(got, []string{c.broken}) {
			t.Errorf("with %q for %q: got %q, want %q", c.edited, c.old, got, c.broken)
		}
	}
	harmless := loadSample(t, "internal/wire", "internal/output/wire", "Place", "Spot", "name string", "id string",
		"Count int", "Count, Ties int", "type Source", "type Point = wire.Spot\ntype Source")
	if got := harmless.Broken(released); len(got) > 0 {
		t.Errorf("a move, new internal names and additions broke %q", got)
	}
}
