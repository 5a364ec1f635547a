//go:build unix

package home

import (
	"io/fs"
	"os"
	"syscall"
)

// OnlyUserWrites reports whether a file is the user's own, and no one else can write to it.
func OnlyUserWrites(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode().Perm()&0o022 == 0
}
