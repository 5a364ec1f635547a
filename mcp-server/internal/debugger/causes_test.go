package debugger

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

func TestTheCauseOfAStop(t *testing.T) {
	breakpoint := func(id int, condition string, persons bool) Breakpoint {
		return Breakpoint{BreakpointSpec: BreakpointSpec{Place: Place{Path: "a.c", Line: id}, Condition: condition}, Persons: persons, Binding: Binding{AdapterIDs: []int{id}}}
	}
	const plain, ruled, persons, unlisted = 1, 2, 3, 4
	listed := []Breakpoint{breakpoint(plain, "", false), breakpoint(ruled, "n > 1", false), breakpoint(persons, "n > 1", true)}
	at := func(thread, hit int, verdicts ...bool) threadsPart {
		part := threadsPart{ID: thread, Kind: "breakpoint", Hit: []int{hit}}
		for _, stop := range verdicts {
			part.Verdicts = append(part.Verdicts, verdict{listed[hit-1].Rule(), stop})
		}
		return part
	}
	changed := circumstances{changed: []Place{listed[ruled-1].Place}}
	moved := at(7, ruled, true)
	moved.Verdicts[0].At = "a.c:1"
	for name, c := range map[string]struct {
		threads []threadsPart
		led     circumstances
		want    string
	}{
		"a rule that passed, and a real hit": {[]threadsPart{at(7, ruled, false), at(8, plain)}, circumstances{}, "breakpoint 8 [1]"},
		"two real hits":                      {[]threadsPart{at(6, plain), at(7, ruled, true)}, circumstances{}, "breakpoint 7 [2]"},
		"a step beside a rule that passed":   {[]threadsPart{at(7, ruled, false)}, circumstances{stepper: 9}, "step 9 []"},
		"a pause at an undecided hit":        {[]threadsPart{at(7, ruled)}, circumstances{paused: true}, "pause 7 []"},
		"a pause overtaken by a real hit":    {[]threadsPart{at(7, ruled, true)}, circumstances{paused: true}, "breakpoint 7 [2]"},
		"a half-set breakpoint":              {[]threadsPart{at(7, ruled)}, changed, "step 7 []"},
		"the person's rule after a change":   {[]threadsPart{at(7, persons)}, changed, "breakpoint 7 [3]"},
		"a raw breakpoint after a change":    {[]threadsPart{at(7, unlisted)}, changed, "breakpoint 7 [4]"},
		"a hit that only seems old":          {[]threadsPart{{ID: 7, Hit: []int{plain}, Held: true}}, circumstances{}, "breakpoint 7 [1]"},
		"an old hit beside a step":           {[]threadsPart{{ID: 7, Hit: []int{plain}, Held: true}}, circumstances{stepper: 9}, "step 9 []"},
		"a hit whose line has moved":         {[]threadsPart{moved}, changed, "breakpoint 7 [2]"},
		"a breakpoint that left no trace":    {[]threadsPart{at(7, ruled, false)}, circumstances{}, "breakpoint 7 []"},
		"the end of someone else's step":     {[]threadsPart{at(7, ruled, false), {ID: 8, Kind: "stepped"}}, circumstances{}, "step 8 []"},
		"a crash beside a rule that passed":  {[]threadsPart{at(7, ruled, false), {ID: 8, Kind: "other"}}, circumstances{}, "exception 8 []"},
	} {
		parts := stopParts{Threads: c.threads, StepperLives: c.led.stepper != 0}
		event := parts.cause(StopEvent{Reason: "breakpoint", ThreadID: 7}, c.led, listed)
		if got := fmt.Sprint(event.Reason, " ", event.ThreadID, " ", event.Hit); got != c.want {
			t.Errorf("%s: the cause is %s, want %s", name, got, c.want)
		}
	}
}

// removedHitBackend stands at a breakpoint that has been deleted.
type removedHitBackend struct {
	Backend
	session *Session
}

func (*removedHitBackend) Breakpoints() []Breakpoint { return nil }

func (*removedHitBackend) Command(context.Context, int, string, *int) (string, error) {
	answer, err := json.Marshal(stopParts{Threads: []threadsPart{{ID: 7, Kind: "deleted"}}})
	return string(answer), err
}

func (b *removedHitBackend) Request(_ context.Context, stop int, _ string, _, _ any) error {
	b.session.Update(Status{State: Running, Stop: stop})
	return nil
}

func TestAChangeDoesNotLeaveARunningProgramStopped(t *testing.T) {
	for persons, want := range map[string]State{"continue": Running, "next": Stopped} {
		synctest.Test(t, func(t *testing.T) {
			backend := &removedHitBackend{}
			session := NewEngine().NewSession(Info{Profile: adapter.ForDebugType("lldb")}, backend)
			backend.session = session
			move := Move{Number: 1, Command: persons, ByPerson: true}
			session.Update(Status{State: Running, Stop: 1, Move: move})
			end, err := session.BeginChange(t.Context(), []Place{{Function: "main"}})
			if err != nil {
				t.Fatal(err)
			}
			session.Update(Status{State: Stopped, Stop: 2, Move: move, Event: StopEvent{Reason: "breakpoint", ThreadID: 7}})
			end()
			if synctest.Wait(); session.Status().State != want {
				t.Errorf("after the person's %s, it is %s, want %s", persons, session.Status().State, want)
			}
		})
	}
}
