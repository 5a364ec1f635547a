package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// bare debugs a fixture with nothing between it and the adapter.
type bare struct {
	*dapClient
	program *fixture
	config  object
	thread  int
}

// launchBare starts an adapter, and runs the program to its mark "start".
func (l *lab) launchBare(program *fixture, args ...string) (*bare, error) {
	client, err := startDAP(l.ctx, l.adapterPath, l.workspace.Dir, l.home)
	if err != nil {
		return nil, err
	}
	b := &bare{dapClient: client, program: program, config: object{"program": program.Path, "args": args}}
	if err := b.launch(); err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

func (b *bare) launch() error {
	err := b.call("initialize", object{
		"adapterID": "bench", "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true, "supportsVariableType": true,
	}, nil)
	if err != nil {
		return err
	}
	// Its response comes only after configurationDone.
	if _, err := b.send("launch", b.config); err != nil {
		return err
	}
	if err := b.await("initialized", nil); err != nil {
		return err
	}
	if err := b.breakAtStart(); err != nil {
		return err
	}
	return b.move("configurationDone", object{}, b.program.lines["start"])
}

func (b *bare) breakAtStart(others ...object) error {
	return b.call("setBreakpoints", object{
		"source": object{"path": b.program.Source}, "breakpoints": append(others, object{"line": b.program.lines["start"]}),
	}, nil)
}

func (b *bare) step(line int) error { return b.move("next", object{"threadId": b.thread}, line) }

func (b *bare) continueToStart() error {
	return b.move("continue", object{"threadId": b.thread}, b.program.lines["start"])
}

// move resumes, and reads the stack, the scopes and the locals of the stop, which must be at line.
func (b *bare) move(command string, arguments object, line int) error {
	if err := b.call(command, arguments, nil); err != nil {
		return err
	}
	var stopped struct{ ThreadID int }
	if err := b.await("stopped", &stopped); err != nil {
		return err
	}
	b.thread = stopped.ThreadID
	var stack struct{ StackFrames []struct{ ID, Line int } }
	if err := b.call("stackTrace", object{"threadId": b.thread, "levels": 20}, &stack); err != nil {
		return err
	}
	if len(stack.StackFrames) == 0 || stack.StackFrames[0].Line != line {
		return fmt.Errorf("the bare %s stopped at %+v, want line %d", command, stack, line)
	}
	var frame struct {
		Scopes []struct{ VariablesReference int }
	}
	if err := b.call("scopes", object{"frameId": stack.StackFrames[0].ID}, &frame); err != nil {
		return err
	}
	if len(frame.Scopes) == 0 {
		return errors.New("the bare adapter gave no scopes")
	}
	var locals struct{ Variables []variable }
	if err := b.call("variables", object{"variablesReference": frame.Scopes[0].VariablesReference}, &locals); err != nil {
		return err
	}
	return checkLocals(locals.Variables)
}

type variable struct{ Name, Value string }

// checkLocals looks for the local that every fixture has.
func checkLocals(locals []variable) error {
	if !slices.Contains(locals, variable{"count", "3"}) {
		return fmt.Errorf("the bare adapter's locals are %+v, want count = 3", locals)
	}
	return nil
}

// trace logs i and total in each round, up to the start of the next loop, and takes the logpoint away.
func (b *bare) trace(hits int) error {
	clear(b.events)
	if err := b.breakAtStart(object{"line": b.program.lines["add"], "logMessage": "hit {i} | {total}"}); err != nil {
		return err
	}
	if err := b.continueToStart(); err != nil {
		return err
	}
	for seen := 0; seen < hits; {
		var event struct{ Output string }
		if err := b.await("output", &event); err != nil {
			return err
		}
		if values, logged := strings.CutPrefix(strings.TrimSpace(event.Output), "hit "); logged {
			if values != tracedValues(seen) {
				return fmt.Errorf("the bare logpoint printed %q, want %q", values, tracedValues(seen))
			}
			seen++
		}
	}
	return b.breakAtStart()
}
