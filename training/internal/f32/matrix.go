package f32

// Dense is a matrix whose element (i, j) is Data[i*Stride+j].
type Dense struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Matrix views the start of data as rows that lie end to end.
func Matrix(data []float32, rows, cols int) Dense { return Dense{data, rows, cols, cols} }

// Gathered is a matrix whose element (i, j) is Data[Rows[i]+Cols[j]]. Such
// tables describe a transpose, or the patches of an image, without a copy.
type Gathered struct {
	Data       []float32
	Rows, Cols []int32
}

// Scattered is a matrix whose element (i, j) is Data[Rows[i]+j].
type Scattered struct {
	Data []float32
	Rows []int32
}

// Strided returns the n offsets 0, stride, 2*stride, ...
func Strided(n, stride int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = int32(i * stride)
	}
	return offsets
}

const misfit = "f32: the operands do not fit together"

func require(fits bool) {
	if !fits {
		panic(misfit)
	}
}

// fits reports whether m lies within its data when it starts at offset.
func (m *Dense) fits(offset int) bool {
	return m.Rows > 0 && m.Cols > 0 && m.Stride >= 0 && offset+(m.Rows-1)*m.Stride+m.Cols <= len(m.Data)
}

// furthest is the largest of some offsets, none of which may be negative.
func furthest(offsets []int32) int {
	var top uint32
	for _, offset := range offsets {
		top = max(top, uint32(offset))
	}
	require(int32(top) >= 0)
	return int(top)
}

// Transpose sets dst to the transpose of src.
func Transpose(dst, src Dense) {
	require(dst.fits(0) && src.fits(0) && dst.Rows == src.Cols && dst.Cols == src.Rows)
	rows, cols := src.Rows&^(lanes-1), src.Cols&^(lanes-1)
	// In bands, so that the lines of dst are still cached when the next rows reach them.
	const band = 64
	for j := 0; j < cols; j += band {
		for i := 0; i < rows; i += lanes {
			active.transpose(dst.Data[j*dst.Stride+i:], dst.Stride, src.Data[i*src.Stride+j:], src.Stride, min(band, cols-j))
		}
	}
	for i := range src.Rows {
		first := cols
		if i >= rows {
			first = 0
		}
		for j := first; j < src.Cols; j++ {
			dst.Data[j*dst.Stride+i] = src.Data[i*src.Stride+j]
		}
	}
}

func transposeGo(dst []float32, dstStride int, src []float32, srcStride, cols int) {
	for i := range lanes {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*dstStride+i] = v
		}
	}
}

// A combiner is combineGo for a dst of one width.
type combiner struct {
	width int
	run   func(dst, src []float32, offsets []int32, weights []float32)
}

// Combine adds to dst a weighted sum of windows of its own shape: window t is
// src, moved on by offsets[t] values. It is the product with a sparse vector.
func Combine(dst, src Dense, offsets []int32, weights []float32) {
	if len(offsets) == 0 {
		return
	}
	require(dst.fits(0) && src.fits(furthest(offsets)) &&
		dst.Rows == src.Rows && dst.Cols == src.Cols && len(weights) >= len(offsets))
	for i := range dst.Rows {
		to, from := dst.Data[i*dst.Stride:][:dst.Cols], src.Data[i*src.Stride:]
		for _, c := range active.combines {
			for len(to) >= c.width {
				c.run(to, from, offsets, weights)
				to, from = to[c.width:], from[c.width:]
			}
		}
		if len(to) > 0 {
			combineGo(to, from, offsets, weights)
		}
	}
}

func combineGo(dst, src []float32, offsets []int32, weights []float32) {
	for t, offset := range offsets {
		addScaledGo(dst, src[offset:], weights[t])
	}
}
