package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// task is an entry of tasks.json.
type task struct {
	Label, Type, Command string
	Args                 []any
	DependsOn            any
	Group                any
	IsBackground         bool
	Options              object
}

func (t task) isDefaultBuild() bool {
	group, _ := t.Group.(object)
	return group["kind"] == "build" && group["isDefault"] == true
}

// taskList plans the commands of a task and of those that it depends on.
type taskList struct {
	variables
	tasks   []task
	shared  object // the file's own options
	planned []string
	steps   []tool
}

// runTask runs nothing unless all of it can run without the editor.
func runTask(ctx context.Context, v variables, label string) error {
	var file struct {
		Tasks   []object
		Options object
	}
	if err := readSettings(filepath.Join(v.folder, ".vscode", "tasks.json"), &file); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	list := taskList{variables: v, shared: file.Options}
	for _, fields := range file.Tasks {
		var t task
		if err := decode(forThisSystem(fields), &t); err != nil {
			t = task{Label: fmt.Sprint(fields["label"]), Type: "an unusual shape"}
		}
		list.tasks = append(list.tasks, t)
	}
	if err := list.plan(label); err != nil {
		return err
	}
	for _, step := range list.steps {
		if _, err := step.run(ctx); err != nil {
			return fmt.Errorf("preLaunchTask %q: %w", label, err)
		}
	}
	return nil
}

func (l *taskList) plan(label string) error {
	at := slices.IndexFunc(l.tasks, func(t task) bool { return t.Label == label || (label == "${defaultBuildTask}" && t.isDefaultBuild()) })
	if at < 0 {
		var labels []string
		for _, t := range l.tasks {
			labels = append(labels, t.Label)
		}
		return needsEditor(fmt.Sprintf("it needs the task %q, not one of tasks.json's %q", label, labels))
	}
	t := l.tasks[at]
	if slices.Contains(l.planned, t.Label) {
		return nil
	}
	l.planned = append(l.planned, t.Label)
	dependencies, isList := t.DependsOn.([]any)
	if !isList && t.DependsOn != nil {
		dependencies = []any{t.DependsOn}
	}
	for _, dependency := range dependencies {
		if err := l.plan(fmt.Sprint(dependency)); err != nil {
			return err
		}
	}
	if t.Command == "" && t.Type == "" {
		return nil // it only gathers others
	}
	step, err := l.step(t)
	l.steps = append(l.steps, step)
	return err
}

func (l *taskList) step(t task) (step tool, err error) {
	var options struct {
		Cwd   string
		Env   map[string]string
		Shell struct{ Executable string }
	}
	for _, layer := range []object{l.shared, t.Options} {
		expanded, err := l.expand(layer)
		if err = cmp.Or(err, decode(expanded, &options)); err != nil {
			return step, err
		}
	}
	step = tool{dir: Abs(l.folder, options.Cwd), env: entriesOf(options.Env)}
	words := []any{t.Command}
	for _, argument := range t.Args {
		text, _ := argumentOf(argument)
		words = append(words, text)
	}
	switch {
	case t.IsBackground:
		return step, needsEditor(fmt.Sprintf("it needs the background task %q", t.Label))
	case (t.Type == "shell" || t.Type == "cppbuild") && runtime.GOOS != "windows":
		step.argv, err = l.inShell(t, options.Shell.Executable)
		return step, err
	case t.Type == "cargo":
		words = append([]any{"cargo"}, words...)
	case t.Type != "process" && t.Type != "":
		return step, needsEditor(fmt.Sprintf("it needs the task %q of type %s", t.Label, t.Type))
	}
	expanded, err := l.expand(words)
	return step, cmp.Or(err, decode(expanded, &step.argv))
}

// argumentOf reads a task's argument, which is a value, or an object that also says how a shell is to get it.
func argumentOf(argument any) (text, quoting string) {
	if quoted, isObject := argument.(object); isObject {
		quoting, _ = quoted["quoting"].(string)
		return asText(quoted["value"]), cmp.Or(quoting, "strong")
	}
	return asText(argument), ""
}

var escapeWord = strings.NewReplacer(" ", `\ `, `"`, `\"`, "'", `\'`).Replace

// inShell joins a command and its arguments as VS Code does, which quotes one that has a space, or that asks for it.
func (l *taskList) inShell(t task, shell string) ([]string, error) {
	if shell == "" {
		shell = "bash"
		if _, err := exec.LookPath(shell); err != nil {
			shell = "sh"
		}
	} else if !slices.Contains([]string{"sh", "bash", "dash", "zsh"}, filepath.Base(shell)) { // another quotes differently, or runs elsewhere
		return nil, needsEditor(fmt.Sprintf("it needs the task %q, whose shell is %s", t.Label, shell))
	}
	line := t.Command
	for _, argument := range t.Args {
		text, quoting := argumentOf(argument)
		switch split, _ := shellWords(text); {
		case quoting == "weak":
			text = `"` + text + `"`
		case quoting == "escape":
			text = escapeWord(text)
		case quoting != "" || len(split) != 1:
			text = shellQuote(text)
		}
		line += " " + text
	}
	line, err := l.expandForShell(strings.TrimSpace(line))
	return []string{shell, "-c", line}, err
}
