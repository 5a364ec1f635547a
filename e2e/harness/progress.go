package harness

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"time"
)

// A Frame is the stack frame that a window has selected.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// progress is what shim/progress.js reports of one window. It comes from the
// extension host, so the product's extension has been told the same.
type progress struct {
	PID         int      `json:"pid"`
	Trusted     bool     `json:"trusted"`
	Revision    string   `json:"revision"` // of the settings
	Launches    []Launch `json:"launches"`
	Breakpoints int      `json:"breakpoints"`
	Sessions    int      `json:"sessions"` // now
	Started     int      `json:"started"`  // ever
	Stopped     bool     `json:"stopped"`
	Stops       int      `json:"stops"`
	ShownStops  int      `json:"shownStops"` // Stops, when the window last selected a frame
	Resumes     int      `json:"resumes"`
	NoTerminal  bool     `json:"noTerminal"` // the newest session asked for one in vain
	Frame       Frame    `json:"frame"`
}

func (w *Window) progressFile() string {
	return w.editor.path("progress", fmt.Sprintf("%x", sha256.Sum256([]byte(w.Folder))))
}

func (w *Window) progress() (progress, error) {
	var p progress
	data, err := os.ReadFile(w.progressFile())
	if err != nil {
		return p, fmt.Errorf("the window's extensions have not started: %w", err)
	}
	err = json.Unmarshal(data, &p)
	return p, err
}

func (w *Window) awaitProgress(what string, reached func(progress) bool) (progress, error) {
	var p progress
	err := Await(w.tab, what, func() (err error) {
		if p, err = w.progress(); err != nil || reached(p) {
			return err
		}
		return fmt.Errorf("the window is at %+v", p)
	})
	return p, err
}

// writeUntilLoaded writes a configuration file and waits until the window has
// loaded it. It writes again now and then, because a new window starts to
// watch its files some time after it has read them.
func (w *Window) writeUntilLoaded(path string, content any, loaded func(progress) bool) error {
	var written time.Time
	return Await(w.tab, path+" to be loaded", func() error {
		p, err := w.progress()
		if err != nil || loaded(p) {
			return err
		}
		if time.Since(written) > 2*time.Second {
			written = time.Now()
			if err := writeJSON(path, content); err != nil {
				return err
			}
		}
		return fmt.Errorf("the window is at %+v", p)
	})
}

func writeJSON(path string, content any) error {
	data, err := json.MarshalIndent(content, "", "  ")
	if err != nil {
		return err
	}
	return writeFile(path, data, 0o600)
}
