// Package data loads the data sets, and draws each run's sample from them.
package data

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/rand/v2"
)

// A Design says where a run's training and test examples come from.
type Design int

const (
	// Population draws training examples independently, with replacement, and tests on the whole set.
	Population Design = iota
	// Published draws a subset of the set's training part, and tests on its test part.
	Published
	// Shuffled splits the set at random in each run.
	Shuffled
)

// Set is a data set in memory. Once loaded it is only read, so runs share it.
type Set struct {
	// An example is Height x Width x Channels values, channels varying fastest.
	Height, Width, Channels int
	Classes                 int
	Design                  Design
	Labels                  []int32
	// TrainSize is the number of examples, from the first, that a run may train on.
	TrainSize int
	// MaxNorm bounds the norm of every example.
	MaxNorm float64
	// Description lists the rows, classes and features of a table. Warnings are about what looks odd in it, but can be trained on.
	Description string
	Warnings    []string

	// Images stay bytes, at a quarter of the memory, and levels gives a byte's value in each channel.
	pixels []byte
	levels [][256]float32
	values []float32
}

// Features is the number of values in one example.
func (s *Set) Features() int { return s.Height * s.Width * s.Channels }

// DefaultN is the size of the training sample when the experiment does not give one.
func (s *Set) DefaultN() int {
	if s.Design == Shuffled {
		return s.TrainSize * 4 / 5
	}
	return s.TrainSize
}

// Digest identifies the examples, whatever the files that held them were called and however they were packed.
func (s *Set) Digest() string {
	h := sha256.New()
	shape := []int64{int64(s.Height), int64(s.Width), int64(s.Channels), int64(s.Classes), int64(s.TrainSize), int64(len(s.Labels))}
	// A hash never fails to take bytes, and these types have a fixed size.
	_ = binary.Write(h, binary.LittleEndian, shape)
	_ = binary.Write(h, binary.LittleEndian, s.Labels)
	_ = binary.Write(h, binary.LittleEndian, s.values)
	h.Write(s.pixels)
	return "sha256:" + hex.EncodeToString(h.Sum(nil))
}

// Fill writes the values of an example to the start of dst.
func (s *Set) Fill(dst []float32, index int32) {
	size := s.Features()
	start := int(index) * size
	if s.pixels == nil {
		copy(dst, s.values[start:start+size])
		return
	}
	image := s.pixels[start : start+size]
	dst = dst[:len(image)]
	for c := range s.levels {
		levels := &s.levels[c]
		for i := c; i < len(image); i += s.Channels {
			dst[i] = levels[image[i]]
		}
	}
}

// padding is the width of the black border from which a crop is cut.
const padding = 4

// FillAugmented is Fill for a random crop of an image, mirrored half of the time.
func (s *Set) FillAugmented(dst []float32, index int32, rng *rand.Rand) {
	down, right := rng.IntN(2*padding+1)-padding, rng.IntN(2*padding+1)-padding
	s.fillShifted(dst, index, down, right, rng.IntN(2) == 1)
}

func (s *Set) fillShifted(dst []float32, index int32, down, right int, mirror bool) {
	image := s.pixels[int(index)*s.Features():]
	for y := range s.Height {
		for x := range s.Width {
			fromY, fromX := y+down, x+right
			if mirror {
				fromX = s.Width - 1 - x + right
			}
			inside := 0 <= fromY && fromY < s.Height && 0 <= fromX && fromX < s.Width
			for c := range s.Channels {
				var pixel byte
				if inside {
					pixel = image[(fromY*s.Width+fromX)*s.Channels+c]
				}
				dst[(y*s.Width+x)*s.Channels+c] = s.levels[c][pixel]
			}
		}
	}
}

// moments are the mean and standard deviation of a channel, on pixels scaled to [0, 1].
type moments struct{ mean, deviation float64 }

// standardise fixes the values of the pixels. The moments are constants, not
// statistics of a run's sample, so no data leaks into the model through them.
func (s *Set) standardise(channels []moments) {
	s.levels = make([][256]float32, len(channels))
	norm2 := 0.0
	for c, m := range channels {
		for pixel := range 256 {
			s.levels[c][pixel] = float32((float64(pixel)/255 - m.mean) / m.deviation)
		}
		extreme := float64(max(-s.levels[c][0], s.levels[c][255]))
		norm2 += float64(s.Height*s.Width) * extreme * extreme
	}
	s.MaxNorm = math.Sqrt(norm2)
}

// vectors makes a set of plain feature vectors.
func vectors(values []float32, labels []int32, classes int, design Design) *Set {
	s := &Set{
		Height: 1, Width: 1, Channels: len(values) / len(labels), Classes: classes,
		Design: design, Labels: labels, TrainSize: len(labels), values: values,
	}
	for i := range labels {
		norm2 := 0.0
		for _, v := range values[i*s.Channels:][:s.Channels] {
			norm2 += float64(v) * float64(v)
		}
		s.MaxNorm = max(s.MaxNorm, math.Sqrt(norm2))
	}
	return s
}
