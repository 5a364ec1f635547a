// Package indebugger holds the code that runs inside a debugger, and the Go side of its contract.
//
// Each operation's request and answer are the types in this package, from which the Python types are generated.
package indebugger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
)

// Operation is one thing that the LLDB script can be asked.
type Operation[Request, Answer any] struct{ name string }

// Nothing is the request or answer of an operation that has none.
type Nothing struct{}

// A Call is an operation with its request.
type Call struct {
	Operation string
	Request   any
}

// Runner gives a call to the script, and returns what that printed.
type Runner func(ctx context.Context, call Call) (output string, err error)

// With returns the call of the operation with a request.
func (o Operation[Request, Answer]) With(request Request) Call { return Call{o.name, request} }

// IsCalledBy reports whether a command of the script's is a call of the operation.
func (o Operation[Request, Answer]) IsCalledBy(command string) bool {
	return strings.Contains(command, `"op":"`+o.name+`"`)
}

// Run calls the operation, and decodes its answer.
func (o Operation[Request, Answer]) Run(ctx context.Context, run Runner, request Request) (answer Answer, err error) {
	output, err := run(ctx, o.With(request))
	if err == nil {
		err = DecodeAnswer(output, &answer)
	}
	return answer, err
}

// Failure is the script's refusal of a request, in words for the agent.
type Failure string

func (f Failure) Error() string { return string(f) }

// Bug is an exception that the script did not expect, or output that is no answer. The request is not at fault.
type Bug string

func (b Bug) Error() string {
	return fmt.Sprintf("internal error in debugger-mcp's LLDB script, not a fault of this request (%s); "+
		"try again, or use debugger_executeLldbCommand instead, and report it with debugger-mcp's log", string(b))
}

// outcome holds the keys that any operation's output may have.
type outcome struct {
	Failure Failure `json:"failure"`
	Bug     Bug     `json:"bug"`
	// Tracebacks also come with an answer, where an exception spoiled only one of its values.
	Tracebacks []string `json:"tracebacks"`
}

// mayHaveOutcome spares an ordinary answer, which every step waits for, a second decoding.
func mayHaveOutcome(line string) bool {
	return strings.Contains(line, `"failure"`) || strings.Contains(line, `"bug"`) || strings.Contains(line, `"tracebacks"`)
}

// DecodeAnswer reads the output of a call into answer, if that is not nil. An error is a Failure or a Bug.
func DecodeAnswer(output string, answer any) error {
	output = strings.TrimSpace(output)
	line := output[strings.LastIndexByte(output, '\n')+1:] // LLDB may print warnings first
	if !strings.HasPrefix(line, "{") {
		return noAnswer(output, errors.New("its last line is no JSON object"))
	}
	if answer == nil || mayHaveOutcome(line) {
		var result outcome
		if err := json.Unmarshal([]byte(line), &result); err != nil {
			return noAnswer(output, err)
		}
		for _, traceback := range result.Tracebacks {
			slog.Error("an exception in the LLDB script", "traceback", traceback)
		}
		switch {
		case result.Bug != "":
			return result.Bug
		case result.Failure != "":
			return result.Failure
		case answer == nil:
			return nil
		}
	}
	if err := json.Unmarshal([]byte(line), answer); err != nil {
		return noAnswer(output, err)
	}
	return nil
}

// FailureIn returns the refusal in what an adapter printed for its launch commands, or "".
func FailureIn(output string) string {
	for line := range strings.Lines(output) {
		var result outcome
		if strings.HasPrefix(line, `{"failure":`) && json.Unmarshal([]byte(line), &result) == nil {
			return string(result.Failure)
		}
	}
	return ""
}

func noAnswer(output string, cause error) Bug {
	slog.Error("the LLDB script gave no answer", "error", cause, "output", fmt.Sprintf("%.4000s", output))
	return Bug(fmt.Sprintf("it gave no answer, but %.300q", output))
}

// encode spells the call as the script reads it: the request's fields, and the operation as "op".
func (c Call) encode() string {
	var request strings.Builder
	encoder := json.NewEncoder(&request)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(withEmptyLists(reflect.ValueOf(c.Request)).Interface()) // requests hold only strings, numbers and lists
	fields := strings.TrimSpace(strings.TrimPrefix(request.String(), "{"))
	if fields != "}" {
		fields = "," + fields
	}
	return fmt.Sprintf(`{"op":%q%s`, c.Operation, fields)
}

// withEmptyLists copies a value, with an empty slice for each nil one. JSON would spell that null, which is no list in Python.
func withEmptyLists(value reflect.Value) reflect.Value {
	switch kind := value.Kind(); {
	case kind == reflect.Slice:
		list := reflect.MakeSlice(value.Type(), value.Len(), value.Len())
		for i := range value.Len() {
			list.Index(i).Set(withEmptyLists(value.Index(i)))
		}
		return list
	case kind == reflect.Struct:
		fields := reflect.New(value.Type()).Elem()
		for i := range value.NumField() {
			fields.Field(i).Set(withEmptyLists(value.Field(i)))
		}
		return fields
	case kind == reflect.Pointer && !value.IsNil():
		pointer := reflect.New(value.Type().Elem())
		pointer.Elem().Set(withEmptyLists(value.Elem()))
		return pointer
	default:
		return value
	}
}
