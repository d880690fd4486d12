package bounds

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/lemmacheck/lemmacheck/internal/bounds/block"
	"github.com/lemmacheck/lemmacheck/internal/bounds/formula"
	"github.com/lemmacheck/lemmacheck/internal/input/claimfile"
	"github.com/lemmacheck/lemmacheck/internal/lang/instance"
	"github.com/lemmacheck/lemmacheck/internal/lang/resolve"
	"github.com/lemmacheck/lemmacheck/internal/lang/syntax"
	"github.com/lemmacheck/lemmacheck/theory"
)

// catalog is what bounds.claim holds.
type catalog struct {
	bounds []*block.Bound
	// weightStep and noiseStep advance the recurrence of mean estimation.
	weightStep, noiseStep *formula.Func
}

var builtIn = sync.OnceValue(func() (c catalog) {
	file, err := load(filepath.Join(resolve.BuiltIn, "bounds.claim"))
	if err != nil {
		panic(err)
	}
	var errs [3]error
	c.bounds, errs[0] = block.Read(file)
	c.weightStep, errs[1] = formula.Of(file).Func("mean_weight_step")
	c.noiseStep, errs[2] = formula.Of(file).Func("mean_noise_step")
	if err := errors.Join(errs[:]...); err != nil {
		panic(err)
	}
	return c
})

var readFile = claimfile.WithBuiltIn(theory.Files())

func load(path string) (*instance.File, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return instance.Load(path, text, readFile)
}

// Set is a user's bounds, which are shown after the built-in ones. It never changes, and nil is the empty set.
// training/trace has an alias of it, so it has no exported method.
type Set struct {
	bounds []*block.Bound
	// columns names those that the bounds read at each step, and that a Row has no field for.
	columns []string
}

// mostOwn limits a user's bounds, each of which costs time at every step.
const mostOwn = 100

// Load reads the bound blocks of some claim files. With no path it returns nil.
func Load(paths ...string) (*Set, error) {
	var all []*block.Bound
	for _, path := range paths {
		file, err := load(path)
		if err != nil {
			return nil, err
		}
		own, err := block.Read(file)
		if err != nil {
			return nil, err
		} else if len(own) == 0 {
			return nil, fmt.Errorf("%s:1:1: the file has no bound; one starts with a line such as: bound my.bound", path)
		}
		all = append(all, own...)
	}
	return newSet(all)
}

// Texts gives each bound of a set as a file that stands alone.
func Texts(set *Set) (texts []string) {
	for _, b := range set.all() {
		texts = append(texts, b.Text)
	}
	return texts
}

// Parse is the inverse of Texts. The name is for messages.
func Parse(name string, texts []string) (*Set, error) {
	var all []*block.Bound
	for _, text := range texts {
		file, err := instance.Load(name, []byte(text), nil)
		if err != nil {
			return nil, err
		}
		own, err := block.Read(file)
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	return newSet(all)
}

// Union has the bounds of both sets. Of two with one id, it keeps that of newer.
func Union(older, newer *Set) (*Set, error) {
	kept := slices.DeleteFunc(slices.Clone(older.all()), func(b *block.Bound) bool { return hasID(newer.all(), b.ID) })
	return newSet(append(kept, newer.all()...))
}

// Unlogged lists the columns that a set's bounds read, and that train does not log at each step.
func Unlogged(set *Set, hasFixedPairs bool) []string {
	lacked := slices.Clone(set.ownColumns())
	for _, b := range set.all() {
		for _, q := range []quantity{membershipError, fixedDiscrepancy} {
			// A bound with another form has a way to do without.
			if len(b.Forms) == 1 && b.Forms[0].Reads(q.String()) && (q != fixedDiscrepancy || !hasFixedPairs) && !slices.Contains(lacked, q.String()) {
				lacked = append(lacked, q.String())
			}
		}
	}
	return lacked
}

func hasID(bounds []*block.Bound, id string) bool {
	return slices.ContainsFunc(bounds, func(b *block.Bound) bool { return b.ID == id })
}

func newSet(bounds []*block.Bound) (*Set, error) {
	if len(bounds) == 0 {
		return nil, nil
	} else if len(bounds) > mostOwn {
		return nil, syntax.Errorf(bounds[mostOwn].Pos(), "the limit is %d bounds of your own", mostOwn)
	}
	set := &Set{bounds: bounds}
	for _, b := range bounds {
		if hasID(builtIn().bounds, b.ID) {
			return nil, syntax.Errorf(b.Pos(), "%s is the id of a built-in bound", b.ID).WithHint("rename yours, such as my.%s", b.ID)
		}
		for _, form := range b.Forms {
			stepwise := slices.Clone(form.Terms)
			for _, c := range form.Assumes {
				if c.Scope == block.EachStep {
					stepwise = append(stepwise, c.Formula)
				}
			}
			for _, f := range stepwise {
				for _, name := range f.Inputs {
					if _, known := stepQuantity(name); !known && !slices.Contains(set.columns, name) {
						set.columns = append(set.columns, name)
					}
				}
			}
		}
	}
	return set, block.CheckUnique(bounds)
}

func (s *Set) all() []*block.Bound {
	if s == nil {
		return nil
	}
	return s.bounds
}

func (s *Set) ownColumns() []string {
	if s == nil {
		return nil
	}
	return s.columns
}
