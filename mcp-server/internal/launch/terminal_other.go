//go:build !linux && !darwin

package launch

import (
	"context"
	"errors"
)

// Keyboard does not exist on this platform.
type Keyboard struct{}

func openKeyboard() (*Keyboard, error) { return nil, errors.ErrUnsupported }

// Path is never called.
func (*Keyboard) Path() string { return "" }

// Send is never called.
func (*Keyboard) Send(context.Context, string, bool) error { return errors.ErrUnsupported }

// Typed is never called.
func (*Keyboard) Typed() (string, bool) { return "", false }

func (*Keyboard) close() {}

// Screen does nothing on this platform, where output arrives as the adapter's events.
type Screen struct{}

// OpenScreen returns a screen with no path.
func OpenScreen(func([]byte)) (*Screen, error) { return &Screen{}, nil }

// Path is empty.
func (*Screen) Path() string { return "" }

// Flush has nothing to wait for.
func (*Screen) Flush() {}

// Close has nothing to free.
func (*Screen) Close() {}

// RelayTerminal needs a pseudo-terminal.
func RelayTerminal(context.Context, string, []string) error { return errors.ErrUnsupported }
