//go:build unix

package editor

import "syscall"

// processAlive is false for another user's process too: it cannot be this user's window.
func processAlive(pid int) bool {
	return syscall.Kill(pid, 0) == nil
}
