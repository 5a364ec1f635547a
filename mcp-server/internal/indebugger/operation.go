// Package indebugger holds the code that runs inside a debugger, and the Go side of its contract.
//
// Each operation's request and answer are the types in this package, from which the Python types are generated.
package indebugger

import (
	"context"
	"encoding/json"
	"fmt"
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

// DecodeAnswer reads the output of a call into answer, if that is not nil.
func DecodeAnswer(output string, answer any) error {
	output = strings.TrimSpace(output)
	data := []byte(output[strings.LastIndexByte(output, '\n')+1:])
	var outcome struct{ Failure Failure }
	if err := json.Unmarshal(data, &outcome); err != nil {
		return Failure(fmt.Sprintf("the LLDB script gave no answer: %.300s", output))
	}
	if outcome.Failure != "" {
		return outcome.Failure
	}
	if answer == nil {
		return nil
	}
	return json.Unmarshal(data, answer)
}
