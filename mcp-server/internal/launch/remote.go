package launch

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// checkRemote refuses what cannot go with Remote.
func (r Request) checkRemote() error {
	switch {
	case r.Remote == "":
	case r.PID != 0 || r.CoreFile != "" || len(r.Via) > 0 || r.Configuration != "":
		return errors.New("remote says what to debug; leave out pid, coreFile, via and configurationName")
	case len(r.Args)+len(r.Env) > 0 || r.Stdin != nil || r.StdinFile != "" || r.Test != "":
		return errors.New("a remote stub has started its program already; leave out args, env, stdin and testName, and give them on the stub's command line")
	case r.FollowsChild():
		return errors.New("follow needs a program that runs here under LLDB's own server; leave it out with remote")
	case r.File == "" || compilers[filepath.Ext(r.File)] != nil:
		return errors.New("with remote, fileFullPath gives the symbols; name a copy of the executable that the stub runs, built with -g")
	}
	return nil
}

// resolveRemote asks nothing of the stub, as many take only one connection.
func resolveRemote(request Request, workspace string) (plan adapter.Launch, err error) {
	plan.BreakOnThrow = request.BreakOnThrow
	if plan.Program, err = locate("fileFullPath", workspace, request.File, false); err != nil {
		return plan, err
	}
	if plan.Dir, err = workingDirectory(request, workspace, plan.Program); err != nil {
		return plan, err
	}
	plan.Remote, err = parseStub(request.Remote, workspace)
	return plan, err
}

var hostName = regexp.MustCompile(`^[\w.:%-]*$`)

// parseStub reads host:port or a socket's path. As in gdb and LLDB, the host may be left out.
func parseStub(text, workspace string) (*adapter.Stub, error) {
	path := Abs(workspace, text)
	info, absent := os.Stat(path)
	if absent == nil && info.Mode()&os.ModeSocket != 0 {
		return &adapter.Stub{Socket: path}, nil
	}
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host, port = "", text
	}
	if number, err := strconv.ParseUint(port, 10, 16); err == nil && number > 0 && hostName.MatchString(host) {
		if host == "" {
			host = "localhost"
		}
		return &adapter.Stub{Host: host, Port: int(number)}, nil
	}
	if absent == nil {
		return nil, fmt.Errorf("remote %s is not a Unix socket; give host:port or a socket's path, and serve a serial line on one of those", path)
	}
	return nil, fmt.Errorf("remote %.200q is neither host:port, with a port from 1 to 65535, nor a Unix socket that exists; correct it, or start the stub first", text)
}
