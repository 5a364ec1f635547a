//go:build linux || darwin

package launch

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// patience only ends a test that would otherwise hang.
const patience = 30 * time.Second

// openAsProgram opens a terminal as the debugged program does.
func openAsProgram(t *testing.T, path string) *os.File {
	file, err := os.OpenFile(path, os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { file.Close() })
	_ = file.SetDeadline(time.Now().Add(patience)) // not every system's terminals have deadlines
	return file
}

func newKeyboard(t *testing.T) (context.Context, *Keyboard, *os.File) {
	stdin, err := OpenStdin(nil, "")
	must(t, err)
	t.Cleanup(stdin.Close)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx, stdin.Keyboard, openAsProgram(t, stdin.Path)
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return data
}

func TestKeyboardPassesTextUnchangedAndThenEnds(t *testing.T) {
	for title, text := range map[string]string{
		"nothing":                    "",
		"lines":                      "a\n\nb\n",
		"no last newline":            "a\nb",
		"a last byte that repeats":   strings.Repeat("x", 3*lineLimit+1),
		"editing and signal keys":    "a\x7f\x15\x17\x03\x1a\x13\x00\r\n",
		"a line of exactly a piece":  strings.Repeat("x", lineLimit) + "\n",
		"more than a terminal holds": strings.Repeat("x", 100_000) + "\n",
		"noise":                      strings.ReplaceAll(string(noise(100_000)), endOfFile, ""),
	} {
		t.Run(title, func(t *testing.T) {
			ctx, keyboard, program := newKeyboard(t)
			sent := make(chan error, 1)
			go func() { sent <- keyboard.Send(ctx, text, true) }()
			for _, want := range []string{text, ""} { // a program may read again after the end
				if got, err := io.ReadAll(program); err != nil || string(got) != want {
					t.Errorf("read %d bytes, %.40q, %v, want %d", len(got), got, err, len(want))
				}
			}
			must(t, <-sent)
		})
	}
}

func TestKeyboardHandsOverAnUnfinishedLineWithoutEnding(t *testing.T) {
	ctx, keyboard, program := newKeyboard(t)
	for _, text := range []string{"y", "es\n", "no"} {
		must(t, keyboard.Send(ctx, text, false))
		buffer := make([]byte, 10)
		if count, err := program.Read(buffer); err != nil || string(buffer[:count]) != text {
			t.Fatalf("read %q, %v, want %q", buffer[:count], err, text)
		}
	}
}

func TestKeyboardAddsNoByteInRawMode(t *testing.T) {
	ctx, keyboard, program := newKeyboard(t)
	early, late := []string{"a", "b\nc", "c"}, []string{"d", endOfFile, strings.Repeat("e", 2*lineLimit), "\n"}
	for _, text := range early {
		must(t, keyboard.Send(ctx, text, false))
	}
	modes, err := keyboard.modes()
	must(t, err)
	modes.Lflag &^= unix.ICANON
	must(t, unix.IoctlSetTermios(int(keyboard.theirs.Fd()), setModes, modes))
	if err := keyboard.Send(ctx, "x", true); err == nil || !strings.Contains(err.Error(), "raw mode") {
		t.Errorf("an end of file gave %v", err)
	}
	for _, text := range late {
		must(t, keyboard.Send(ctx, text, false))
	}
	want := strings.Join(append(early, late...), "")
	got := make([]byte, len(want))
	if _, err := io.ReadFull(program, got); err != nil || string(got) != want {
		t.Errorf("read %.40q, %v, want %.40q", got, err, want)
	}
}

func TestKeyboardRefuses(t *testing.T) {
	refused := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, keyboard, _ := newKeyboard(t)
	refused(keyboard.Send(ctx, "a"+endOfFile, false), "Ctrl-D")
	must(t, keyboard.Send(ctx, "", true))
	refused(keyboard.Send(ctx, "a\n", false), "closed by an earlier call")

	ctx, keyboard, _ = newKeyboard(t)
	ctx, cancel := context.WithTimeout(ctx, 0)
	defer cancel()
	refused(keyboard.Send(ctx, strings.Repeat("line\n", 200_000), false), "is not reading")
}

func TestScreenShowsAllThatWasWrittenBeforeAFlush(t *testing.T) {
	var mu sync.Mutex
	var shown, written []byte
	screen, err := OpenScreen(func(data []byte) {
		mu.Lock()
		defer mu.Unlock()
		shown = append(shown, data...)
	})
	must(t, err)
	closeScreen := sync.OnceFunc(screen.Close)
	defer closeScreen()
	program := openAsProgram(t, screen.Path())
	write := func(data []byte, flush func()) {
		t.Helper()
		_, err := program.Write(data)
		must(t, err)
		flush()
		mu.Lock()
		defer mu.Unlock()
		if written = append(written, data...); !bytes.Equal(shown, written) {
			t.Fatalf("the %d bytes shown are not the %d written", len(shown), len(written))
		}
	}
	for range 200 {
		write([]byte("line\r\n\tprompt> "), screen.Flush)
	}
	write(noise(4*maxDrain), screen.Flush)
	write([]byte("last words"), closeScreen)
	screen.Flush() // a report may follow the end
}
