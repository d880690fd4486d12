//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// inherit gives a draft the owner, the group and the permissions of the file that it will replace,
// as far as the system allows. It never lets in a group that the old file kept out.
func inherit(draft *os.File, old fs.FileInfo) {
	mode := old.Mode().Perm()
	if ids, ok := old.Sys().(*syscall.Stat_t); ok && draft.Chown(int(ids.Uid), int(ids.Gid)) != nil && draft.Chown(-1, int(ids.Gid)) != nil {
		const group, others = 0o070, 0o007
		mode = mode&^group | mode&others<<3
	}
	_ = draft.Chmod(mode) // a file system without permissions refuses
}
