// Package fetch knows the public data sets: their files, their digests, their place in
// the user's cache, and how to download them. It is the only code that uses the network.
package fetch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Set is a data set that can be downloaded.
type Set struct {
	Name string
	// URL is the folder that holds its downloads.
	URL string
	// Files lists the training files, then the test files.
	Files []File
	// Archive, if set, is one gzipped tar file that holds the Files in Folder.
	// Otherwise each is a download of its own, with ".gz" after its name.
	Archive File
	Folder  string
}

// File is a name and the published MD5 of its content. A gzipped file's digest is that of
// its unzipped bytes, since mirrors pack them differently. A member of an archive has none.
type File struct{ Name, MD5 string }

func idxFiles(trainImages, trainLabels, testImages, testLabels string) []File {
	return []File{
		{"train-images-idx3-ubyte", trainImages}, {"train-labels-idx1-ubyte", trainLabels},
		{"t10k-images-idx3-ubyte", testImages}, {"t10k-labels-idx1-ubyte", testLabels},
	}
}

var sets = []Set{
	{
		Name: "mnist", URL: "https://ossci-datasets.s3.amazonaws.com/mnist/",
		Files: idxFiles("6bbc9ace898e44ae57da46a324031adb", "a25bea736e30d166cdddb491f175f624",
			"2646ac647ad5339dbf082846283269ea", "27ae3e4e09519cfbb04c329615203637"),
	},
	{
		Name: "fashion-mnist", URL: "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
		Files: idxFiles("f4a8712d7a061bf5bd6d2ca38dc4d50a", "9018921c3c673c538a1fc5bad174d6f9",
			"8181f5470baa50b63fa0f6fddb340f0a", "15d484375f8d13e6eb1aabb0c3f46965"),
	},
	{
		Name: "cifar10", URL: "https://www.cs.toronto.edu/~kriz/",
		Archive: File{"cifar-10-binary.tar.gz", "c32a1d4ab5d03f1284b67883e8d87530"}, Folder: "cifar-10-batches-bin",
		Files: []File{
			{Name: "data_batch_1.bin"}, {Name: "data_batch_2.bin"}, {Name: "data_batch_3.bin"},
			{Name: "data_batch_4.bin"}, {Name: "data_batch_5.bin"}, {Name: "test_batch.bin"},
		},
	},
	{
		Name: "cifar100", URL: "https://www.cs.toronto.edu/~kriz/",
		Archive: File{"cifar-100-binary.tar.gz", "03b5dce01913d631647c71ecec9e9cb8"}, Folder: "cifar-100-binary",
		Files: []File{{Name: "train.bin"}, {Name: "test.bin"}},
	},
}

// Names lists the data sets.
func Names() (names []string) {
	for _, s := range sets {
		names = append(names, s.Name)
	}
	return names
}

// Lookup finds a data set by its name.
func Lookup(name string) (Set, error) {
	for _, s := range sets {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
	}
	return Set{}, fmt.Errorf("there is no data set %q to download; choose from %s", name, strings.Join(Names(), ", "))
}

// Dir is the folder of the user's cache that holds a data set's Files, unpacked.
func Dir(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder (%w); name a folder with --data", err)
	}
	return filepath.Join(cache, "lemmacheck", name), nil
}
