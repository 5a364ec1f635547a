package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/sessions"
)

// stepLimit is how long an agent's start may take.
const stepLimit = 45 * time.Second

const (
	// It prints, as a program's first output is what ends a session whose streams are not kept apart.
	probeSource = `#include <stdio.h>
int main(void) {
    int answer = 6 * 7;
    printf("printed %d\n", answer);
    fflush(stdout);
    return answer - 42;
}
`
	probeLine   = 6
	probeOutput = "printed 42"
)

// errNoOutput is a known limit of an adapter that works otherwise.
var errNoOutput = errors.New("it debugs, but with no output")

// A trial is a program to debug, and what a working debugger makes of it.
type trial struct {
	request sessions.StartRequest
	verify  func(context.Context, debugger.Observation) error
	// prints is a part of its output.
	prints string
	proves string
}

// compiledTrial builds a C program in dir, to stop in it and read a variable.
func compiledTrial(ctx context.Context, dir string) (trial, error) {
	compiler := findCompiler()
	if compiler == nil {
		return trial{}, errors.New("no C compiler was found")
	}
	source, program := filepath.Join(dir, "probe.c"), filepath.Join(dir, "probe")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if err := os.WriteFile(source, []byte(probeSource), 0o600); err != nil {
		return trial{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	build := exec.CommandContext(ctx, compiler[0], append(compiler[1:], "-g", "-O0", "-o", program, source)...)
	build.Dir, build.WaitDelay = dir, time.Second
	if output, err := build.CombinedOutput(); err != nil {
		return trial{}, fmt.Errorf("%s cannot build a C program (%w) %.500s", compiler[0], err, bytes.TrimSpace(output))
	}
	return trial{
		request: sessions.StartRequest{
			Request:     sessions.Request{File: program},
			Breakpoints: []string{fmt.Sprintf("%s:%d", source, probeLine)},
			Expressions: []string{"answer"},
		},
		verify: verifyStop,
		prints: probeOutput,
		proves: "stopped at a breakpoint in a C program, and read a variable",
	}, nil
}

// findCompiler returns a command, since CC may hold arguments, as in "zig cc".
func findCompiler() []string {
	for _, candidate := range []string{os.Getenv("CC"), "cc", "gcc", "clang"} {
		if words := strings.Fields(candidate); len(words) > 0 {
			if _, err := exec.LookPath(words[0]); err == nil {
				return words
			}
		}
	}
	return nil
}

func verifyStop(ctx context.Context, seen debugger.Observation) error {
	switch {
	case seen.Scene == nil:
		return fmt.Errorf("the program did not stop at its breakpoint: %s", outcome(seen.Status))
	case seen.Shown.Line != probeLine:
		return fmt.Errorf("the program stopped at line %d of %s, not at its breakpoint", seen.Shown.Line, seen.Shown.Function)
	case len(seen.Watches) != 1:
		return errors.New("the program stopped, but its variable was not read")
	case seen.Watches[0].Text != "42":
		return fmt.Errorf("a variable that holds 42 was read as %q", seen.Watches[0].Text)
	}
	if !seen.Session.Profile.Scripted {
		return nil
	}
	_, err := indebugger.Moment.Run(ctx, seen.Stop.Script(), indebugger.Nothing{})
	return err
}

// readyMadeTrial runs an executable that is sure to be there. macOS lets us debug only our own.
// Linux has one with a single thread, which is the surer test: a Go program starts threads even as it exits.
func readyMadeTrial() (trial, error) {
	program, arguments, prints := "/bin/sh", []string{"-c", "echo printed"}, "printed"
	if runtime.GOOS != "linux" {
		self, err := os.Executable()
		if err != nil {
			return trial{}, fmt.Errorf("cannot find this program's own file: %w", err)
		}
		program, arguments, prints = self, []string{"--version"}, "debugger-mcp"
	}
	return trial{
		request: sessions.StartRequest{Request: sessions.Request{File: program, Args: arguments}, StopOnEntry: new(false)},
		verify: func(_ context.Context, seen debugger.Observation) error {
			if code := seen.Status.ExitCode; code == nil || *code != 0 {
				return fmt.Errorf("the program did not run to its end: %s", outcome(seen.Status))
			}
			return nil
		},
		prints: prints,
		proves: fmt.Sprintf("ran `%s %s` under the debugger, to its exit", filepath.Base(program), strings.Join(arguments, " ")),
	}, nil
}

func outcome(status debugger.Status) string {
	if status.State == debugger.Exited {
		return status.Ending()
	}
	return fmt.Sprintf("it is %s", status.State)
}

// run takes the same path as start_debugging.
func (t trial) run(ctx context.Context, installed adapter.Installed, dir string) error {
	manager := sessions.NewManager(sessions.Config{Workspace: dir, Adapter: installed.Path})
	defer manager.Close()
	ctx, cancel := context.WithTimeoutCause(ctx, stepLimit+5*time.Second, errors.New("the adapter did not answer"))
	defer cancel()
	t.request.Where, t.request.Adapter = sessions.Headless, installed.Name
	session, err := manager.Start(ctx, t.request)
	if err != nil {
		return err
	}
	seen, err := session.Follow(ctx, inspect.AnyStop, stepLimit)
	if err != nil {
		return err
	}
	if err := t.verify(ctx, seen); err != nil {
		return err
	}
	switch output := session.Output(inspect.Window{Count: 1}, t.prints); {
	case output.Elsewhere != "":
		return fmt.Errorf("%w. %s", errNoOutput, output.Elsewhere)
	case len(output.Lines) == 0:
		return fmt.Errorf("the program printed %q, which did not arrive", t.prints)
	}
	return nil
}
