package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os/exec"
	"strconv"
	"time"
)

// silenceLimit ends an adapter that has hung.
const silenceLimit = time.Minute

type object = map[string]any

type dapMessage struct {
	Type, Event, Message string
	RequestSeq           int `json:"request_seq"`
	Success              bool
	Body                 json.RawMessage
}

// dapClient is the least that speaks DAP: one goroutine, which reads only while it waits.
type dapClient struct {
	cmd     *exec.Cmd
	kill    context.CancelFunc
	in      io.WriteCloser
	out     *textproto.Reader
	seq     int
	replies map[int]json.RawMessage
	// events holds the bodies that nobody has taken yet, by the event's name.
	events map[string][]json.RawMessage
}

func startDAP(ctx context.Context, adapter, dir, home string) (*dapClient, error) {
	c := &dapClient{replies: map[int]json.RawMessage{}, events: map[string][]json.RawMessage{}}
	ctx, c.kill = context.WithCancel(ctx)
	c.cmd = exec.CommandContext(ctx, adapter)
	c.cmd.Dir, c.cmd.Env = dir, append(c.cmd.Environ(), "HOME="+home)
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if c.in, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	// The end of its input has an adapter end the program too, which a signal does not.
	c.cmd.Cancel, c.cmd.WaitDelay = c.in.Close, 2*time.Second
	c.out = textproto.NewReader(bufio.NewReader(out))
	return c, c.cmd.Start()
}

func (c *dapClient) send(command string, arguments object) (seq int, err error) {
	c.seq++
	data, err := json.Marshal(object{"seq": c.seq, "type": "request", "command": command, "arguments": arguments})
	if err == nil {
		_, err = fmt.Fprintf(c.in, "Content-Length: %d\r\n\r\n%s", len(data), data)
	}
	return c.seq, err
}

// read files one message. Any failed request is an error.
func (c *dapClient) read() error {
	defer time.AfterFunc(silenceLimit, func() { _ = c.cmd.Process.Kill() }).Stop()
	header, err := c.out.ReadMIMEHeader()
	if err != nil {
		return fmt.Errorf("the bare adapter has ended or hung: %w", err)
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 30)
	if err != nil {
		return err
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(c.out.R, data); err != nil {
		return err
	}
	var m dapMessage
	switch err := json.Unmarshal(data, &m); {
	case err != nil:
		return err
	case m.Type == "event":
		c.events[m.Event] = append(c.events[m.Event], m.Body)
	case m.Success:
		c.replies[m.RequestSeq] = m.Body
	default:
		return fmt.Errorf("the bare adapter sent %s", data)
	}
	return nil
}

// call decodes the response into result, unless that is nil.
func (c *dapClient) call(command string, arguments object, result any) error {
	seq, err := c.send(command, arguments)
	for ; err == nil; err = c.read() {
		if body, answered := c.replies[seq]; answered {
			delete(c.replies, seq)
			return decode(body, result)
		}
	}
	return fmt.Errorf("%s: %w", command, err)
}

// await takes the oldest event of that name.
func (c *dapClient) await(event string, result any) error {
	for len(c.events[event]) == 0 {
		if err := c.read(); err != nil {
			return fmt.Errorf("waiting for %s: %w", event, err)
		}
	}
	body := c.events[event][0]
	c.events[event] = c.events[event][1:]
	return decode(body, result)
}

func decode(body json.RawMessage, result any) error {
	if result == nil {
		return nil
	}
	return json.Unmarshal(body, result)
}

// close returns once the adapter has gone.
func (c *dapClient) close() error {
	err := c.call("disconnect", object{"terminateDebuggee": true}, nil)
	c.kill()
	if waited := c.cmd.Wait(); c.cmd.ProcessState == nil {
		return errors.Join(err, waited)
	}
	return err
}
