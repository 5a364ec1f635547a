package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/investigate"
)

const (
	// threadFrames is how many of a thread's frames are listed.
	threadFrames = 3
	// pauseGroups is how many groups of threads, and how many deadlocks, the report of a pause holds.
	pauseGroups = 4
	// idRanges is how many runs of thread ids a group spells out.
	idRanges = 6
)

// A threadGroup is threads that wait for the same thing in the same place.
type threadGroup struct {
	inspect.Thread // the first
	ids            []int
}

// Threads lists any deadlocks, then the other threads with equal stacks grouped.
func (w Writer) Threads(threads inspect.Threads, record Recorder) string {
	deadlocks := investigate.Deadlocks(threads.All)
	lines := []string{plural(len(threads.All), "thread")}
	for _, deadlock := range deadlocks {
		lines = append(lines, w.deadlock(deadlock)...)
	}
	others := outside(threads.All, slices.Concat(deadlocks...))
	if len(deadlocks) > 0 && len(others) > 0 {
		lines = append(lines, "The others:")
	}
	for _, group := range groupThreads(others) {
		lines = append(append(lines, groupHeading(group, record)), w.threadPlace(group.Thread, threadFrames)...)
	}
	if !threads.WaitsKnown {
		lines = append(lines, "This session gives only stacks, so who holds a lock is unknown.")
	}
	return strings.Join(lines, "\n")
}

// hang is what the report of a pause says of threads: any deadlock, which goes
// before the shown frame, and otherwise where the rest are, which goes after it.
func (w Writer) hang(scene *debugger.Scene) (before, after []string) {
	threads := scene.Threads.All
	deadlocks := investigate.Deadlocks(threads)
	for _, deadlock := range inspect.Of(inspect.Window{Count: pauseGroups}, deadlocks) {
		before = append(before, w.deadlock(deadlock)...)
	}
	if more := len(deadlocks) - pauseGroups; more > 0 {
		before = append(before, fmt.Sprintf("And %s: list_threads", plural(more, "more deadlock")))
	}
	index := slices.IndexFunc(threads, func(t inspect.Thread) bool { return t.ID == scene.Shown.ThreadID })
	if index < 0 {
		return before, nil
	}
	shown, deadlocked := threads[index], slices.Concat(deadlocks...)
	if len(deadlocks) > 0 || shown.Wait != nil {
		before = append(before, groupHeading(threadGroup{shown, []int{shown.ID}}, nil))
		if len(outside([]inspect.Thread{shown}, deadlocked)) == 0 {
			before[len(before)-1] = fmt.Sprintf("In thread %d:", shown.ID)
		}
	}
	others := outside(threads, append(deadlocked, shown))
	groups := groupThreads(others)
	listed := 0
	for i := 0; len(deadlocks) == 0 && i < min(len(groups), pauseGroups); i++ {
		after = append(append(after, groupHeading(groups[i], nil)), w.threadPlace(groups[i].Thread, 1)...)
		listed += len(groups[i].ids)
	}
	if more := len(others) - listed; more > 0 {
		after = append(after, fmt.Sprintf("%s: list_threads", plural(more, "more thread")))
	}
	return before, after
}

// isBystander reports whether the shown thread only waits for a deadlocked one to end, so that its source and locals tell nothing.
func isBystander(scene *debugger.Scene) bool {
	deadlocked := slices.Concat(investigate.Deadlocks(scene.Threads.All)...)
	return slices.ContainsFunc(outside(scene.Threads.All, deadlocked), func(thread inspect.Thread) bool {
		return thread.ID == scene.Shown.ThreadID && thread.Wait != nil && thread.Wait.Kind == "join" &&
			slices.ContainsFunc(deadlocked, func(other inspect.Thread) bool { return other.ID == thread.Wait.Holder })
	})
}

func outside(threads, excluded []inspect.Thread) []inspect.Thread {
	return slices.DeleteFunc(slices.Clone(threads), func(thread inspect.Thread) bool {
		return slices.ContainsFunc(excluded, func(other inspect.Thread) bool { return other.ID == thread.ID })
	})
}

func (w Writer) deadlock(deadlock investigate.Deadlock) []string {
	lines := []string{fmt.Sprintf("Deadlock: %d threads wait for each other.", len(deadlock))}
	if deadlock[0].Wait.HolderGone {
		lines[0] = "Deadlock: a lock was never released."
	} else if len(deadlock) == 1 {
		lines[0] = "Deadlock: a thread waits for itself."
	}
	for _, thread := range deadlock {
		lines = append(append(lines, groupHeading(threadGroup{thread, []int{thread.ID}}, nil)), w.threadPlace(thread, threadFrames)...)
	}
	return lines
}

