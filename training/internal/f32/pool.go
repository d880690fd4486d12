package f32

// Pool reduces two rows of an image, whose pixels have len(bias) channels, to
// one of half the width: each 2x2 window's maximum, plus the bias, rectified.
// Winners receives the first corner that holds the maximum, numbered 0 and 1
// along the top and 2 and 3 along the bottom.
func Pool(dst []float32, winners []int32, top, bottom, bias []float32) {
	pool := active.pool
	if len(bias)%lanes != 0 {
		pool = poolGo
	}
	pool(dst, winners, top, bottom, bias, countWindows(dst, winners, top, bottom, len(bias)))
}

// Unpool is the transpose of Pool's choice: it puts each value of src in its
// winning corner, and 0 in the other three.
func Unpool(top, bottom, src []float32, winners []int32, channels int) {
	unpool := active.unpool
	if channels%lanes != 0 {
		unpool = unpoolGo
	}
	unpool(top, bottom, src, winners, channels, countWindows(src, winners, top, bottom, channels))
}

func countWindows(pooled []float32, winners []int32, top, bottom []float32, channels int) int {
	require(channels > 0 && len(pooled)%channels == 0 && len(winners) >= len(pooled) &&
		min(len(top), len(bottom)) >= 2*len(pooled))
	return len(pooled) / channels
}

func poolGo(dst []float32, winners []int32, top, bottom, bias []float32, windows int) {
	for x := range windows {
		for c, b := range bias {
			left, right := 2*x*len(bias)+c, (2*x+1)*len(bias)+c
			best, winner := top[left], 0
			for corner, v := range [...]float32{top[right], bottom[left], bottom[right]} {
				if v > best {
					best, winner = v, corner+1
				}
			}
			dst[x*len(bias)+c], winners[x*len(bias)+c] = best+b, int32(winner)
		}
	}
	rectifyGo(dst)
}

func unpoolGo(top, bottom, src []float32, winners []int32, channels, windows int) {
	rows := [2][]float32{top[:2*len(src)], bottom[:2*len(src)]}
	clear(rows[0])
	clear(rows[1])
	for x := range windows {
		for c := range channels {
			winner := int(winners[x*channels+c])
			rows[winner/2][(2*x+winner%2)*channels+c] = src[x*channels+c]
		}
	}
}
