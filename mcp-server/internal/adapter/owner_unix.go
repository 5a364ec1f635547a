//go:build unix

package adapter

import (
	"io/fs"
	"os"
	"syscall"
)

func onlyUserWrites(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode().Perm()&0o022 == 0
}
