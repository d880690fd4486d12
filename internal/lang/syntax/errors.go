package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
)

// Error is a fault in the user's text: where, why, and what to type instead.
type Error struct {
	Pos   Pos
	Cause string
	Hint  string // may be empty
	Limit bool   // the text is well formed, but asks for more than a limit allows
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Cause: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Summary returns "file:line:column: cause", safe for a terminal.
func (e *Error) Summary() string {
	return terminal.Inert(e.Pos.String() + ": " + Shorten(e.Cause, 400))
}

// Error returns the summary, the line with a caret under the place, and the hint.
func (e *Error) Error() string {
	text := e.Summary()
	if before, after := e.Pos.splitLine(); strings.TrimSpace(before+after) != "" {
		const context = 70 // characters shown on each side of the caret
		left := []rune(strings.TrimLeft(before, " \t"))
		if len(left) > context {
			left = append([]rune("..."), left[len(left)-context:]...)
		}
		shown := printable(string(left))
		text += "\n    " + shown + printable(Shorten(after, context)) + "\n    " + strings.Repeat(" ", cells(shown)) + "^"
	}
	if e.Hint != "" {
		text += "\n    hint: " + terminal.Inert(Shorten(e.Hint, 400))
	}
	return text
}

func printable(text string) string {
	return terminal.Inert(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\t", " "))
}

// cells returns how many columns of a terminal text fills.
func cells(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// Shorten cuts text to at most limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	n := 0
	for i := range text {
		if n == limit {
			return text[:i] + "..."
		}
		n++
	}
	return text
}

// ErrorList is all the errors of a file and of what it imports.
type ErrorList []*Error

func (l ErrorList) Error() string {
	texts := make([]string, len(l))
	for i, e := range l {
		texts[i] = e.Error()
	}
	return strings.Join(texts, "\n")
}

// Unwrap lets errors.As find the first *Error.
func (l ErrorList) Unwrap() []error {
	errs := make([]error, len(l))
	for i, e := range l {
		errs[i] = e
	}
	return errs
}

// Err returns nil for an empty list. Otherwise it returns an ErrorList in reading order,
// with one error for each place, cut short after MaxErrors.
func (l ErrorList) Err() error {
	if len(l) == 0 {
		return nil
	}
	sorted := slices.Clone(l)
	byPlace := func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Pos.File(), b.Pos.File()), cmp.Compare(a.Pos.Offset, b.Pos.Offset))
	}
	slices.SortStableFunc(sorted, byPlace)
	sorted = slices.CompactFunc(sorted, func(a, b *Error) bool { return byPlace(a, b) == 0 })
	if len(sorted) > MaxErrors {
		sorted = append(sorted[:MaxErrors], Errorf(sorted[MaxErrors].Pos, "more errors follow; the limit is %d at a time", MaxErrors))
	}
	return sorted
}

// Nearest returns the candidate that word is most likely a misspelling of, or "".
// Of equally near ones it returns the first.
func Nearest(word string, candidates []string) string {
	letters := []rune(strings.ToLower(word))
	if len(letters) > 64 {
		return ""
	}
	best, bestDistance := "", min(len(letters)/3, 3)+1
	for _, candidate := range candidates {
		if candidate == word || len(candidate) > 4*64 {
			continue
		}
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(string(letters), lower)
		if distance == 2 && oneSwapApart(letters, lower) {
			distance = 1
		}
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

func oneSwapApart(letters []rune, other string) bool {
	for i := 1; i < len(letters); i++ {
		swapped := slices.Clone(letters)
		swapped[i-1], swapped[i] = swapped[i], swapped[i-1]
		if string(swapped) == other {
			return true
		}
	}
	return false
}
