package indebugger

import (
	"encoding/json"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
)

func captureLog(t *testing.T) *strings.Builder {
	t.Helper()
	var log strings.Builder
	before := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelError})))
	t.Cleanup(func() { slog.SetDefault(before) })
	return &log
}

func TestDecodeAnswer(t *testing.T) {
	for _, test := range []struct {
		name, output string
		moment       string
		failure      Failure
		bug          string
		logged       []string
	}{
		{name: "answer", output: `{"moment":"1"}` + "\n", moment: "1"},
		{name: "after a warning", output: "warning: old\n" + `{"moment":"1"}`, moment: "1"},
		{name: "a value like a key", output: `{"moment":"bug"}`, moment: "bug"},
		{name: "answer with a traceback", output: `{"moment":"1","tracebacks":["first"]}`, moment: "1", logged: []string{"first"}},
		{name: "failure", output: `{"failure":"no such thread"}`, failure: "no such thread"},
		{name: "failure with a traceback", output: `{"tracebacks":["first"],"failure":"no"}`, failure: "no", logged: []string{"first"}},
		{name: "bug", output: `{"bug":"TypeError: x","tracebacks":["first","second"]}`, bug: "TypeError: x", logged: []string{"first", "second"}},
		{name: "silence", bug: "no answer", logged: []string{"no answer"}},
		{name: "LLDB's error", output: "error: not a command", bug: "not a command", logged: []string{"not a command"}},
		{name: "null", output: "null", bug: "no answer", logged: []string{"null"}},
		{name: "cut short", output: `{"moment":"1`, bug: "no answer", logged: []string{"unexpected end"}},
		{name: "wrong type", output: `{"moment":1}`, bug: "no answer", logged: []string{"cannot unmarshal"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			log := captureLog(t)
			var answer MomentAnswer
			err := DecodeAnswer(test.output, &answer)
			failure, _ := errors.AsType[Failure](err)
			bug, isBug := errors.AsType[Bug](err)
			if answer.Moment != test.moment || failure != test.failure || isBug != (test.bug != "") || !strings.Contains(string(bug), test.bug) {
				t.Errorf("got %+v, %#v", answer, err)
			}
			lines := slices.Collect(strings.Lines(log.String()))
			if !slices.EqualFunc(lines, test.logged, strings.Contains) {
				t.Errorf("logged %q, want %q", lines, test.logged)
			}
		})
	}
}

func TestAnUnwantedAnswerIsStillChecked(t *testing.T) {
	captureLog(t)
	if err := DecodeAnswer(`{"moment":"1"}`, nil); err != nil {
		t.Error(err)
	}
	if err := DecodeAnswer(`{"moment":`, nil); !errors.As(err, new(Bug)) {
		t.Errorf("got %#v, want a Bug", err)
	}
}

func TestARequestHoldsNoNullList(t *testing.T) {
	places := []Place{{Function: "main"}}
	text := Trace.With(TraceRequest{Places: places}).encode()
	if !json.Valid([]byte(text)) || strings.Contains(text, "null") || !strings.Contains(text, `"paths":[]`) || !strings.Contains(text, `"suspend":[]`) {
		t.Errorf("the request is %s", text)
	}
	if places[0].Paths != nil {
		t.Error("encoding changed the caller's request")
	}
	const want = `{"op":"stop","thread":7,"frame":0,"timeout":0}`
	if got := Stop.With(StopRequest{Frame: Frame{Thread: 7}}).encode(); got != want {
		t.Errorf("an optional list is not left out: %s", got)
	}
}

func BenchmarkDecodeAnswer(b *testing.B) {
	values := slices.Repeat([]Value{{Name: "order", Type: "struct order", Text: `{id = 7, name = "tea"}`, Handle: 3}}, 20)
	output, _ := json.Marshal(StopAnswer{VariablesAnswer: VariablesAnswer{Values: values}})
	for b.Loop() {
		if err := DecodeAnswer(string(output), new(StopAnswer)); err != nil {
			b.Fatal(err)
		}
	}
}
