// Package syntax reads the claim language: text in, a tree and positioned errors out.
// It knows no builtin and resolves no name; package lower does that.
package syntax

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on what is read. Input past one is refused with an error that names it.
const (
	MaxFileBytes       = 4 << 20
	MaxNesting         = 200     // brackets, signs and exponents inside one another
	MaxStatementTokens = 100_000 // names, numbers and symbols in one statement
	MaxLiteralDigits   = 10_000
	MaxLiteralExponent = 10_000 // the size of n in 1en
	MaxErrors          = 100    // reported for one file
)

// Source is the text of one file, as UTF-8 with "\n" for every line ending.
type Source struct {
	Name       string
	Text       string
	lineStarts []int
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func newSource(name, text string) *Source {
	s := &Source{Name: name, Text: lineEndings.Replace(text), lineStarts: []int{0}}
	for i := range len(s.Text) {
		if s.Text[i] == '\n' {
			s.lineStarts = append(s.lineStarts, i+1)
		}
	}
	return s
}

// decode reads UTF-8, or UTF-16 that starts with a byte-order mark.
func decode(name string, data []byte) (*Source, *Error) {
	start := Pos{Source: newSource(name, "")}
	if len(data) > MaxFileBytes {
		return nil, Errorf(start, "the file is larger than the limit of %d MiB", MaxFileBytes>>20).
			WithHint("split it into several files")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, Errorf(start, "the file cannot be decoded: %v", err).WithHint("save it as UTF-8")
	}
	s := newSource(name, string(text))
	for i, r := range s.Text {
		if r == 0 {
			return nil, Errorf(Pos{s, i}, "the file holds a zero byte: it is not text, or is in an encoding other than UTF-8").
				WithHint("save it as UTF-8")
		}
		if r == utf8.RuneError && !strings.HasPrefix(s.Text[i:], "\uFFFD") {
			return nil, Errorf(Pos{s, i}, "the file is not UTF-8: byte 0x%02X is from another encoding, such as Windows-1252", s.Text[i]).
				WithHint("save it as UTF-8")
		}
	}
	return s, nil
}

// Pos is a place in a source. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	Offset int // in bytes
}

// File returns the name of the source.
func (p Pos) File() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Name
}

// Line counts from 1.
func (p Pos) Line() int {
	if p.Source == nil {
		return 0
	}
	return sort.SearchInts(p.Source.lineStarts, p.Offset+1)
}

// Column counts characters from 1.
func (p Pos) Column() int {
	before, _ := p.splitLine()
	return utf8.RuneCountInString(before) + 1
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File(), p.Line(), p.Column()) }

// splitLine returns the text of p's line on each side of p.
func (p Pos) splitLine() (before, after string) {
	if p.Source == nil {
		return "", ""
	}
	after, _, _ = strings.Cut(p.Source.Text[p.Offset:], "\n")
	return p.Source.Text[p.Source.lineStarts[p.Line()-1]:p.Offset], after
}

// Span is the stretch of source that a node was read from.
type Span struct {
	Start Pos
	End   int // the offset just past it
}

// Pos returns where the node starts.
func (s Span) Pos() Pos { return s.Start }

// Extent returns the span itself, for the nodes that embed one.
func (s Span) Extent() Span { return s }

// Verbatim returns the node as it was typed.
func (s Span) Verbatim() string {
	if s.Start.Source == nil {
		return ""
	}
	return s.Start.Source.Text[s.Start.Offset:s.End]
}
