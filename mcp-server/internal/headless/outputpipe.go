package headless

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"sync"
	"sync/atomic"
)

// An outputPipe is the standard output and error of an adapter that lends them to its program. It serves as the session's Screen.
type outputPipe struct {
	ours, theirs *os.File
	// show takes what is read. It is nil until the program may be the writer.
	show atomic.Pointer[func([]byte)]

	// A flush sends mark through the pipe, since a pipe on Windows cannot be read without waiting.
	mark     []byte
	flushing sync.Mutex
	passed   chan struct{}
	stopped  chan struct{}
}

// openOutputPipe copies to log all that it reads.
func openOutputPipe(log io.Writer) (*outputPipe, error) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	// No UTF-8 text has the first byte, so text is never held back as the start of a mark.
	p := &outputPipe{ours: ours, theirs: theirs, mark: []byte("\xff" + rand.Text()), passed: make(chan struct{}, 1), stopped: make(chan struct{})}
	go func() {
		defer close(p.stopped)
		p.read(func(data []byte) {
			_, _ = log.Write(data)
			if show := p.show.Load(); show != nil && len(data) > 0 {
				(*show)(data)
			}
		})
	}()
	return p, nil
}

func (p *outputPipe) read(take func([]byte)) {
	buffer := make([]byte, 16<<10)
	for held := 0; ; {
		count, err := p.ours.Read(buffer[held:])
		if err != nil {
			return
		}
		data := buffer[:held+count]
		if before, after, found := bytes.Cut(data, p.mark); found { // flushes take turns, so there is no second
			take(before)
			data = after
			p.passed <- struct{}{}
		}
		end := bytes.LastIndexByte(data, p.mark[0])
		if end < 0 || !bytes.HasPrefix(p.mark, data[end:]) {
			end = len(data)
		}
		take(data[:end])
		held = copy(buffer, data[end:])
	}
}

// showFromNow leaves out what the adapter wrote as it started.
func (p *outputPipe) showFromNow(show func([]byte)) {
	p.Flush()
	p.show.Store(&show)
}

// Path is empty, as the program inherits the pipe.
func (*outputPipe) Path() string { return "" }

func (p *outputPipe) Flush() {
	p.flushing.Lock()
	defer p.flushing.Unlock()
	if _, err := p.theirs.Write(p.mark); err == nil { // a closed pipe has nothing left
		select {
		case <-p.passed:
		case <-p.stopped:
		}
	}
}

// Close does not wait for the end of the pipe, which a child of the program may hold.
func (p *outputPipe) Close() {
	p.Flush()
	_, _ = p.ours.Close(), p.theirs.Close()
}

// noScreen stands in where there are no terminals.
type noScreen struct{}

func (noScreen) Path() string { return "" }
func (noScreen) Flush()       {}
func (noScreen) Close()       {}
