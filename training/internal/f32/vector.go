package f32

// The functions here run over the length of their first operand. The others
// may be longer. A conversion to float32 around a product stops the compiler
// from fusing it with a sum, which would round differently on some processors.

// Dot is the inner product of a and b. Its products are exact and its sum is in float64.
func Dot(a, b []float32) float64 {
	require(len(b) >= len(a))
	n := len(a) &^ (block - 1)
	if n == 0 {
		return dotGo(a, b)
	}
	return active.dot(a[:n], b) + dotGo(a[n:], b[n:])
}

func dotGo(a, b []float32) (sum float64) {
	for i, v := range b[:len(a)] {
		sum += float64(a[i]) * float64(v)
	}
	return sum
}

// Add adds src to dst.
func Add(dst, src []float32) { AddScaled(dst, src, 1) }

// AddScaled adds factor times src to dst.
func AddScaled(dst, src []float32, factor float32) {
	require(len(src) >= len(dst))
	n := len(dst) &^ (lanes - 1)
	active.addScaled(dst[:n], src, factor)
	addScaledGo(dst[n:], src[n:], factor)
}

func addScaledGo(dst, src []float32, factor float32) {
	for i, v := range src[:len(dst)] {
		dst[i] += float32(factor * v)
	}
}

// Scale multiplies dst by factor.
func Scale(dst []float32, factor float32) {
	n := len(dst) &^ (lanes - 1)
	active.scale(dst[:n], factor)
	scaleGo(dst[n:], factor)
}

func scaleGo(dst []float32, factor float32) {
	for i := range dst {
		dst[i] *= factor
	}
}

// Rectify replaces the negative values of dst by 0. A NaN stays.
func Rectify(dst []float32) {
	n := len(dst) &^ (lanes - 1)
	active.rectify(dst[:n])
	rectifyGo(dst[n:])
}

func rectifyGo(dst []float32) {
	for i, v := range dst {
		if v < 0 {
			dst[i] = 0
		}
	}
}

// Gate sets dst to src where open is not 0, and to 0 elsewhere.
func Gate(dst, src, open []float32) {
	require(len(src) >= len(dst) && len(open) >= len(dst))
	n := len(dst) &^ (lanes - 1)
	active.gate(dst[:n], src, open)
	gateGo(dst[n:], src[n:], open[n:])
}

func gateGo(dst, src, open []float32) {
	for i, v := range src[:len(dst)] {
		if open[i] == 0 {
			v = 0
		}
		dst[i] = v
	}
}
