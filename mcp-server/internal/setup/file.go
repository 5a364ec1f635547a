package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

// A file is one as it was read. One that does not exist has no text.
type file struct {
	path   string
	exists bool
	mark   string // the byte order mark, if it has one
	text   string
}

func readFile(path string) (file, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file{}, fmt.Errorf("%w; make it a file that you can read, then run setup again", err)
	}
	f := file{path: path, exists: err == nil, text: strings.TrimPrefix(string(data), byteOrderMark)}
	f.mark = string(data[:len(data)-len(f.text)])
	return f, nil
}

func (f file) isLink() bool {
	_, err := os.Readlink(f.path)
	return err == nil
}

// A Change gives one file a new text. With none, the file is deleted.
type Change struct {
	before file
	after  string
	kept   []string // folders that stay even when they are left empty
}

// Path is that of the file.
func (c Change) Path() string { return c.before.path }

func (c Change) deletes() bool { return c.after == "" && !c.before.isLink() }

// Verb is "create", "update" or "delete".
func (c Change) Verb() string {
	switch {
	case !c.before.exists:
		return "create"
	case c.deletes():
		return "delete"
	}
	return "update"
}

// Diff shows the lines that go and come. It has no context, where other servers' keys would show.
func (c Change) Diff() string {
	before, after := slices.Collect(strings.Lines(c.before.text)), slices.Collect(strings.Lines(c.after))
	line := 1
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after, line = before[1:], after[1:], line+1
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	var diff strings.Builder
	fmt.Fprintf(&diff, "@@ line %d\n", line)
	for _, text := range before {
		fmt.Fprintln(&diff, "-", strings.TrimRight(text, "\r\n"))
	}
	for _, text := range after {
		fmt.Fprintln(&diff, "+", strings.TrimRight(text, "\r\n"))
	}
	return diff.String()
}

// Apply makes the change, so that a reader sees either the old file or the new.
func (c Change) Apply() error {
	if err := c.apply(); err != nil {
		return fmt.Errorf("%s was left untouched: %w; put that right and run setup again, or make the change that --print shows", c.Path(), err)
	}
	return nil
}

func (c Change) apply() error {
	// A running client may write its own settings at any time.
	if now, err := readFile(c.Path()); err != nil || now != c.before {
		return errors.Join(errors.New("another program is changing it"), err)
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(c.Path()); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	if c.deletes() {
		return c.delete()
	}
	target := c.Path()
	if c.before.isLink() {
		var err error
		if target, err = filepath.EvalSymlinks(target); err != nil {
			return fmt.Errorf("it is a broken link (%w)", err)
		}
	}
	if !c.before.exists {
		mode = 0o600 // clients add keys to these files
	}
	return replaceFile(target, c.before.mark+c.after, mode)
}

// delete also takes away the folders that held nothing else.
func (c Change) delete() error {
	if err := os.Remove(c.Path()); err != nil {
		return err
	}
	for dir := filepath.Dir(c.Path()); !slices.Contains(c.kept, dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil //nolint:nilerr // a folder that stays is no failure
}

func replaceFile(path, text string, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".debugger-mcp-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.WriteString(text)
	if err := errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
