package launch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

var (
	createCommand   = regexp.MustCompile(`^\s*(?:target\s+create|file)\s+(.*?)\s*$`)
	continueCommand = regexp.MustCompile(`^\s*(?:process\s+)?c(?:ont(?:inue)?)?\s*$`)
)

// stubCommands is what an entry's own commands do around its connection.
type stubCommands struct {
	program       string
	before, after []string
}

func (f entryFields) stubCommands() (found stubCommands, err error) {
	commands := slices.Concat(f.TargetCreateCommands, f.ProcessCreateCommands)
	for _, command := range slices.Concat(f.AttachCommands, f.LaunchCommands) {
		commands = append(commands, fmt.Sprint(command))
	}
	connected := false
	for _, command := range commands {
		switch created := createCommand.FindStringSubmatch(command); {
		case adapter.StubInCommand(command) != "":
			connected = true
		case created != nil && (strings.HasPrefix(created[1], "-") || strings.Contains(created[1], " --")):
			return found, needsEditor("it creates its target with options")
		case created != nil:
			found.program = strings.Trim(created[1], `"'`) // unquoted, a ${workspaceFolder} with a space is still one path
		case continueCommand.MatchString(command): // it would block the adapter, and the start resumes anyway
		case connected:
			found.after = append(found.after, command)
		default:
			found.before = append(found.before, command)
		}
	}
	return found, nil
}

// connect resolves an entry that names a stub. What it says of arguments and the environment is for the stub's side.
func (f entryFields) connect(request Request, built product, folder string) (plan adapter.Launch, commands stubCommands, err error) {
	if commands, err = f.stubCommands(); err != nil {
		return plan, commands, err
	}
	request.Configuration, request.Remote, request.File = "", f.stub, cmp.Or(built.program, commands.program, f.Program)
	if request.File == "" {
		return plan, commands, errors.New("it names no program for the symbols; add one to launch.json")
	}
	if err = request.checkRemote(); err == nil {
		plan, err = Resolve(request, folder)
	}
	return plan, commands, err
}

// stubForEditor is nil unless the entry names a stub by an address that needs nothing of VS Code.
func (e *Entry) stubForEditor() *adapter.Stub {
	address, _ := e.variables.expand(adapter.StubIn(e.Configuration))
	text, _ := address.(string)
	stub, _ := parseStub(text, e.variables.folder) // LLDB may know more forms
	return stub
}
