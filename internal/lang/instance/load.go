// Package instance writes a typed claim out at one size, as a graph of scalars.
//
// A claim has one or more shapes, each of which fixes its families and the integers whose values are
// needed, such as the length of a vector. Lower builds the problem of one shape, with an expr.Var for each
// scalar that the user sees. The table of builtins is here, with the signature, help and meaning of each.
// Every error in the user's text is a syntax.ErrorList. What is loaded never changes, and may be used
// from many goroutines.
package instance

import (
	"context"
	"fmt"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/base/fault"
	"github.com/lemmacheck/lemmacheck/internal/base/slicex"
	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/internal/lang/term"
)

// File is a loaded file.
type File struct {
	resolved *resolve.File
	claims   []*Claim
}

// Claims returns the file's own claims, in order. Those of its imports are not among them.
func (f *File) Claims() []*Claim { return f.claims }

// Resolved is the file's syntax tree, with its symbols.
func (f *File) Resolved() *resolve.File { return f.resolved }

// Load parses and checks one file, and reports all its errors at once. read serves its imports, and may be nil.
func Load(path string, src []byte, read resolve.Reader) (*File, error) {
	return LoadWithin(0, path, src, read)
}

// LoadWithin is Load with a limit, unless that is 0, on the Loading of each claim. One that passes it is
// left unchecked, and must not be used except to say so.
func LoadWithin(limit time.Duration, path string, src []byte, read resolve.Reader) (*File, error) {
	file := &File{}
	err := fault.Catch(func() error {
		var errs syntax.ErrorList
		file.resolved, errs = universe.Load(path, src, read)
		exhausted := false
		// Once so much has gone wrong, more checks would only take time.
		check := func(run func() (syntax.ErrorList, bool)) {
			if !exhausted && len(errs) <= syntax.MaxErrors {
				var found syntax.ErrorList
				found, exhausted = run()
				errs = append(errs, found...)
			}
		}
		for _, s := range file.resolved.Families {
			check(func() (syntax.ErrorList, bool) {
				l := newLowering(s.Family.Pos())
				l.run(func() { l.eval(universe.Closed(s.Decl), l.top) })
				return l.errs, l.exhausted()
			})
		}
		for _, resolved := range file.resolved.Claims {
			check(func() (syntax.ErrorList, bool) {
				c := newClaim(resolved)
				file.claims = append(file.claims, c)
				return c.timed(limit, c.check)
			})
		}
		lemmas := map[*resolve.Claim]*Claim{}
		for i := 0; i < len(file.claims) && len(errs) == 0; i++ {
			check(func() (syntax.ErrorList, bool) {
				c := file.claims[i]
				return c.timed(limit, func() (syntax.ErrorList, bool) { return c.checkSteps(lemmas) })
			})
		}
		return errs.Err()
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Claim is a loaded claim. It has only unexported fields, so that a public type can be declared from it.
type Claim struct {
	resolved  *resolve.Claim
	typed     *term.Claim
	witnesses []map[string]string
	lemmas    map[*resolve.Claim]*Claim
	done      <-chan struct{}
	loading   time.Duration
}

// Loading is the time that it took to check the claim's text.
func (c *Claim) Loading() time.Duration { return c.loading }

// timed runs one of those checks, in the time that the limit leaves.
func (c *Claim) timed(limit time.Duration, check func() (syntax.ErrorList, bool)) (errs syntax.ErrorList, exhausted bool) {
	start, ctx := time.Now(), context.Background()
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit-c.loading)
		defer cancel()
	}
	if c.done = ctx.Done(); ctx.Err() == nil {
		errs, exhausted = check()
	}
	late := ctx.Err() != nil
	if c.done, c.loading = nil, c.loading+time.Since(start); late {
		return nil, false
	}
	return errs, exhausted
}

func newClaim(resolved *resolve.Claim) *Claim {
	return &Claim{resolved: resolved, typed: universe.Claim(resolved)}
}

// Until is the claim, such that writing it out fails as at a limit once done is closed.
func (c *Claim) Until(done <-chan struct{}) *Claim {
	stoppable := *c
	stoppable.done = done
	return &stoppable
}

// Resolved is the claim's syntax tree, with its symbols.
func (c *Claim) Resolved() *resolve.Claim { return c.resolved }

// Typed is the claim with its sorts, for all sizes at once.
func (c *Claim) Typed() *term.Claim { return c.typed }

// Info describes the claim.
func (c *Claim) Info() resolve.Info {
	info := c.resolved.Info()
	info.Warnings = append(info.Warnings, c.typed.Warnings...)
	return info
}

// WithConst is the claim with another value of its const, which may use only builtins.
func (c *Claim) WithConst(text string) (*Claim, error) { return c.changed(c.resolved.WithConst(text)) }

// WithoutWitnesses is the claim with no witness lines, which may not fit another value of its const.
func (c *Claim) WithoutWitnesses() *Claim {
	changed, _ := c.changed(c.resolved, nil)
	changed.witnesses = nil
	return changed
}

// Without is the claim without Info().Hypotheses[i].
func (c *Claim) Without(i int) (*Claim, error) { return c.changed(c.resolved.Without(i)) }

func (c *Claim) changed(resolved *resolve.Claim, err error) (*Claim, error) {
	if err != nil {
		return nil, err
	}
	changed := newClaim(resolved)
	changed.witnesses, changed.lemmas, changed.done = c.witnesses, c.lemmas, c.done
	return changed, nil
}

// CheckUnique reports ids that two claims share.
func CheckUnique(claims []*Claim) error {
	return resolve.Duplicates(slicex.Map(claims, (*Claim).Resolved)).Err()
}

// Expression lowers a lone constant expression: a number, a condition, a vector or a matrix.
// dims is empty, [length] or [rows, columns].
func Expression(src string) (g *expr.Graph, nodes []expr.Node, dims []int, err error) {
	e, err := universe.ParseClosed("expression", src)
	if err != nil {
		return nil, nil, nil, err
	}
	l := newLowering(e.Pos())
	err = l.finish(func() {
		a := l.entriesOf(l.eval(universe.Array(e, true, "only a number, a condition, a vector or a matrix has a value to print"), l.top))
		nodes, dims = a.entries, a.dims
		l.checkReached(nodes...)
	})
	return l.g, nodes, dims, err
}

// Func lowers a def of the file, or of its imports, with the arguments Var(0), Var(1)...
// The node is a number or a condition.
func (f *File) Func(name string) (g *expr.Graph, n expr.Node, arity int, err error) {
	s := f.resolved.Lookup(name)
	if s == nil || s.Let == nil {
		return nil, expr.None, 0, fmt.Errorf("no def is named %s", name)
	}
	l := newLowering(s.Declared())
	err = l.finish(func() {
		def, in := universe.OfNumbers(s), l.top
		for i, param := range def.Params {
			in = in.with(param, scalar(l.g.Var(i)))
		}
		n = l.entriesOf(l.eval(def.Body, in)).entries[0]
	})
	return l.g, n, len(s.Let.Params), err
}
