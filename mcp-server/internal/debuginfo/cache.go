package debuginfo

import (
	"io/fs"
	"os"
	"sync"
)

// lastRead remembers a fact about one program, as reading it means loading all of the debug information.
type lastRead[T any] struct {
	read func(program string) T

	mu     sync.Mutex
	binary fs.FileInfo
	fact   T
}

func (last *lastRead[T]) of(program string) (fact T) {
	info, err := os.Stat(program)
	if err != nil || !info.Mode().IsRegular() {
		return fact
	}
	last.mu.Lock()
	defer last.mu.Unlock()
	if old := last.binary; old == nil || !os.SameFile(old, info) || !old.ModTime().Equal(info.ModTime()) {
		last.binary, last.fact = info, last.read(program)
	}
	return last.fact
}
