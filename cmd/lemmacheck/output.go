package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/lemmacheck/lemmacheck/internal/output/disk"
	"github.com/lemmacheck/lemmacheck/training"
)

// checkedWriter remembers the first write that failed, so that no command succeeds with its output lost.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if w.err == nil {
		w.err = err
	}
	return n, err
}

// Unwrap lets package terminal see what is written to.
func (w *checkedWriter) Unwrap() io.Writer { return w.Writer }

// saveFile replaces the file whole, or leaves it as it was.
func saveFile(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), disk.FolderMode); err != nil {
		return err
	}
	return disk.WriteBytes(path, content.Bytes())
}

// refuseOverwrite keeps --out from replacing one of the inputs, under any name, or a part of a run folder.
func refuseOverwrite(out string, stdin io.Reader, inputs []string) error {
	if out == "" {
		return nil
	}
	// The links of the working folder are followed too, since its name may say that it holds runs.
	if here, err := os.Getwd(); err == nil && training.IsRunFile(absolute(disk.Target(here), disk.Target(out))) {
		return fmt.Errorf("%s: belongs to a run folder, and --out would overwrite it; choose another name", out)
	}
	old, _ := os.Stat(out) // nil if there is nothing to lose
	for _, path := range inputs {
		in, _ := os.Stat(path)
		if file, ok := stdin.(*os.File); ok && path == "-" {
			in, _ = file.Stat()
		}
		if os.SameFile(in, old) && old.Mode().IsRegular() {
			return fmt.Errorf("%s: is an input, and --out would overwrite it; choose another name", out)
		}
	}
	return nil
}

func absolute(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
