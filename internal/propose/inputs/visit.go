package inputs

import (
	"context"

	"github.com/lemmacheck/lemmacheck/internal/graph/expr"
	"github.com/lemmacheck/lemmacheck/montecarlo"
)

// Options say which inputs to visit. The same ones give the same inputs.
type Options struct {
	Count  int
	Seed   uint64
	Format Format
}

// Skipped counts the points that were proposed and not visited.
type Skipped struct {
	// Outside lay outside the domains or hypotheses, and Repeated had been visited before.
	Outside, Repeated int
}

const (
	// mostShapes leaves each of them over a dozen of a thousand inputs.
	mostShapes = 64
	// proposalsPerInput limits the wait for a new input that meets the hypotheses.
	proposalsPerInput = 20
)

// Visit calls visit on Count different inputs, or on fewer if no more turn up, and stops at its first error.
// Every witness comes first. Then the shapes come simplest first, so that a failure shows in few dimensions.
func (f *Formula) Visit(ctx context.Context, o Options, visit func(Input) error) (Skipped, error) {
	w := walk{Formula: f, Options: o, visit: visit, visited: map[string]bool{}}
	var err error
	if limit := expr.Guard(func() { err = w.run(ctx) }); limit != nil {
		err = limit
	}
	return w.skipped, err
}

type walk struct {
	*Formula
	Options
	visit func(Input) error
	// visited holds the witnesses, whose spaces are their own.
	visited map[string]bool
	skipped Skipped
}

func (w *walk) run(ctx context.Context) error {
	for i, texts := range w.Claim.Witnesses() {
		in, err := w.witness(ctx, texts, w.Format, montecarlo.Stream(w.Seed, "witnesses", uint64(i)))
		if err == nil && !w.visited[in.String()] {
			w.visited[in.String()], w.Count = true, w.Count-1
			err = w.visit(in)
		}
		if err != nil {
			return err
		}
	}
	if w.Count <= 0 {
		return nil
	}
	shapes, _ := w.Claim.Shapes(min(mostShapes, w.Count), montecarlo.Stream(w.Seed, "shapes"))
	for i, shape := range shapes {
		p, err := w.Claim.Lower(shape)
		if err != nil {
			return w.placed(err)
		}
		// What a small shape cannot fill goes to those after it.
		left := len(shapes) - i
		if err := w.take(ctx, newSource(newSpace(p, w.Format), montecarlo.Stream(w.Seed, "inputs", uint64(i))), (w.Count+left-1)/left); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) take(ctx context.Context, src *source, share int) error {
	admitted := map[uint64]bool{}
	for proposals := proposalsPerInput * share; proposals > 0 && share > 0 && ctx.Err() == nil; proposals-- {
		x, drawn := src.next()
		hash := fingerprint(x)
		var in Input
		fresh := !src.seen[hash]
		if src.seen[hash] = true; fresh {
			in, admitted[hash] = src.admit(ctx, x)
		}
		switch {
		case !admitted[hash]:
			w.skipped.Outside++
			continue
		case !fresh || len(w.visited) > 0 && w.visited[in.String()]:
			w.skipped.Repeated++
		default:
			share, w.Count = share-1, w.Count-1
			if err := w.visit(in); err != nil {
				return err
			}
		}
		if drawn {
			src.base = x
		}
	}
	return ctx.Err()
}
