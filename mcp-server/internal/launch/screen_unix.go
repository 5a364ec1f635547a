//go:build linux || darwin

package launch

import (
	"errors"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxDrain is more than a terminal buffers, and keeps a flood from holding up a flush.
const maxDrain = 128 << 10

// Screen is a terminal that a program writes to, so that its C library holds no lines back.
type Screen struct {
	terminal
	raw     syscall.RawConn
	show    func([]byte)
	stopped chan struct{}

	// mu is held from a read until its bytes are shown, which keeps the two readers in order.
	mu     sync.Mutex
	buffer [16 << 10]byte
}

// OpenScreen passes all that is written to the terminal to show, which must not keep the slice.
func OpenScreen(show func([]byte)) (*Screen, error) {
	return openScreen(func(*unix.Termios) {}, show)
}

func openScreen(configure func(*unix.Termios), show func([]byte)) (*Screen, error) {
	t, err := openTerminal(configure)
	if err != nil {
		return nil, err
	}
	s := &Screen{terminal: t, show: show, stopped: make(chan struct{})}
	if s.raw, err = t.ours.SyscallConn(); err != nil {
		t.close()
		return nil, err
	}
	go func() {
		defer close(s.stopped)
		for broken := false; !broken; {
			closed := s.raw.Read(func(descriptor uintptr) bool {
				err := s.drain(descriptor)
				broken = err != nil && !errors.Is(err, unix.EAGAIN)
				return !errors.Is(err, unix.EAGAIN)
			})
			broken = broken || closed != nil
		}
	}()
	return s, nil
}

// drain reads until nothing is left, which it reports as EAGAIN, or up to maxDrain.
func (s *Screen) drain(descriptor uintptr) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for total := 0; total < maxDrain; {
		count, err := unix.Read(int(descriptor), s.buffer[:])
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return err
		case count == 0:
			return unix.EIO
		default:
			s.show(s.buffer[:count])
			total += count
		}
	}
	return nil
}

// Flush returns once everything written before it has been shown.
func (s *Screen) Flush() {
	_ = s.raw.Control(func(descriptor uintptr) { _ = s.drain(descriptor) }) // a closed screen has nothing left
}

// Close shows what is left, and frees the terminal.
func (s *Screen) Close() {
	s.Flush()
	s.close()
	<-s.stopped
}
