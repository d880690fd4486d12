package data

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/lemmacheck/lemmacheck/internal/input/fetch"
	"github.com/lemmacheck/lemmacheck/training/internal/spec"
)

// Load reads an experiment's data set, gives n its default, and checks that the two fit.
// A set of images is looked for in dir or, if that is empty, in the usual places.
func Load(ctx context.Context, e *spec.Experiment, dir string) (*Set, error) {
	return currentRules.load(ctx, e, dir)
}

// LoadForFormat1 is Load with the features and classes that a run folder of format 1 was begun with.
func LoadForFormat1(ctx context.Context, e *spec.Experiment, dir string) (*Set, error) {
	return format1Rules.load(ctx, e, dir)
}

func (r rules) load(ctx context.Context, e *spec.Experiment, dir string) (s *Set, err error) {
	switch e.Data.Name {
	case spec.FashionPair:
		s = fashionPair()
	case spec.CSV:
		s, err = loadCSV(ctx, e, r)
	default:
		s, err = loadImages(e, dir)
	}
	if err != nil {
		return nil, err
	}
	if err := e.Fit(s.DefaultN()); err != nil {
		return nil, err
	}
	return s, s.Check(e)
}

// A layout says how to read a set of images. Package fetch names its files.
type layout struct {
	// torchvision is the folder where that library keeps the files, if it keeps the same ones.
	torchvision string
	// labelBytes and classes are for CIFAR's format, and are 0 for IDX.
	labelBytes, classes int
	channels            []moments
}

var layouts = map[string]layout{
	spec.MNIST:        {torchvision: "MNIST/raw", channels: []moments{{0.1307, 0.3081}}},
	spec.FashionMNIST: {torchvision: "FashionMNIST/raw", channels: []moments{{0.2860, 0.3530}}},
	spec.CIFAR10: {
		labelBytes: 1, classes: 10,
		channels: []moments{{0.4914, 0.2470}, {0.4822, 0.2435}, {0.4465, 0.2616}},
	},
	spec.CIFAR100: {
		labelBytes: 2, classes: 100,
		channels: []moments{{0.5071, 0.2673}, {0.4865, 0.2564}, {0.4409, 0.2762}},
	},
}

// debianFashion is where Debian's dataset-fashion-mnist installs the files.
const debianFashion = "/usr/share/datasets/fashion-mnist"

func loadImages(e *spec.Experiment, dir string) (*Set, error) {
	name := e.Data.Name
	l := layouts[name]
	published, err := fetch.Lookup(name)
	if err != nil {
		return nil, err
	}
	roots := []string{filepath.Join(dir, name), dir}
	if dir == "" {
		roots = nil
		if cache, err := fetch.Dir(name); err == nil {
			roots = append(roots, cache)
		}
		if name == spec.FashionMNIST {
			roots = append(roots, debianFashion)
		}
	}
	paths, absent := find(published.Files, roots, cmp.Or(published.Folder, l.torchvision))
	var s *Set
	switch archive := findArchive(published.Archive.Name, roots); {
	case absent == "" && l.labelBytes == 0:
		s, err = loadIDX(paths)
	case absent == "":
		s, err = l.loadCIFAR(paths)
	case archive != "":
		paths = []string{archive}
		s, err = l.loadCIFARArchive(published, archive)
	default:
		byHand := "its files"
		if published.Archive.Name != "" {
			byHand += ", or " + published.Archive.Name + " (not the version for Python)"
		}
		err = e.Errorf("data.name", "the data set %s is missing: found no %s\n"+
			"To download it, run: lemmacheck data get %s\nIf you have %s, give their folder with --data DIR", name, absent, name, byHand)
	}
	if err != nil {
		return nil, err
	}
	if actual, known := byFirstLabels[firstLabels(s)]; known && actual != name {
		return nil, e.Errorf("data.name", "data.name is %s, but %s holds %s, whose files have the same names", name, filepath.Dir(paths[0]), actual)
	}
	s.Design = Published
	s.standardise(l.channels)
	return s, nil
}

// byFirstLabels tells apart the two sets that share their file names.
var byFirstLabels = map[string]string{"50419213143536172869": spec.MNIST, "90030272550955791064": spec.FashionMNIST}

func firstLabels(s *Set) string {
	var digits []byte
	for _, label := range s.Labels[:min(20, len(s.Labels))] {
		digits = append(digits, byte('0'+label))
	}
	return string(digits)
}

// find returns the files from the first folder that has any of them, or else says what is missing.
func find(files []fetch.File, roots []string, subfolder string) (paths []string, missing string) {
	for _, root := range roots {
		for _, folder := range []string{filepath.Join(root, subfolder), root} {
			missing = ""
			for _, file := range files {
				if path := findFile(folder, file.Name); path != "" {
					paths = append(paths, path)
				} else if missing == "" {
					missing = file.Name + " in " + folder
				}
			}
			if paths != nil {
				return paths, missing
			}
		}
	}
	return nil, files[0].Name + " in " + strings.Join(roots, " or ")
}

// findArchive returns the archive of that name, zipped or not, that is in one of the roots or is one of them.
func findArchive(name string, roots []string) string {
	if name == "" {
		return ""
	}
	for _, root := range roots {
		if path := cmp.Or(findFile(root, name), findFile(root, strings.TrimSuffix(name, ".gz")), findFile("", root)); path != "" {
			return path
		}
	}
	return ""
}

func findFile(folder, name string) string {
	spellings := []string{name}
	if strings.Contains(name, "-idx") {
		// Some copies of MNIST are named with a dot, as in train-images.idx3-ubyte.
		spellings = append(spellings, name+".gz", strings.Replace(name, "-idx", ".idx", 1))
	}
	for _, spelling := range spellings {
		path := filepath.Join(folder, spelling)
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}
