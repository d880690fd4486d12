package block

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/bounds/formula"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
)

// number reads a term or a value, which may use what is fixed and what belongs to its own scope.
func (r *reader) number(e syntax.Expr, word string, scope Scope) *Formula {
	use := &usage{reader: r}
	f := use.formula(e)
	for _, in := range use.inputs {
		// A trace may have the errors at every step.
		if in.scope != Fixed && in.scope != scope && in.name != TrainError && in.name != TestError {
			r.misplaced(in, word)
			break
		} else if in.name == dataVariance && scope == EachStep {
			r.errorf(in.at, "for that of the examples' gradients, write grad_variance")("variance is that of the data in mean estimation, so a term cannot use it")
			break
		}
	}
	f.Func = r.compile(e, word, f.Inputs, f.text, false)
	return f
}

func (r *reader) misplaced(in input, word string) {
	_, known := scopes[in.name]
	switch {
	case in.scope == AtEnd:
		r.errorf(in.at, "use it in the value line; a step has its own number, step")("%s is known only after the last step, so this %s line cannot use it", syntax.Quote(in.at), word)
	case known:
		r.errorf(in.at, "move it to a term line, and use that term's total here")("%s changes from step to step, so this %s line cannot use it", in.name, word)
	default:
		usable := slices.Concat(slices.Sorted(maps.Keys(r.totals)), namesIn(Fixed, AtEnd))
		hint := "a column belongs in a term line; here you may use " + strings.Join(usable, ", ")
		if near := syntax.Nearest(in.name, usable); near != "" && len(in.name) > 2 {
			hint = "did you mean " + near + "?"
		}
		r.errorf(in.at, "%s", hint)("%s is not defined", in.name)
	}
}

func (r *reader) condition(e syntax.Expr, word string) *Condition {
	use := &usage{reader: r}
	c := &Condition{Formula: use.formula(e)}
	for _, in := range use.inputs {
		if in.scope == Fixed {
			continue
		}
		if word == "when" {
			r.errorf(in.at, "write assume in place of when")("a when line may use only what is known before the first step, and %s is not", syntax.Quote(in.at))
			break
		} else if c.Scope != Fixed && c.Scope != in.scope {
			r.misplaced(in, word)
			break
		}
		c.Scope = in.scope
	}
	c.Func = r.compile(e, "hypothesis", c.Inputs, c.text, true)
	if chain, ok := syntax.Unparen(e).(*syntax.Chain); ok && len(chain.Ops) == 1 && len(r.errs) == 0 {
		op, left, right := chain.Ops[0], use.write(chain.Terms[0]), use.write(chain.Terms[1])
		if ratio, ordered := ratios[op]; ordered {
			text := fmt.Sprintf("if(min(%[1]s, %[2]s) > 0, "+ratio+", -1)", left, right)
			c.Ratio, _ = r.function("ratio", c.Inputs, text) // vectors can be equal, and have no ratio
			c.Strict = op == syntax.Less || op == syntax.More
		}
	}
	return c
}

var ratios = map[syntax.Op]string{
	syntax.MoreEq: "(%[1]s)/(%[2]s)", syntax.More: "(%[1]s)/(%[2]s)",
	syntax.LessEq: "(%[2]s)/(%[1]s)", syntax.Less: "(%[2]s)/(%[1]s)",
	syntax.Equal: "min((%[1]s)/(%[2]s), (%[2]s)/(%[1]s))",
}

// compile places an error at the user's expression, since the text that has it is ours.
func (r *reader) compile(at syntax.Expr, word string, inputs []string, text string, isCondition bool) *formula.Func {
	if len(r.errs) > 0 {
		return nil
	}
	f, err := r.function(word, inputs, text)
	switch {
	case err != nil:
		r.errs = append(r.errs, placed(at.Pos(), err))
	case isCondition && !f.IsCondition():
		r.errorf(at, "write a comparison, such as 2*b <= n")("a hypothesis must be a condition")
	case !isCondition && f.IsCondition():
		r.errorf(at, "for a hypothesis, write assume")("a %s must be a number, and this is a condition", word)
	}
	return f
}

func (r *reader) function(name string, inputs []string, body string) (*formula.Func, error) {
	text := r.defs.String()
	if r.constant != "" {
		text += "def " + r.constant + "\n"
	}
	library, err := formula.Parse(fmt.Sprintf("%sdef %s(%s) = %s\n", text, name, strings.Join(inputs, ", "), body))
	if err != nil {
		return nil, err
	}
	return library.Func(name)
}

// placed moves the first of some errors to a place in the user's text.
func placed(at syntax.Pos, err error) *syntax.Error {
	if list, ok := errors.AsType[syntax.ErrorList](err); ok && len(list) > 0 {
		return &syntax.Error{Pos: at, Cause: list[0].Cause, Hint: list[0].Hint, Limit: list[0].Limit}
	}
	return syntax.Errorf(at, "%v", err)
}
