package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"strconv"
	"time"

	"github.com/debugger-mcp/debugger-mcp/e2e/harness"
)

const (
	editorStepsInTurn = 8
	mostRoundTrips    = 5
)

// editorRow has both sides step one session, in turns.
func (l *lab) editorRow() ([]line, error) {
	editor, err := harness.StartEditor(l.ctx, harness.EditorOptions{})
	if err != nil {
		return nil, err
	}
	l.atEnd(editor.Close)
	window, err := editor.OpenWindow(l.workspace.Dir)
	if err != nil {
		return nil, err
	}
	inside, err := l.dialShim(editor, window)
	if err != nil {
		return nil, err
	}
	s, err := l.startSidecarIn(editor.Home)
	if err != nil {
		return nil, err
	}
	launch := l.basketLaunch(endless)
	launch["where"] = "editor"
	if _, err := s.ask("start_debugging", launch, l.atStart()...); err != nil {
		return nil, err
	}
	if _, err := window.AwaitStop(); err != nil {
		return nil, err
	}
	next := l.loopLines()
	// The window draws each stop. An agent thinks for longer than that takes, so each step waits for it.
	paced := func(step func(line int) (answer, error)) side {
		return repeated(l.sized(editorStepsInTurn), func() (answer, error) {
			settle()
			return step(next())
		})
	}
	lines, err := l.compare("a step in the editor", 1.25, func() ([]time.Duration, error) {
		if err := s.takeOver(next()); err != nil {
			return nil, err
		}
		return paced(s.step)()
	}, paced(inside.step))
	if err != nil {
		return nil, err
	}
	trips, err := l.countRoundTrips(window, next)
	err = errors.Join(err, window.Stop()) // the endless program could outlive a killed editor
	return append(lines, line{"its round trips in series", []string{
		strconv.Itoa(trips), "", "", strconv.Itoa(mostRoundTrips), verdict(trips <= mostRoundTrips),
	}}), err
}

// takeOver makes the first step after someone else's, whose report is a longer one.
func (s *sidecar) takeOver(line int) error {
	if _, err := s.ask("wait_for_stop", object{"timeoutSeconds": 0}); err != nil {
		return err
	}
	_, err := s.ask("step_over", nil, s.lab.basket.place(line))
	return err
}

// countRoundTrips has another sidecar make a step through a proxy.
func (l *lab) countRoundTrips(window *harness.Window, next func() int) (int, error) {
	address, err := window.WindowFile()
	if err != nil {
		return 0, err
	}
	proxy := l.startProxy(address.URL)
	s, err := l.startSidecarIn(l.home, fmt.Sprintf("DEBUGGERMCP_URL=%s/?token=%s", proxy.url, url.QueryEscape(address.Token)))
	if err != nil {
		return 0, err
	}
	if err := s.takeOver(next()); err != nil {
		return 0, err
	}
	proxy.takeDepth()
	if _, err := s.step(next()); err != nil {
		return 0, err
	}
	trips := proxy.takeDepth()
	if trips == 0 {
		return 0, errors.New("the proxy saw no request of the step")
	}
	return trips, nil
}

// A shim steps from inside the editor. The other end is harness/shim/steps.js.
type shim struct {
	socket  net.Conn
	replies *json.Decoder
}

func (l *lab) dialShim(editor *harness.Editor, window *harness.Window) (*shim, error) {
	if err := window.RunCommand("Harness: Serve Steps"); err != nil {
		return nil, err
	}
	var socket net.Conn
	err := harness.Await(l.ctx, "the shim to listen", func() (err error) {
		socket, err = net.Dial("unix", filepath.Join(editor.Home, "steps.sock"))
		return err
	})
	if err != nil {
		return nil, err
	}
	l.atEnd(socket.Close)
	return &shim{socket, json.NewDecoder(socket)}, nil
}

func (s *shim) step(line int) (answer, error) {
	if err := s.socket.SetDeadline(time.Now().Add(silenceLimit)); err != nil {
		return answer{}, err
	}
	if _, err := fmt.Fprintln(s.socket); err != nil {
		return answer{}, err
	}
	var reply struct {
		Nanoseconds time.Duration
		Line        int
		Variables   []variable
		Error       string
	}
	if err := s.replies.Decode(&reply); err != nil {
		return answer{}, err
	}
	if reply.Line != line {
		return answer{}, fmt.Errorf("the extension's own step gave %+v, want line %d", reply, line)
	}
	return answer{took: reply.Nanoseconds}, checkLocals(reply.Variables)
}
