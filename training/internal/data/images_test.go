package data

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lemmacheck/lemmacheck/montecarlo"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

func experiment(t *testing.T, overrides ...string) *spec.Experiment {
	t.Helper()
	const file = "data.name = 'mnist'\nmodel.name = 'logistic'\noptimizer = { batch = 1, eta = 1, alpha = 1 }\nrun.steps = 1"
	e, err := spec.Parse("x", "x.toml", []byte(file), overrides)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func load(t *testing.T, dir string, overrides ...string) *Set {
	t.Helper()
	s, err := Load(t.Context(), experiment(t, overrides...), dir)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func refuses(t *testing.T, want, dir string, overrides ...string) {
	t.Helper()
	if _, err := Load(t.Context(), experiment(t, overrides...), dir); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func writeFiles(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// idx makes an array whose bytes count 0, 1, ... 9, 0, ...
func idx(shape ...uint32) []byte {
	file, size := binary.BigEndian.AppendUint32(nil, 0x800+uint32(len(shape))), 1
	for _, length := range shape {
		file, size = binary.BigEndian.AppendUint32(file, length), size*int(length)
	}
	for i := range size {
		file = append(file, byte(i%10))
	}
	return file
}

var idxFiles = []string{"train-images-idx3-ubyte", "train-labels-idx1-ubyte", "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"}

func idxSet() map[string][]byte {
	return map[string][]byte{idxFiles[0]: idx(40, 2, 3), idxFiles[1]: idx(40), idxFiles[2]: idx(10, 2, 3), idxFiles[3]: idx(10)}
}

func zipped(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(content)
	_ = w.Close()
	return packed.Bytes()
}

func TestIDXReadsAlikeHoweverItIsPacked(t *testing.T) {
	plain := load(t, writeFiles(t, idxSet()))
	if plain.Height != 2 || plain.Width != 3 || plain.TrainSize != 40 || len(plain.Labels) != 50 || plain.Labels[43] != 3 {
		t.Fatalf("got %+v", plain)
	}
	got := make([]float32, 6)
	plain.Fill(got, 41)
	if want := float32((7.0/255 - 0.1307) / 0.3081); got[1] != want {
		t.Errorf("a pixel of 7 became %v, want %v", got[1], want)
	}
	for name, repack := range map[string]func(string, []byte) (string, []byte){
		"gzipped":              func(name string, b []byte) (string, []byte) { return name + ".gz", zipped(b) },
		"unzipped, named .gz":  func(name string, b []byte) (string, []byte) { return name + ".gz", b },
		"in the set's folder":  func(name string, b []byte) (string, []byte) { return "mnist/" + name, b },
		"as torchvision saves": func(name string, b []byte) (string, []byte) { return "MNIST/raw/" + name, b },
		"named with a dot":     func(name string, b []byte) (string, []byte) { return strings.Replace(name, "-idx", ".idx", 1), b },
	} {
		files := map[string][]byte{}
		for file, content := range idxSet() {
			file, content = repack(file, content)
			files[file] = content
		}
		if load(t, writeFiles(t, files)).Digest() != plain.Digest() {
			t.Errorf("%s: the digest differs", name)
		}
	}
	changed := idxSet()
	changed[idxFiles[2]][20]++
	if load(t, writeFiles(t, changed)).Digest() == plain.Digest() {
		t.Error("the digest missed a changed pixel")
	}
}

func TestBadIDXIsRefused(t *testing.T) {
	images, packed := idx(40, 2, 3), zipped(idx(40, 2, 3))
	badSum := slices.Clone(packed)
	badSum[len(badSum)-6]++
	for _, c := range []struct {
		file    int
		content []byte
		want    string
	}{
		{0, images[:100], "train-images-idx3-ubyte: the file is truncated"},
		{0, nil, "truncated"},
		{0, packed[:len(packed)-3], "truncated"},
		{0, badSum, "checksum"},
		{0, append(slices.Clone(images), 0), "longer than the 40 examples"},
		{0, []byte("<html>404 Not Found</html>"), "not an IDX file"},
		{0, append(images[:4:4], bytes.Repeat([]byte{0xff}, 12)...), "its header gives the sizes"},
		{1, idx(39), "39 labels for the 40 images"},
		{2, idx(10, 3, 2), "its images are 3x2"},
		{3, append(idx(10)[:17], 10), "example 10 has the label 10"},
	} {
		files := idxSet()
		files[idxFiles[c.file]] = c.content
		refuses(t, c.want, writeFiles(t, files))
	}

	files := idxSet()
	dir := writeFiles(t, files)
	refuses(t, "data.n = 41, but mnist has 40", dir, "data.n=41")
	refuses(t, "larger than n = 40", dir, "optimizer.batch=41")
	refuses(t, "cannot be shared equally", dir, "data.n=15", "data.balanced=true")
	refuses(t, "lemmacheck data get cifar10", dir, "data.name=cifar10")
	delete(files, idxFiles[3])
	refuses(t, "found no t10k-labels-idx1-ubyte in", writeFiles(t, files))
}

func TestCIFAR(t *testing.T) {
	record := func(labels ...byte) []byte {
		planes := slices.Concat(bytes.Repeat([]byte{10}, 1024), bytes.Repeat([]byte{20}, 1024), bytes.Repeat([]byte{30}, 1024))
		planes[1024+2*32+5] = 255 // green, in row 2 and column 5
		return append(labels, planes...)
	}
	ten := map[string][]byte{}
	for i, name := range []string{"data_batch_1", "data_batch_2", "data_batch_3", "data_batch_4", "data_batch_5", "test_batch"} {
		ten["cifar-10-batches-bin/"+name+".bin"] = record(byte(i))
	}
	s := load(t, writeFiles(t, ten), "data.name=cifar10")
	if s.TrainSize != 5 || !slices.Equal(s.Labels, []int32{0, 1, 2, 3, 4, 5}) {
		t.Errorf("CIFAR-10 has %d training examples, and the labels %v", s.TrainSize, s.Labels)
	}
	x := make([]float32, s.Features())
	s.Fill(x, 5)
	want := []float32{(10.0/255 - 0.4914) / 0.2470, (1 - 0.4822) / 0.2435, (30.0/255 - 0.4465) / 0.2616}
	if got := x[(2*32+5)*3:][:3]; !slices.Equal(got, want) {
		t.Errorf("the marked pixel is %v, want %v", got, want)
	}

	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := errors.Join(w.AddFS(os.DirFS(writeFiles(t, ten))), w.Close()); err != nil {
		t.Fatal(err)
	}
	const name = "cifar-10-binary.tar"
	packed := zipped(archive.Bytes())
	dir := writeFiles(t, map[string][]byte{"a/" + name + ".gz": packed, "b/" + name: archive.Bytes(), "cut/" + name + ".gz": packed[:len(packed)-5]})
	for _, path := range []string{"a", "b", "a/" + name + ".gz"} {
		if load(t, filepath.Join(dir, path), "data.name=cifar10").Digest() != s.Digest() {
			t.Errorf("the archive in %s has other examples", path)
		}
	}
	refuses(t, "is not a whole copy", filepath.Join(dir, "cut"), "data.name=cifar10")

	hundred := map[string][]byte{"train.bin": append(record(19, 99), record(3, 42)...), "test.bin": record(0, 7)}
	if s := load(t, writeFiles(t, hundred), "data.name=cifar100"); s.Classes != 100 || !slices.Equal(s.Labels, []int32{99, 42, 7}) {
		t.Errorf("CIFAR-100 has %d classes, and the labels %v", s.Classes, s.Labels)
	}
	hundred["test.bin"] = hundred["test.bin"][:3000]
	refuses(t, "test.bin: the file is truncated", writeFiles(t, hundred), "data.name=cifar100")
}

func TestCropsAndFlips(t *testing.T) {
	s := &Set{Height: 2, Width: 3, Channels: 1, pixels: []byte{1, 2, 3, 4, 5, 6}}
	s.standardise([]moments{{0, 1.0 / 255}})
	got := make([]float32, 6)
	for _, c := range []struct {
		down, right int
		mirror      bool
		want        []float32
	}{
		{0, 0, false, []float32{1, 2, 3, 4, 5, 6}},
		{0, 0, true, []float32{3, 2, 1, 6, 5, 4}},
		{1, 1, false, []float32{5, 6, 0, 0, 0, 0}},
		{-1, 1, true, []float32{0, 0, 0, 0, 3, 2}},
	} {
		if s.fillShifted(got, 0, c.down, c.right, c.mirror); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}

	// Two marked pixels show each of the 9 x 9 crops, mirrored or not.
	s.Height, s.Width, s.pixels = 12, 12, make([]byte, 144)
	s.pixels[5*12+5], s.pixels[5*12+6] = 1, 2
	got, seen, rng := make([]float32, 144), map[[2]int]bool{}, montecarlo.Stream(1, "")
	for range 3000 {
		s.FillAugmented(got, 0, rng)
		seen[[2]int{slices.Index(got, 1), slices.Index(got, 2)}] = true
	}
	if len(seen) != 162 {
		t.Errorf("saw %d different images, want 162", len(seen))
	}
}

func TestRealSetsComeOutStandardised(t *testing.T) {
	for name, dir := range map[string]string{spec.MNIST: os.Getenv("LEMMACHECK_TEST_MNIST"), spec.FashionMNIST: debianFashion} {
		t.Run(name, func(t *testing.T) {
			if _, err := os.Stat(dir); err != nil {
				t.Skip("needs MNIST's folder in LEMMACHECK_TEST_MNIST, or for Fashion-MNIST Debian's dataset-fashion-mnist")
			}
			s := load(t, dir, "data.name="+name)
			if s.TrainSize != 60000 || len(s.Labels) != 70000 || s.Features() != 784 {
				t.Fatalf("%d of %d examples are for training, with %d features", s.TrainSize, len(s.Labels), s.Features())
			}
			var sum, squares float64
			x := make([]float32, 784)
			for i := range int32(60000) {
				s.Fill(x, i)
				for _, v := range x {
					sum, squares = sum+float64(v), squares+float64(v*v)
				}
			}
			if mean, square := sum/(60000*784), squares/(60000*784); math.Abs(mean) > 1e-3 || math.Abs(square-1) > 1e-3 {
				t.Errorf("the mean is %v, and the mean square %v", mean, square)
			}
			other := map[string]string{spec.MNIST: spec.FashionMNIST, spec.FashionMNIST: spec.MNIST}[name]
			refuses(t, "holds "+name+",", dir, "data.name="+other)
		})
	}
}
