//go:build linux || darwin

package launch

import (
	"fmt"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// terminal is a pseudo-terminal. We hold the program's end open too, so that
// ours sees no hang-up before the program opens it, or after it closes it.
type terminal struct {
	ours, theirs *os.File
}

func openTerminal(configure func(*unix.Termios)) (terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return terminal{}, fmt.Errorf("cannot open a terminal for the program: %w", err)
	}
	defer master.Close()
	// The library's file blocks, and so has no deadlines; a non-blocking copy does.
	descriptor, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		_ = slave.Close()
		return terminal{}, err
	}
	err = unix.SetNonblock(descriptor, true)
	t := terminal{os.NewFile(uintptr(descriptor), "terminal"), slave}
	var modes *unix.Termios
	if err == nil {
		modes, err = unix.IoctlGetTermios(int(slave.Fd()), getModes)
	}
	if err == nil {
		// Bytes pass as they are: no echo, signals, flow control or line-end changes.
		modes.Iflag, modes.Oflag, modes.Lflag = 0, 0, 0
		configure(modes)
		err = unix.IoctlSetTermios(int(slave.Fd()), setModes, modes)
	}
	if err != nil {
		t.close()
		return terminal{}, err
	}
	_ = pty.Setsize(slave, &pty.Winsize{Rows: 50, Cols: 200}) // only a hint to the program
	return t, nil
}

// Path is the name under which the program opens the terminal.
func (t terminal) Path() string { return t.theirs.Name() }

func (t terminal) close() {
	_ = t.ours.Close()
	_ = t.theirs.Close()
}
