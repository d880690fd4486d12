package page

import (
	"slices"

	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
)

func gridsOf(trains []trainView) (grids []boundGrid) {
	const columns = 4
	for _, train := range trains {
		for some := range slices.Chunk(train.Experiments, columns) {
			grids = append(grids, gridOf(some))
		}
	}
	return grids
}

// boundGrid has a row for each bound, and a column for each of a few experiments.
type boundGrid struct {
	Experiments []experimentView
	Rows        []boundRow
}

type boundRow struct {
	ID    string
	Cells []*wire.Bound // nil where an experiment lacks the bound
}

func gridOf(experiments []experimentView) boundGrid {
	grid, rows := boundGrid{Experiments: experiments}, map[string]int{}
	for column, e := range experiments {
		for _, b := range e.Bounds {
			if _, listed := rows[b.ID]; !listed {
				rows[b.ID] = len(grid.Rows)
				grid.Rows = append(grid.Rows, boundRow{b.ID, make([]*wire.Bound, len(experiments))})
			}
			grid.Rows[rows[b.ID]].Cells[column] = &b
		}
	}
	grid.Rows = slices.DeleteFunc(grid.Rows, func(row boundRow) bool {
		return !slices.ContainsFunc(row.Cells, func(b *wire.Bound) bool { return b != nil && report.Comparison(*b) != "" })
	})
	return grid
}
