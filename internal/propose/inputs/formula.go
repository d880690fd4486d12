// Package inputs chooses the floating-point inputs on which to test code against a formula.
//
// They are the formula's witnesses, the search's random points, the ends of the domains and of the
// floats, and the points where the formula changes branch. Floats propose each of them, and package
// certify decides whether it lies in the domains and meets the hypotheses.
package inputs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// Text is a piece of the claim language, with the name by which errors call it.
type Text struct{ Name, Source string }

// Formula is a value, with the lines that bind its variables.
type Formula struct {
	// Claim has those lines, and one conclusion whose left side is the value.
	Claim       *instance.Claim
	over, value Text
}

// wrapper names the claim that Parse writes. Having no folder, it reads imports from the current one.
const wrapper = "<formula>"

// Parse reads a value, which may be a number, a vector or a matrix. over is the lines of a claim
// that come before its show, and read serves their imports.
func Parse(over, value Text, read resolve.Reader) (*Formula, error) {
	if _, err := syntax.ParseExpr(value.Name, value.Source); err != nil {
		return nil, err
	}
	f := &Formula{over: over, value: value}
	load := func(comparison string) (*instance.File, error) {
		return instance.Load(wrapper, fmt.Appendf(nil, "claim formula\n%s\nshow (\n%s\n) %s\n", over.Source, value.Source, comparison), read)
	}
	file, err := load("<= 0")
	if err != nil {
		// Only an equation compares vectors. Its errors would only repeat the first ones.
		var again error
		if file, again = load("== (\n" + value.Source + "\n)"); again != nil {
			return nil, f.placed(err)
		}
	}
	f.Claim = file.Claims()[0]
	shows := 0
	for _, stmt := range f.Claim.Typed().Stmts {
		if _, ok := stmt.(*term.Show); ok {
			shows++
		}
	}
	if len(file.Claims()) > 1 || shows > 1 {
		return nil, fmt.Errorf("%s cannot have a claim or a show line", over.Name)
	}
	return f, nil
}

// placed moves the errors of the wrapping claim, which the user never sees, to their places in the user's texts.
func (f *Formula) placed(err error) error {
	list, ok := errors.AsType[syntax.ErrorList](err)
	if !ok {
		return err
	}
	texts := make([]string, len(list))
	for i, e := range list {
		if texts[i] = e.Error(); e.Pos.File() == wrapper {
			texts[i] = strings.Replace(texts[i], e.Pos.String(), f.place(e.Pos), 1)
		}
	}
	return errors.New(strings.Join(texts, "\n"))
}

func (f *Formula) place(pos syntax.Pos) string {
	line := pos.Line() - 1
	for _, text := range []Text{f.over, f.value} {
		lines := 1 + strings.Count(text.Source, "\n")
		if 1 <= line && line <= lines {
			return fmt.Sprintf("%s:%d:%d", text.Name, line, pos.Column())
		}
		line -= lines + 1
	}
	return f.value.Name
}
