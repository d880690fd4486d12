package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/disk"
)

const stagingPrefix = ".download-"

// stage makes a folder for unfinished files, inside dir so that each rename stays on one file system.
// Downloads to dir take turns, so any other such folder was left by a killed process, and is removed.
func stage(ctx context.Context, dir string, log io.Writer) (staging string, release func(), err error) {
	if err := os.MkdirAll(dir, disk.FolderMode); err != nil {
		return "", nil, err
	}
	lock := disk.NewLock(dir)
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintf(log, "Waiting for another download to %s.\n", terminal.Inert(dir))
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return "", nil, fmt.Errorf("%s: cannot be locked: %w", dir, err)
	}
	for _, abandoned := range stagingFolders(dir) {
		err = errors.Join(err, os.RemoveAll(abandoned))
	}
	if err == nil {
		staging, err = os.MkdirTemp(dir, stagingPrefix)
	}
	if err != nil {
		return "", nil, errors.Join(err, lock.Close())
	}
	return staging, func() {
		os.RemoveAll(staging)
		lock.Close()
	}, nil
}

func stagingFolders(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that is not there yet has none
	for _, entry := range entries {
		// The random part is a number. Any other name is the user's.
		if random, ok := strings.CutPrefix(entry.Name(), stagingPrefix); ok && entry.IsDir() && strings.Trim(random, "0123456789") == "" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
