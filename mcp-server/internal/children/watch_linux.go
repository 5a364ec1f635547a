package children

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/guard"
)

// A Watch hears of one program's forks from the LLDB script, which sends the pid of each process
// that LLDB is about to let go, and waits for an answer. So even a child that dies at once is seen.
type Watch struct {
	listener     *net.UnixListener
	followsChild bool

	mu       sync.Mutex
	news     News
	finished bool
	// live holds the pidfd of each child that is not known to have ended.
	live map[int]int
	// groups are those that an ended child has left processes in, as a daemon's middle process does.
	groups map[int]bool
}

// mostDeaths is how many one News names.
const mostDeaths = 3

// NewWatch listens at Address. With followsChild, it is the parents that LLDB lets go, and only forks are counted.
func NewWatch(followsChild bool) (*Watch, error) {
	// An abstract name leaves no file behind, and does not depend on the length of TMPDIR.
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "@debugger-mcp-" + rand.Text()})
	if err != nil {
		return nil, err
	}
	w := &Watch{listener: listener, followsChild: followsChild, live: map[int]int{}, groups: map[int]bool{}}
	guard.Go(w.accept)
	return w, nil
}

// Address is the name of an abstract Unix socket, without its leading NUL.
func (w *Watch) Address() string { return w.listener.Addr().String()[1:] }

func (w *Watch) accept() {
	for {
		connection, err := w.listener.AcceptUnix()
		if err != nil {
			return
		}
		guard.Go(func() { w.serve(connection) })
	}
}

// serve ends with the debugger, or at its first fork after Finish.
func (w *Watch) serve(connection *net.UnixConn) {
	defer func() { _ = connection.Close() }()
	if !isOwnUser(connection) {
		return
	}
	for lines := bufio.NewScanner(connection); lines.Scan(); {
		if pid, err := strconv.Atoi(lines.Text()); err != nil || !w.add(pid) {
			return
		}
		_, _ = connection.Write([]byte{'\n'}) // the next read fails too
	}
}

// isOwnUser stands in for the permissions that an abstract socket lacks.
func isOwnUser(connection *net.UnixConn) (own bool) {
	if raw, err := connection.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) {
			peer, err := unix.GetsockoptUcred(int(descriptor), unix.SOL_SOCKET, unix.SO_PEERCRED)
			own = err == nil && int(peer.Uid) == os.Geteuid()
		})
	}
	return own
}

func (w *Watch) add(pid int) (listening bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished {
		return false
	}
	if w.news.Forks++; w.followsChild {
		w.news.Parent = pid
		return true
	}
	w.sweep()
	if child, found := readEntry(pid); found {
		w.news.Parent = child.Parent
	}
	if pidfd, err := unix.PidfdOpen(pid, 0); err == nil {
		w.live[pid] = pidfd
	} else {
		w.news.UnknownEnds++
	}
	return true
}

// sweep takes note of the children that have ended. The caller holds w.mu.
func (w *Watch) sweep() {
	pids := slices.Sorted(maps.Keys(w.live))
	polled := make([]unix.PollFd, len(pids))
	for i, pid := range pids {
		polled[i] = unix.PollFd{Fd: int32(w.live[pid]), Events: unix.POLLIN}
	}
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		_, err = unix.Poll(polled, 0)
	}
	for i, pid := range pids {
		if polled[i].Revents != 0 {
			w.noteEnd(pid)
		}
	}
	// The id of a group that has emptied may come to be a stranger's.
	maps.DeleteFunc(w.groups, func(group int, _ bool) bool { return errors.Is(unix.Kill(-group, 0), unix.ESRCH) })
}

func (w *Watch) noteEnd(pid int) {
	switch status, known := exitStatus(pid, w.live[pid]); {
	case !known:
		w.news.UnknownEnds++
	case !status.Signaled():
	case len(w.news.Deaths) < mostDeaths:
		w.news.Deaths = append(w.news.Deaths, Death{pid, cmp.Or(unix.SignalName(status.Signal()), fmt.Sprintf("signal %d", status.Signal()))})
	default:
		w.news.MoreDeaths++
	}
	_ = unix.Close(w.live[pid])
	delete(w.live, pid)
	w.groups[pid] = true
}

// News returns what is known now. It tells of each death once.
func (w *Watch) News() News {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sweep()
	news := w.news
	w.news.Deaths, w.news.MoreDeaths = nil, 0
	return news
}

// Finish ends the watch, and notes which processes are left. It comes before they are killed, as that is no news.
func (w *Watch) Finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished {
		return
	}
	w.finished = true
	_ = w.listener.Close()
	w.sweep()
	if program := w.news.Parent; program != 0 && !w.followsChild {
		for _, p := range families(func(p Process) bool {
			_, isChild := w.live[p.PID]
			return p.PID != program && (isChild || p.Group == program || w.groups[p.Group])
		}) {
			if p.Group == program { // LLDB gives the program a group of its own
				w.news.InGroup = append(w.news.InGroup, p)
			} else {
				w.news.Outside = append(w.news.Outside, p)
			}
		}
	}
	for _, pidfd := range w.live {
		_ = unix.Close(pidfd)
	}
	w.live, w.groups = nil, nil
}
