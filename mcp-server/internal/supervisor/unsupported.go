//go:build !linux || !(amd64 || arm64)

package supervisor

import (
	"io"
	"syscall"
)

// Supported reports whether a supervisor can run here. Nothing else in this file is reached.
const Supported = false

// Run does nothing on this platform.
func Run(io.Reader, io.Writer) {}

func ownSession() *syscall.SysProcAttr { return nil }
func isDebugged(_, _ int) bool         { return false }
func kill(int)                         {}
