package investigate

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// surveyLimit keeps a program with thousands of threads from holding up the report of a pause.
const surveyLimit = 15 * time.Second

// quickSurveyLimit is for the survey that comes before that report's own.
const quickSurveyLimit = 3 * time.Second

// Pause interrupts a program, and shows a busy one in its loop. One with a deadlock stays where it stopped.
func Pause(ctx context.Context, session *debugger.Session, wait time.Duration) (debugger.Observation, error) {
	return session.PauseInLoop(ctx, wait, func(stop *debugger.Stop) bool {
		ctx, cancel := context.WithTimeout(ctx, quickSurveyLimit)
		defer cancel()
		threads, err := stop.Threads(ctx)
		return err != nil || len(Deadlocks(threads.All)) > 0
	})
}

// explainHang adds the other threads to the report of a stop that no thread caused.
// A core file gets them only for a deadlock: a hung program is often killed to make one.
func explainHang(ctx context.Context, scene *debugger.Scene) {
	interrupted := scene.Stop.Cause == debugger.CausePause || scene.Stop.Cause == debugger.CauseAttach
	if !interrupted && scene.Stop.Session.Origin != debugger.CoreFile {
		return
	}
	if frames := scene.Stack.Frames; interrupted && len(frames) > 0 && strings.Contains(frames[0].Function, "DbgBreakPoint") {
		scene.Details = append(scene.Details, "Windows pauses a program in a thread of its own, so give threadId to read or step another. "+
			"Its locks are not read, so a deadlock is not ruled out.")
	}
	ctx, cancel := context.WithTimeout(ctx, surveyLimit)
	defer cancel()
	threads, err := scene.Stop.Threads(ctx)
	if err != nil {
		slog.Debug("the threads could not be read", "error", err)
		scene.Details = append(scene.Details, "The other threads could not be read, so a deadlock is not ruled out; try list_threads.")
		return
	}
	if interrupted || len(Deadlocks(threads.All)) > 0 {
		scene.Threads = threads
	}
}

// A Deadlock is threads that can never go on. Each waits for the next and the
// last for the first, unless it is one thread whose lock's holder is gone.
type Deadlock []inspect.Thread

// Deadlocks finds the waits that cannot end. One with a time limit, or for an unknown holder, can.
func Deadlocks(threads []inspect.Thread) (deadlocks []Deadlock) {
	blocked := map[int]inspect.Thread{}
	for _, thread := range threads {
		if wait := thread.Wait; wait != nil && wait.Holder != 0 && !wait.Timed {
			blocked[thread.ID] = thread
		}
	}
	abandoned := map[uint64]bool{}
	for _, start := range threads {
		var chain Deadlock
		// Threads leave the map as they are visited, so each is in one chain only.
		for thread, found := blocked[start.ID]; found; thread, found = blocked[thread.Wait.Holder] {
			chain = append(chain, thread)
			delete(blocked, thread.ID)
		}
		if len(chain) == 0 {
			continue
		}
		last := chain[len(chain)-1].Wait
		if first := slices.IndexFunc(chain, func(t inspect.Thread) bool { return t.ID == last.Holder }); first >= 0 {
			deadlocks = append(deadlocks, fromLowestID(chain[first:]))
		} else if last.HolderGone && !abandoned[last.Address] {
			abandoned[last.Address] = true
			deadlocks = append(deadlocks, chain[len(chain)-1:])
		}
	}
	return deadlocks
}

// fromLowestID makes a cycle read the same wherever the search entered it.
func fromLowestID(cycle Deadlock) Deadlock {
	lowest := 0
	for i, thread := range cycle {
		if thread.ID < cycle[lowest].ID {
			lowest = i
		}
	}
	return slices.Concat(cycle[lowest:], cycle[:lowest])
}
