//go:build linux || darwin

package launch

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// RelayTerminal runs a command in a terminal of its own, joins that to ours, and sends a copy of what it shows to a socket.
// The other end is the extension's terminalCopy.ts, which describes the format.
func RelayTerminal(ctx context.Context, address string, command []string) error {
	outer, err := unix.IoctlGetTermios(0, getModes)
	if err != nil {
		return fmt.Errorf("standard input is no terminal: %w", err)
	}
	var copied io.ReadWriter = struct {
		io.Reader
		io.Writer
	}{io.MultiReader(), io.Discard}
	if socket, err := new(net.Dialer).DialContext(ctx, "unix", address); err != nil {
		fmt.Fprintf(os.Stderr, "Agents cannot read this run's output: %v\n", err)
	} else {
		defer socket.Close()
		copied = socket
	}
	screen, err := openScreen(func(modes *unix.Termios) { *modes = *outer }, func(data []byte) {
		// The program must outlast either reader.
		_, _ = os.Stdout.Write(data)
		_, _ = fmt.Fprintln(copied, base64.StdEncoding.EncodeToString(data))
	})
	if err != nil {
		return err
	}
	// The launcher's escape codes would count as the program's output.
	if at := slices.Index(command, "--clear-screen"); at > 0 {
		command = slices.Delete(slices.Clone(command), at, at+1)
		fmt.Print("\x1b[H\x1b[2J\x1b[3J")
	}
	go answerFlushes(copied, screen)
	go followSize(screen)
	err = runInside(ctx, screen, *outer, command)
	// A program that the debugger has let go may still write. Our terminal has its modes back, so Ctrl-C ends this wait.
	_ = screen.theirs.Close()
	select {
	case <-screen.stopped:
	case <-ctx.Done():
	}
	return err
}

func runInside(ctx context.Context, screen *Screen, outer unix.Termios, command []string) error {
	raw := outer
	raw.Iflag, raw.Oflag, raw.Lflag, raw.Cc[unix.VMIN], raw.Cc[unix.VTIME] = 0, 0, 0, 1, 0
	if err := unix.IoctlSetTermios(0, setModes, &raw); err != nil {
		return err
	}
	defer unix.IoctlSetTermios(0, setModes, &outer) //nolint:errcheck // the terminal has gone
	defer screen.Flush()
	go io.Copy(screen.ours, os.Stdin) //nolint:errcheck // it ends with the process
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = screen.theirs, screen.theirs, screen.theirs
	// With no controlling terminal, Ctrl-C cannot end the launcher, and so the relay, under a live program.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_ = pty.InheritSize(os.Stdin, screen.theirs) // only a hint to the program
	return cmd.Run()
}

func answerFlushes(socket io.ReadWriter, screen *Screen) {
	for {
		if _, err := io.ReadFull(socket, make([]byte, 1)); err != nil {
			return
		}
		screen.Flush()
		_, _ = fmt.Fprintln(socket) // the next read fails too
	}
}

func followSize(screen *Screen) {
	resized := make(chan os.Signal, 1)
	signal.Notify(resized, syscall.SIGWINCH)
	for range resized {
		_ = pty.InheritSize(os.Stdin, screen.theirs)
	}
}