// groupThreads puts the holders of locks first, then their waiters, since those explain a hang.
func groupThreads(threads []inspect.Thread) (groups []threadGroup) {
	indexes, holders := map[string]int{}, map[int]bool{}
	for _, thread := range threads {
		if thread.Wait != nil && thread.Wait.Kind == "lock" {
			holders[thread.Wait.Holder] = true
		}
	}
	for _, thread := range threads {
		var key strings.Builder
		fmt.Fprint(&key, thread.Wait, holders[thread.ID])
		for _, frame := range thread.Stack.Frames {
			fmt.Fprintln(&key, cmp.Or(frame.Function, frame.PC), frame.Path, frame.Line)
		}
		index, found := indexes[key.String()]
		if !found {
			index, indexes[key.String()] = len(groups), len(groups)
			groups = append(groups, threadGroup{Thread: thread})
		}
		group := &groups[index]
		if group.ids = append(group.ids, thread.ID); group.Name != thread.Name {
			group.Name = ""
		}
	}
	rank := func(group threadGroup) int {
		switch {
		case holders[group.ID]:
			return 0
		case group.Wait != nil && group.Wait.Kind == "lock":
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(groups, func(a, b threadGroup) int { return rank(a) - rank(b) })
	return groups
}

// groupHeading names threads and what they wait for. Without a recorder, list_threads has the ids that do not fit.
func groupHeading(group threadGroup, record Recorder) string {
	heading, verb := fmt.Sprint("Thread ", group.ID), "waits"
	if len(group.ids) > 1 {
		ranges := runsOf(group.ids)
		ids := strings.Join(inspect.Of(inspect.Window{Count: idRanges}, ranges), ", ")
		if len(ranges) > idRanges && record != nil {
			ids += fmt.Sprintf(", … [ref %d]", record([]string{strings.Join(ranges, ", ")}))
		} else if len(ranges) > idRanges {
			ids += ", … in list_threads"
		}
		heading, verb = fmt.Sprintf("%d threads (%s)", len(group.ids), ids), "wait"
	}
	if group.Name != "" {
		heading += fmt.Sprintf(" %q", group.Name)
	}
	if group.Wait != nil {
		heading += fmt.Sprintf(" %s for %s", verb, awaited(group.Thread))
	}
	return heading + ":"
}

func runsOf(ids []int) (runs []string) {
	ids = slices.Sorted(slices.Values(ids))
	for len(ids) > 0 {
		length := 1
		for length < len(ids) && ids[length] == ids[0]+length {
			length++
		}
		run := strconv.Itoa(ids[0])
		if length > 1 {
			run += "-" + strconv.Itoa(ids[length-1])
		}
		runs, ids = append(runs, run), ids[length:]
	}
	return runs
}

func awaited(thread inspect.Thread) (text string) {
	switch wait := thread.Wait; {
	case wait.Kind == "join":
		text = fmt.Sprintf("thread %d to end", wait.Holder)
	case wait.Holder == 0:
		text = lockName(thread) + ", holder unknown"
	case wait.Holder == thread.ID:
		text = lockName(thread) + ", which it already holds"
	case wait.HolderGone:
		text = fmt.Sprintf("%s, held by thread %d, which has exited (or was left behind by a fork)", lockName(thread), wait.Holder)
	default:
		text = fmt.Sprintf("%s, held by thread %d", lockName(thread), wait.Holder)
	}
	if thread.Wait.Timed {
		text += ", with a timeout"
	}
	return text
}

// lockName gives a local name with the lock's global name or address, as one local names different locks in different threads.
func lockName(thread inspect.Thread) string {
	wait := thread.Wait
	local := oneLine(wait.Local)
	if local != "" && wait.LocalFrame != firstOwnFrame(thread.Stack) {
		local += fmt.Sprintf(" of #%d", wait.LocalFrame)
	}
	switch {
	case wait.Global != "" && (local == "" || wait.Local == wait.Global):
		return oneLine(wait.Global)
	case wait.Global != "":
		return fmt.Sprintf("%s (%s)", local, oneLine(wait.Global))
	case local != "":
		return fmt.Sprintf("%s (%#x)", local, wait.Address)
	case wait.Address != 0:
		return fmt.Sprintf("the lock at %#x", wait.Address)
	default:
		return "a lock"
	}
}

func firstOwnFrame(stack inspect.Stack) int {
	return slices.IndexFunc(stack.Frames, func(frame inspect.Frame) bool { return !frame.Library })
}

// threadPlace lists a thread's innermost frames of the user's own code, or of any code if it has none.
func (w Writer) threadPlace(thread inspect.Thread, most int) (lines []string) {
	stack := thread.Stack
	if len(stack.Frames) == 0 {
		return []string{"  Its stack could not be read."}
	}
	frames, first := stack.Frames, firstOwnFrame(stack)
	if first >= 0 {
		frames = slices.DeleteFunc(slices.Clone(frames), func(frame inspect.Frame) bool { return frame.Library })
	} else {
		most *= 2 // the first few are the system call's wrappers
	}
	for _, frame := range inspect.Of(inspect.Window{Count: most}, frames) {
		lines = append(lines, "  "+w.frame(frame))
	}
	if first > 0 && (thread.Wait == nil || thread.Wait.Holder == 0) { // or else the heading has said more
		lines[0] += inside(cmp.Or(stack.Frames[first-1].Function, "a library"))
	}
	if more := len(frames) - len(lines); more > 0 || stack.More {
		lines[len(lines)-1] += fmt.Sprintf(" (more from #%d)", frames[len(lines)-1].Frame+1)
	}
	return lines
}
