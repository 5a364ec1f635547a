//go:build linux || darwin

package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// endOfFile hands over the line so far; on an empty line, that makes a read return 0.
	endOfFile = "\x04"
	// lineLimit is under what any terminal holds of one unfinished line.
	lineLimit = 1000
	// endings is how many reads see the end. A terminal's, unlike a pipe's, does not last.
	endings = 64
)

// Keyboard is a terminal that a program reads. Unlike a pipe, it makes C's
// stdio show a prompt that has no newline before it waits.
type Keyboard struct {
	terminal

	// These count the bytes that were typed: in all, and for earlier runs.
	typedSize, forgotten atomic.Int64

	// mu is held through a Send.
	mu    sync.Mutex
	ended bool
	typed strings.Builder
	// lineEndFixed is set once a line needs endOfFile. The terminal takes text in later, and a
	// new line end before one of those would turn it into the end of the input.
	lineEndFixed bool
}

func openKeyboard() (*Keyboard, error) {
	t, err := openTerminal(func(modes *unix.Termios) {
		modes.Lflag = unix.ICANON // only this mode has an end of file
		for i := range modes.Cc {
			modes.Cc[i] = disabledCharacter
		}
		modes.Cc[unix.VEOF], modes.Cc[unix.VMIN] = endOfFile[0], 1
	})
	if err != nil {
		return nil, err
	}
	return &Keyboard{terminal: t}, nil
}

// Send types the text, and with end, the end of the input.
func (k *Keyboard) Send(ctx context.Context, text string, end bool) error {
	if !k.mu.TryLock() {
		return errors.New("another call is still sending; wait for its reply")
	}
	defer k.mu.Unlock()
	if k.ended {
		return errors.New("it was closed by an earlier call; use restart_debugging to send more")
	}
	switch modes, err := k.modes(); {
	case err != nil:
		return err
	case isRaw(modes) && end:
		return errors.New(`the program has put its terminal in raw mode, which has no end of file, so nothing was sent; ` +
			`leave close out, and send the key that it quits on, such as "\u0004" for Ctrl-D`)
	case !isRaw(modes) && strings.Contains(text, endOfFile):
		return errors.New("the text holds Ctrl-D, which a terminal does not pass on; use close, or start_debugging's stdin")
	}
	deadline, limited := ctx.Deadline()
	if limited {
		deadline = deadline.Add(time.Second) // even a wait of 0 must allow the write
	}
	_ = k.ours.SetWriteDeadline(deadline)
	for sent := 0; sent < len(text); {
		piece := text[sent:min(sent+lineLimit, len(text))]
		if last := strings.LastIndexByte(piece, '\n'); last >= 0 && sent+len(piece) < len(text) {
			piece = piece[:last+1]
		}
		handOver, err := k.handOver(piece)
		if err != nil {
			return err
		}
		written, err := k.ours.WriteString(piece + handOver)
		k.typed.WriteString(piece[:min(written, len(piece))])
		k.typedSize.Store(int64(k.typed.Len()))
		if sent += min(written, len(piece)); errors.Is(err, os.ErrDeadlineExceeded) {
			return fmt.Errorf("the program took %d of %d bytes and is not reading; let it run, then send the rest", sent, len(text))
		} else if err != nil {
			return err
		}
	}
	if k.ended = end; end {
		_, err := k.ours.WriteString(strings.Repeat(endOfFile, endings))
		return err
	}
	return nil
}

func (k *Keyboard) modes() (*unix.Termios, error) {
	return unix.IoctlGetTermios(int(k.theirs.Fd()), getModes)
}

func isRaw(modes *unix.Termios) bool { return modes.Lflag&unix.ICANON == 0 }

// handOver returns what must follow a piece of text for the program to read it.
func (k *Keyboard) handOver(piece string) (string, error) {
	modes, err := k.modes()
	last := piece[len(piece)-1]
	if err != nil || isRaw(modes) || last == '\n' {
		return "", err
	}
	typed := k.typed.String()
	line := typed[strings.LastIndexByte(typed, '\n')+1:]
	k.lineEndFixed = k.lineEndFixed || len(line)+len(piece) >= lineLimit || last == disabledCharacter
	switch {
	case last == modes.Cc[unix.VEOL] && last != disabledCharacter:
		return "", nil
	case k.lineEndFixed:
		return endOfFile, nil
	}
	// An unread endOfFile becomes a NUL when the program turns to raw mode. So the last byte is made a line end instead.
	modes.Cc[unix.VEOL] = last
	return "", unix.IoctlSetTermios(int(k.theirs.Fd()), setModes, modes)
}

// Typed returns all that has been sent, so that a second run can have the same.
func (k *Keyboard) Typed() (text string, ended bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.typed.String()[k.forgotten.Load():], k.ended
}

// ForgetTyped is for a new run on the same terminal. It does not wait for a Send.
func (k *Keyboard) ForgetTyped() { k.forgotten.Store(k.typedSize.Load()) }
