package nn

import (
	"math"

	"github.com/lemmacheck/lemmacheck/training/internal/f32"
)

// Pooling leaves a gradient at one response in four, and the ReLU at about half
// of those. The backward pass of a pooled conv sums over lists of what is left.

// sparse reports whether a line of a patch is long enough to repay the lists.
func (c *conv) sparse() bool { return c.pooled && c.size*c.in.channels >= 64 }

// A termList is the offsets and weights of a f32.Combine.
type termList struct {
	offsets []int32
	weights []float32
}

func newTermList(capacity int) termList {
	return termList{make([]int32, capacity), make([]float32, capacity)}
}

// put stores a term after the first n, and returns the new count, which leaves
// it out if its weight is 0. A branch on that would be mispredicted half the time.
func (l *termList) put(n int, offset int32, weight float32) int {
	l.offsets[n], l.weights[n] = offset, weight
	magnitude := uint64(math.Float32bits(weight) << 1)
	return n + int(-magnitude>>63)
}

// patchIn views the patch that starts a padded image.
func (c *conv) patchIn(image []float32) f32.Dense {
	return f32.Dense{Data: image, Rows: c.size, Cols: c.size * c.in.channels, Stride: c.padded().offset(1, 0)}
}

// filterIn views a filter of byFilter in the shape of a patch.
func (c *conv) filterIn(filter int) f32.Dense {
	return f32.Matrix(c.byFilter[filter*len(c.taps):], c.size, c.size*c.in.channels)
}

// windowPatches lists, for each pooling window of a group, where the patches of its corners start.
func (c *conv) windowPatches() [][4]int32 {
	width := c.response().width
	var windows [][4]int32
	for top := 0; top < len(c.patches); top += 2 * width {
		for i := top; i < top+width; i += 2 {
			windows = append(windows, [4]int32{c.patches[i], c.patches[i+1], c.patches[i+width], c.patches[i+width+1]})
		}
	}
	return windows
}

// sparseWeightGradient makes each filter's gradient a weighted sum of patches.
func (c *conv) sparseWeightGradient(x, delta []float32, first, end int, grad []float32) {
	clear(c.byFilter)
	output, terms := c.output(), &c.terms[0]
	for from := first; from < end; from += c.group {
		to := min(from+c.group, end)
		patch := c.patchIn(c.withPadding(rowsOf(x, from, to, c.in)))
		values, winners := rowsOf(delta, from, to, output), rowsOf(c.winners, from, to, output)
		windows := c.windows[:(to-from)*output.pixels()]
		for filter := range c.filters {
			n := 0
			for w := range windows {
				i := w*c.filters + filter
				n = terms.put(n, windows[w][winners[i]&3], values[i])
			}
			f32.Combine(c.filterIn(filter), patch, terms.offsets[:n], terms.weights)
		}
	}
	f32.Transpose(f32.Matrix(grad, len(c.taps), c.filters), f32.Matrix(c.byFilter, c.filters, len(c.taps)))
}

// spreadSparse adds to each patch a weighted sum of the filters that won there.
func (c *conv) spreadSparse(sums, delta []float32, from, to int) {
	output, filters := c.output(), c.filterIn(0)
	values, winners := rowsOf(delta, from, to, output), rowsOf(c.winners, from, to, output)
	for w, patches := range c.windows[:(to-from)*output.pixels()] {
		var counts [4]int
		for filter, value := range row(values, w, c.filters) {
			corner := winners[w*c.filters+filter] & 3
			counts[corner] = c.terms[corner].put(counts[corner], int32(filter*len(c.taps)), value)
		}
		for corner, n := range counts {
			terms := &c.terms[corner]
			f32.Combine(c.patchIn(sums[patches[corner]:]), filters, terms.offsets[:n], terms.weights)
		}
	}
}
