package launch

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// Stdin is the standard input of one run.
type Stdin struct {
	// Path is what the program opens. It is empty where there are no terminals.
	Path string
	// Keyboard is nil unless input can be sent while the program runs.
	Keyboard *Keyboard
	// Fixed says why there is no Keyboard.
	Fixed string

	dir string
}

const cannotSend = "input cannot be sent on this platform; give start_debugging stdin or stdinFile"

// OpenStdin prepares the input: text or a file if given, and otherwise a terminal to type into.
func OpenStdin(text *string, file string) (*Stdin, error) {
	stdin := &Stdin{Path: file, Fixed: "the program was given all of its input at the start; " +
		"to send input as it runs, call start_debugging without stdin and stdinFile"}
	if file != "" {
		return stdin, nil
	}
	if text == nil && !adapter.HasTerminals() {
		return &Stdin{Fixed: cannotSend}, nil
	}
	var err error
	if stdin.dir, err = os.MkdirTemp("", adapter.TempPrefix); err != nil {
		return nil, err
	}
	stdin.Path = filepath.Join(stdin.dir, "stdin")
	if text != nil {
		err = os.WriteFile(stdin.Path, []byte(*text), 0o600)
	} else if stdin.Keyboard, err = openKeyboard(); errors.Is(err, errors.ErrUnsupported) {
		stdin.Path, stdin.Fixed, err = "", cannotSend, nil
	} else if err == nil {
		// Through a link that goes with us: the terminal's own name will soon be someone else's.
		err = os.Symlink(stdin.Keyboard.Path(), stdin.Path)
	}
	if err != nil {
		stdin.Close()
		return nil, err
	}
	return stdin, nil
}

// Close removes what OpenStdin made.
func (s *Stdin) Close() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
	}
	if s.Keyboard != nil {
		s.Keyboard.close()
	}
}
