package f32

const (
	tileRows     = 6
	maxTileWidth = 64
	// panelDepth is how many rows of b one pass over c covers. It is the same
	// on every processor because it fixes the order of the sums.
	panelDepth = 256
	// packFrom is the number of rows of a from which it pays to copy a panel of b.
	packFrom = 3 * tileRows
)

// A tile computes tileRows rows and width columns of a product, and sets c to
// them or adds them to it.
type tile struct {
	width int
	run   func(c []float32, cRows []int32, a []float32, aRows, aCols []int32, b []float32, stride int, add bool)
}

// A Workspace multiplies matrices for one goroutine. The zero value is ready.
type Workspace struct {
	panel []float32
	// A tile at an edge of c goes through these.
	edge      []float32
	edgeARows [tileRows]int32
}

var edgeRows = Strided(tileRows, maxTileWidth)

// Multiply sets c to a b.
func (w *Workspace) Multiply(c Scattered, a Gathered, b Dense) { w.multiply(c, a, b, false) }

// MultiplyAdd adds a b to c.
func (w *Workspace) MultiplyAdd(c Scattered, a Gathered, b Dense) { w.multiply(c, a, b, true) }

func (w *Workspace) multiply(c Scattered, a Gathered, b Dense, add bool) {
	require(b.fits(0) && len(a.Cols) == b.Rows && len(c.Rows) == len(a.Rows) &&
		furthest(a.Rows)+furthest(a.Cols) < len(a.Data) && furthest(c.Rows)+b.Cols <= len(c.Data))
	if w.panel == nil {
		w.panel, w.edge = Floats(panelDepth*maxTileWidth), Floats(tileRows*maxTileWidth)
	}
	for k := 0; k < b.Rows; k += panelDepth {
		depth := min(panelDepth, b.Rows-k)
		left := Gathered{a.Data, a.Rows, a.Cols[k : k+depth]}
		for j := 0; j < b.Cols; {
			t := tileFor(b.Cols - j)
			panel := Dense{b.Data[k*b.Stride+j:], depth, min(t.width, b.Cols-j), b.Stride}
			if panel.Cols < t.width || panel.Stride > t.width && len(a.Rows) >= packFrom {
				panel = w.pack(panel, t.width)
			}
			w.sweep(t, Scattered{c.Data[j:], c.Rows}, left, panel, add || k > 0)
			j += panel.Cols
		}
	}
}

// tileFor is the widest tile that cols fill, or else the narrowest.
func tileFor(cols int) tile {
	for _, t := range active.tiles {
		if t.width <= cols {
			return t
		}
	}
	return active.tiles[len(active.tiles)-1]
}

// pack copies a panel into rows of the given width, padded with zeros.
func (w *Workspace) pack(panel Dense, width int) Dense {
	if panel.Cols < width {
		clear(w.panel[:panel.Rows*width])
	}
	for k := range panel.Rows {
		copy(w.panel[k*width:], panel.Data[k*panel.Stride:][:panel.Cols])
	}
	return Dense{w.panel, panel.Rows, panel.Cols, width}
}

// sweep multiplies every row of a by one panel.
func (w *Workspace) sweep(t tile, c Scattered, a Gathered, panel Dense, add bool) {
	for i := 0; i < len(a.Rows); i += tileRows {
		if i+tileRows <= len(a.Rows) && panel.Cols == t.width {
			t.run(c.Data, c.Rows[i:], a.Data, a.Rows[i:], a.Cols, panel.Data, panel.Stride, add)
			continue
		}
		rows := copy(w.edgeARows[:], a.Rows[i:])
		for r := rows; r < tileRows; r++ {
			w.edgeARows[r] = a.Rows[i]
		}
		t.run(w.edge, edgeRows, a.Data, w.edgeARows[:], a.Cols, panel.Data, panel.Stride, false)
		for r := range rows {
			to, from := c.Data[c.Rows[i+r]:][:panel.Cols], w.edge[edgeRows[r]:]
			if add {
				Add(to, from)
			} else {
				copy(to, from)
			}
		}
	}
}

// tile16Go keeps two rows and four columns in registers at a time.
func tile16Go(c []float32, cRows []int32, a []float32, aRows, aCols []int32, b []float32, stride int, add bool) {
	var gathered [panelDepth][2]float32
	left := gathered[:len(aCols)]
	store := func(row int32, j int, sums [4]float32) {
		to := (*[4]float32)(c[int(row)+j:])
		if add {
			addScaledGo(sums[:], to[:], 1)
		}
		*to = sums
	}
	for r := 0; r < tileRows; r += 2 {
		upper, lower := a[aRows[r]:], a[aRows[r+1]:]
		for k, col := range aCols {
			left[k] = [2]float32{upper[col], lower[col]}
		}
		for j := 0; j < 16; j += 4 {
			u0, u1, u2, u3, l0, l1, l2, l3 := twoByFour(left, b[j:], stride)
			store(cRows[r], j, [4]float32{u0, u1, u2, u3})
			store(cRows[r+1], j, [4]float32{l0, l1, l2, l3})
		}
	}
}

func twoByFour(left [][2]float32, b []float32, stride int) (u0, u1, u2, u3, l0, l1, l2, l3 float32) {
	at := 0
	for k := range left {
		u, l, right := left[k][0], left[k][1], b[at:at+4:at+4]
		u0, l0 = u0+u*right[0], l0+l*right[0]
		u1, l1 = u1+u*right[1], l1+l*right[1]
		u2, l2 = u2+u*right[2], l2+l*right[2]
		u3, l3 = u3+u*right[3], l3+l*right[3]
		at += stride
	}
	return u0, u1, u2, u3, l0, l1, l2, l3
}
