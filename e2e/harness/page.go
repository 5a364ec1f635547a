package harness

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed page.js
var pageReaders string

// read calls one of the readers in page.js.
func read[T any](w *Window, reader string, args ...string) (T, error) {
	ctx, cancel := context.WithTimeout(w.tab, waitLimit)
	defer cancel()
	encoded, _ := json.Marshal(append([]string{}, args...))
	call := fmt.Sprintf("%s.%s(...%s)", strings.TrimRight(pageReaders, ";\r\n"), reader, encoded)
	return chromedp.Run(ctx, chromedp.Evaluate[T](call))
}

func (w *Window) do(steps ...chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(w.tab, waitLimit)
	defer cancel()
	return chromedp.Do(ctx, steps...)
}

// Press presses a key, such as kb.F5, and waits for nothing.
func (w *Window) Press(key string, modifiers ...chromedp.Modifier) error {
	return w.do(chromedp.KeyEvent(key, chromedp.KeyModifiers(modifiers...)))
}

// PressInTerminal leaves out each key's character event, which the terminal would take for a second key.
func (w *Window) PressInTerminal(keys string) error {
	return w.do(chromedp.KeyEvent(keys, func(event *input.DispatchKeyEventParams) {
		if event.Type == kb.KeyChar {
			event.Text, event.UnmodifiedText = "", ""
		}
	}))
}

// Texts returns the text of each visible match of a CSS selector, from the
// top down, with single spaces.
func (w *Window) Texts(selector string) ([]string, error) {
	return read[[]string](w, "texts", selector)
}

// AwaitText waits until a visible match of a CSS selector contains want.
func (w *Window) AwaitText(selector, want string) error {
	return Await(w.tab, fmt.Sprintf("%q in %s", want, selector), func() error {
		texts, err := w.Texts(selector)
		if err != nil || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, want) }) {
			return err
		}
		return fmt.Errorf("it shows %q", texts)
	})
}

func (w *Window) awaitGone(selector string) error {
	return Await(w.tab, selector+" to go", func() error {
		texts, err := w.Texts(selector)
		if err != nil || len(texts) == 0 {
			return err
		}
		return fmt.Errorf("it shows %q", texts)
	})
}

func (w *Window) awaitLine(selector string, line int) error {
	return Await(w.tab, fmt.Sprintf("%s on line %d", selector, line), func() error {
		lines, err := read[[]int](w, "lines", selector)
		if err != nil || slices.Contains(lines, line) {
			return err
		}
		return fmt.Errorf("it is on lines %v", lines)
	})
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// find returns the middle of the match that has this label.
func (w *Window) find(selector, label string) (*point, error) {
	at, err := read[*point](w, "point", selector, label)
	if err != nil || at != nil {
		return at, err
	}
	texts, _ := w.Texts(selector)
	return nil, fmt.Errorf("it shows %q", texts)
}

func (w *Window) click(selector, label string) error {
	var at *point
	err := Await(w.tab, fmt.Sprintf("%q to click in %s", label, selector), func() (err error) {
		at, err = w.find(selector, label)
		return err
	})
	if err != nil {
		return err
	}
	return w.do(chromedp.MouseClickXY(at.X, at.Y))
}

// paletteMatch is a row that answers what was typed, not one from before.
const paletteMatch = ".quick-input-list .label-name:has(.highlight)"

// choose types a query in the palette and clicks the row with that label.
func (w *Window) choose(query, label string) error {
	if err := w.Press(kb.F1); err != nil {
		return err
	}
	// The palette lists the commands that were enabled when its text last changed,
	// and a new window enables some only after its extensions have started.
	var typed time.Time
	err := Await(w.tab, fmt.Sprintf("%q in the palette", label), func() error {
		if time.Since(typed) > 5*time.Second {
			if err := w.typeInPalette(query); err != nil {
				return err
			}
			typed = time.Now()
		}
		_, err := w.find(paletteMatch, label)
		return err
	})
	if err != nil {
		return err
	}
	return w.click(paletteMatch, label)
}

func (w *Window) typeInPalette(query string) error {
	return Await(w.tab, "the palette", func() error {
		typed, err := read[bool](w, "typeInPalette", query)
		if err != nil || typed {
			return err
		}
		return errors.New("it is not shown")
	})
}

// RunCommand runs a command by its full title in the palette, such as
// "View: Close All Editors". It does not wait for the command's effect.
func (w *Window) RunCommand(title string) error { return w.choose(">"+title, title) }
