package launch

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// editorPath is a value of cppdbg's sourceFileMap: a path, or an object that holds one.
type editorPath string

func (p *editorPath) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(p)) == nil {
		return nil
	}
	return json.Unmarshal(data, &struct{ EditorPath *string }{(*string)(p)})
}

// sourceFileMap holds the local folder of each that was built.
type sourceFileMap map[string]editorPath

func (m sourceFileMap) pairs() (entries pairs) {
	for _, built := range slices.Backward(slices.Sorted(maps.Keys(m))) { // a folder before its parent
		entries = append(entries, built+"="+string(m[built]))
	}
	return entries
}

// An outputFile is opened once, however many streams go to it.
type outputFile struct {
	path    string
	appends bool
}

// redirections holds what a shell would make of the operators in a command. Each that is unset leaves its stream alone.
type redirections struct {
	input string
	// outputs is indexed by descriptor.
	outputs [3]*outputFile
	// opened also holds the files that a later operator has replaced.
	opened []*outputFile
}

var (
	redirection = regexp.MustCompile(`^(\d*|&)(<[<>&]*|>[>&|]?)([^<>]*)`)
	// A word with an operator in it, after the start, as in "-v>log".
	wordBeforeOperator = regexp.MustCompile(`^[^<>"'\\]*[^<>"'\\\d&][<>]`)
)

// takeRedirections splits the args of a cppdbg entry, which gives them to a shell. It quotes only those
// that have a blank or a parenthesis. Paths are taken against dir.
func takeRedirections(args []string, dir string) (rest []string, r redirections, err error) {
	for queue := slices.Clone(args); len(queue) > 0; {
		word := queue[0]
		queue = queue[1:]
		match := redirection.FindStringSubmatch(word)
		switch before := wordBeforeOperator.FindString(word); {
		case word == "|":
			return nil, r, needsEditor("its args hold a pipe")
		case strings.ContainsAny(word, " \t()") || (match == nil && before == ""):
			rest = append(rest, word)
			continue
		case match == nil:
			rest, queue = append(rest, before[:len(before)-1]), slices.Insert(queue, 0, word[len(before)-1:])
			continue
		}
		target := match[3]
		if len(match[0]) < len(word) {
			queue = slices.Insert(queue, 0, word[len(match[0]):])
		} else if target == "" && len(queue) > 0 {
			target, queue = queue[0], queue[1:]
		}
		if unquoted, open := shellWords(target); len(unquoted) == 1 && open == "" && strings.ContainsAny(target, `"'`) {
			target = unquoted[0]
		}
		if target == "" {
			return nil, r, fmt.Errorf("in its args, %s has no file after it; add one, or correct launch.json", match[1]+match[2])
		}
		if !r.add(match[1], match[2], target, dir) {
			return nil, r, needsEditor("its args hold the redirection " + match[1] + match[2] + target)
		}
	}
	return rest, r, nil
}

// add applies one operator, if it can be followed.
func (r *redirections) add(descriptor, operator, target, dir string) bool {
	streams := map[string][]int{"": {1}, "1": {1}, "2": {2}, "&": {1, 2}}[descriptor]
	var file *outputFile
	switch {
	case operator == "<" && (descriptor == "" || descriptor == "0"):
		r.input = Abs(dir, target)
		return true
	case operator == ">&" && (target == "1" || target == "2"):
		file = r.outputs[target[0]-'0']
	case operator == ">" || operator == ">|" || operator == ">>":
		file = &outputFile{Abs(dir, target), operator == ">>"}
		r.opened = append(r.opened, file)
	default:
		return false
	}
	for _, stream := range streams {
		r.outputs[stream] = file
	}
	return streams != nil
}

// applyTo creates the files, as a shell does before it starts the program.
func (r redirections) applyTo(plan *adapter.Launch) error {
	for _, file := range r.opened {
		var descriptors []int
		for descriptor, output := range r.outputs {
			if output == file {
				descriptors = append(descriptors, descriptor)
			}
		}
		switch {
		case len(descriptors) == 0:
		case !file.appends && slices.Equal(descriptors, []int{1}):
			plan.Stdout = file.path
		case !file.appends && slices.Equal(descriptors, []int{2}):
			plan.Stderr = file.path
		case runtime.GOOS != "linux" || runtime.GOARCH != "amd64": // LLDB opens a file anew for each stream, and empties it
			return needsEditor("its args append to a file, or send two streams to one")
		default:
			plan.Appending = append(plan.Appending, adapter.Appending{Path: file.path, Descriptors: descriptors})
		}
		if err := file.create(); err != nil {
			return fmt.Errorf("its args send output to a file that cannot be written: %w; create its folder, or correct launch.json", err)
		}
	}
	return nil
}

func (f *outputFile) create() error {
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // opening a pipe would wait for its reader
	}
	flags := os.O_WRONLY | os.O_CREATE
	if !f.appends {
		flags |= os.O_TRUNC
	}
	file, err := os.OpenFile(f.path, flags, 0o666) //nolint:gosec // the umask decides, as in a shell
	if err != nil {
		return err
	}
	return file.Close()
}
