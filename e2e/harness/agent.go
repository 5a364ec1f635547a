package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The budget that every reply must keep.
const (
	maxReplyBytes = 8000
	maxReplyLines = 250
)

// AgentOptions says how the sidecar is started.
type AgentOptions struct {
	Home  string   // where it looks for windows; required, so that it never finds the user's own
	Dir   string   // its working directory; Home if empty
	Env   []string // KEY=value
	Flags []string
	Bare  bool // inherit no variable, as under some clients
	// Binary is an installed sidecar, to run in place of the one built from the checkout.
	Binary string
	// Client takes the notifications that a test wants.
	Client *mcp.ClientOptions
}

// Command prepares the built sidecar, for a caller that runs it without MCP.
func (o AgentOptions) Command(ctx context.Context) (*exec.Cmd, error) {
	if o.Home == "" {
		return nil, errors.New("AgentOptions.Home is empty: give Editor.Home or a temporary folder")
	}
	binary := o.Binary
	if binary == "" {
		var err error
		if binary, err = Sidecar(); err != nil {
			return nil, err
		}
	}
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return o.Bare || strings.HasPrefix(entry, "DEBUGGERMCP_") || strings.HasPrefix(entry, "CLAUDE_PROJECT_DIR=")
	})
	if !o.Bare {
		inherited = append(inherited, CachedBytecode()...)
	}
	cmd := exec.CommandContext(ctx, binary, o.Flags...)
	// By default the race detector delays every exit by a second.
	cmd.Env = slices.Concat(inherited, []string{"HOME=" + o.Home, "GORACE=atexit_sleep_ms=0"}, o.Env)
	if runtime.GOOS == "windows" {
		cmd.Env = append(cmd.Env, "USERPROFILE="+o.Home)
	}
	cmd.Dir = o.Dir
	if cmd.Dir == "" {
		cmd.Dir = o.Home
	}
	return cmd, nil
}

// An Agent is an MCP client with its own sidecar process.
type Agent struct {
	Session *mcp.ClientSession // for all but tool calls
	Process *os.Process
	stderr  logBuffer
}

// Args are the arguments of a tool call.
type Args = map[string]any

// A Reply is what a tool answered.
type Reply struct {
	Text    string
	IsError bool
}

// StartAgent starts the sidecar and completes the MCP handshake.
func StartAgent(ctx context.Context, options AgentOptions) (*Agent, error) {
	// Close ends the process, so that its exit status means something.
	cmd, err := options.Command(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	agent := &Agent{}
	cmd.Stderr = &agent.stderr
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "harness", Version: "1.0.0"}, options.Client)
	if agent.Session, err = client.Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil); err != nil {
		return nil, fmt.Errorf("connecting to the sidecar: %w; its log:\n%s", err, agent.Stderr())
	}
	agent.Process = cmd.Process
	return agent, nil
}

// Call calls a tool. A tool error is a Reply; the error is for a call that
// failed, or a reply that is not one text block within the budget.
func (a *Agent) Call(ctx context.Context, tool string, args Args) (Reply, error) {
	if testing.Testing() {
		return a.callPatiently(ctx, tool, args)
	}
	return a.call(ctx, tool, args)
}

func (a *Agent) call(ctx context.Context, tool string, args Args) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	defer cancel()
	if args == nil {
		args = Args{}
	}
	result, err := a.Session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return Reply{}, fmt.Errorf("calling %s: %w", tool, err)
	}
	text, err := replyText(result)
	if err != nil {
		return Reply{}, fmt.Errorf("the reply of %s %w", tool, err)
	}
	return Reply{Text: text, IsError: result.IsError}, nil
}

func replyText(result *mcp.CallToolResult) (string, error) {
	if result.StructuredContent != nil {
		return "", errors.New("has structuredContent, which some clients show in place of the text")
	}
	if len(result.Content) != 1 {
		return "", fmt.Errorf("has %d blocks, want one", len(result.Content))
	}
	block, ok := result.Content[0].(*mcp.TextContent)
	if !ok {
		return "", fmt.Errorf("is a %T, want text", result.Content[0])
	}
	lines := strings.Count(strings.TrimSuffix(block.Text, "\n"), "\n") + 1
	if len(block.Text) > maxReplyBytes || lines > maxReplyLines {
		return "", fmt.Errorf("has %d bytes in %d lines, over the budget of %d in %d", len(block.Text), lines, maxReplyBytes, maxReplyLines)
	}
	return block.Text, nil
}

// Stderr returns what the sidecar has logged so far.
func (a *Agent) Stderr() string { return a.stderr.String() }

// Close closes the sidecar's input, and fails unless it then exits cleanly.
func (a *Agent) Close() error {
	if err := a.Session.Close(); err != nil {
		return fmt.Errorf("the sidecar did not exit cleanly: %w", err)
	}
	if strings.Contains(a.Stderr(), "WARNING: DATA RACE") {
		return errors.New("the sidecar has a data race: see its log")
	}
	return nil
}
