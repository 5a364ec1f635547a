package harness

import (
	"context"
	"errors"
	"testing"
)

// A SharedEditor lends one window to one test after another, because a start
// takes many seconds. The zero value is ready, and starts nothing until used.
type SharedEditor struct {
	workspace *Workspace
	editor    *Editor
	window    *Window
	startErr  error // kept, so that each later test fails at once
}

// Use returns the window, freshly [Window.Reset].
func (s *SharedEditor) Use(t testing.TB) *Person {
	t.Helper()
	if s.window != nil {
		if err := s.window.Reset(); err != nil {
			t.Logf("starting a new editor, as the last test left this one unusable: %v", err)
			check(t, s.discard())
		}
	}
	if s.window == nil && s.startErr == nil {
		s.startErr = s.start()
	}
	check(t, s.startErr)
	return newPerson(t, s.window)
}

func (s *SharedEditor) start() (err error) {
	if s.workspace, err = NewWorkspace(); err != nil {
		return err
	}
	if s.editor, err = StartEditor(context.Background(), EditorOptions{}); err != nil {
		return err
	}
	s.window, err = s.editor.OpenWindow(s.workspace.Dir)
	return err
}

// Close ends the editor, if a test started it.
func (s *SharedEditor) Close() error {
	if s.window != nil {
		_ = s.window.Reset() // the last test's program would outlive a killed editor
	}
	return s.discard()
}

func (s *SharedEditor) discard() error {
	var err error
	if s.editor != nil {
		err = s.editor.Close()
	}
	if s.workspace != nil {
		err = errors.Join(err, s.workspace.Close())
	}
	*s = SharedEditor{}
	return err
}
