package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// Writer writes replies for an agent that works in one folder.
type Writer struct {
	// Workspace is the folder that paths are shown relative to, and that tools resolve them against.
	Workspace string
	// ShowSecrets turns Masked off.
	ShowSecrets bool

	// named is a file whose path the reply has given, so that its name will do.
	named string
}

// Path shortens a path inside the workspace.
func (w Writer) Path(path string) string {
	return oneLine(inspect.ShortPath(w.Workspace, path))
}

func (w Writer) place(frame inspect.Frame) string {
	path := w.Path(frame.Path)
	if frame.Library || frame.Path == w.named {
		path = filepath.Base(path)
	}
	return fmt.Sprintf("%s:%d", path, frame.Line)
}

// chain writes a call and its callers on one line, with a file only where it is not the last one named.
func (w Writer) chain(frames []inspect.Frame) string {
	parts, last := make([]string, len(frames)), w.named
	for i, frame := range frames {
		switch parts[i] = shortened(oneLine(frame.Function), maxSourceBytes); frame.Path {
		case "":
		case last:
			parts[i] += fmt.Sprint(":", frame.Line)
		default:
			parts[i] += " at " + w.place(frame)
		}
		last = frame.Path
	}
	return strings.Join(parts, " < ")
}

func (w Writer) frame(frame inspect.Frame) string {
	text := fmt.Sprintf("#%d %s", frame.Frame, oneLine(frame.Function))
	switch {
	case frame.Path != "":
		return text + " at " + w.place(frame)
	case frame.PC != "":
		return text + " at " + strings.ToLower(frame.PC)
	default:
		return text
	}
}

// Stack lists frames, each with the reference to its variables.
func (w Writer) Stack(stack inspect.Stack, start int) string {
	if len(stack.Frames) == 0 {
		return fmt.Sprintf("Thread %d has no frames from #%d on.", stack.ThreadID, start)
	}
	var page list
	page.note("Thread %d", stack.ThreadID)
	for _, frame := range stack.Frames {
		if !page.add(fmt.Sprintf("%s [ref %d]", w.frame(frame), frame.Variables.Ref())) {
			break
		}
	}
	if stack.More || page.count < len(stack.Frames) {
		page.note("More: debugger_listStackFrames(threadId=%d, start=%d)", stack.ThreadID, start+page.count)
	} else if stack.Cut != "" {
		page.note("%s", stack.Cut)
	}
	return page.String()
}

// longestCycle is the most frames in a recursion that is folded.
const longestCycle = 12

// callers lists the frames below the shown one, with library frames, recursion and those that the last report had folded.
func (w Writer) callers(scene *debugger.Scene) (lines []string) {
	stack, shown, same := scene.Stack, scene.Shown.Frame, scene.SameCallers
	if at := slices.IndexFunc(stack.Frames, isMain); at >= shown && libraryRun(stack.Frames[at+1:]) == len(stack.Frames[at+1:]) && at+1 < len(stack.Frames) {
		stack.Frames, stack.More = stack.Frames[:at+1], false // only the runtime, which calls every main
	}
	frames, room := stack.Frames[shown+1:], debugger.ListedCallers
	if !stack.Frames[shown].Library && !stack.More && libraryRun(frames) == len(frames) {
		return nil // only what starts a thread
	}
	for len(frames) > 0 && len(lines) < room {
		if period, repeats := cycle(frames); repeats >= 3 {
			for _, frame := range frames[:period] {
				lines = append(lines, w.frame(frame))
			}
			last := frames[period*repeats-1].Frame
			if frames = frames[period*repeats:]; stack.More && len(frames) < period {
				return append(lines, repeatsBeyond(period, last, scene.IsOverflow))
			}
			lines = append(lines, fmt.Sprintf("(%s through #%d)", repeat(period), last))
			continue
		}
		if count, note := asBefore(frames, same, stack.More); count > 0 {
			lines, frames, room = append(lines, w.frame(frames[0])+note), frames[count:], room-count+1
			continue
		}
		// With none of the user's, library frames are all that there is to show.
		switch run := libraryRun(frames); {
		case run == 0 || stack.Frames[shown].Library:
			lines, frames = append(lines, w.frame(frames[0])), frames[1:]
		case len(lines) > 0:
			lines[len(lines)-1] += fmt.Sprintf(" (+%s)", plural(run, "library frame"))
			frames = frames[run:]
		default:
			lines, frames = append(lines, fmt.Sprintf("(+%s)", plural(run, "library frame"))), frames[run:]
		}
	}
	if next := len(stack.Frames) - len(frames); len(frames) > 0 || stack.More {
		lines = append(lines, fmt.Sprintf("More: debugger_listStackFrames(start=%d)", next))
	}
	return lines
}

// asBefore counts the first frames, if the last report listed them and folding them saves lines.
func asBefore(frames []inspect.Frame, same debugger.FrameRange, hasMore bool) (count int, note string) {
	switch count = min(same.End-same.First, len(frames)); {
	case frames[0].Frame != same.First || count <= 2 || libraryRun(frames[1:count]) == count-1:
		return 0, ""
	case count < len(frames) || hasMore:
		return count, fmt.Sprintf(" (callers as before, to #%d)", frames[count-1].Frame)
	default:
		return count, " (callers as before)"
	}
}

func repeatsBeyond(period, last int, isOverflow bool) string {
	if isOverflow { // the next page would only be more of them
		return fmt.Sprintf("(%s beyond #%d)", repeat(period), last)
	}
	return fmt.Sprintf("(%s beyond #%d: debugger_listStackFrames(start=%d))", repeat(period), last, last+1)
}

func isMain(frame inspect.Frame) bool {
	return !frame.Library && (frame.Function == "main" || strings.HasSuffix(frame.Function, "::main") || strings.HasSuffix(frame.Function, ".main"))
}

func repeat(period int) string {
	if period == 1 {
		return "this frame repeats"
	}
	return fmt.Sprintf("these %d frames repeat", period)
}

func libraryRun(frames []inspect.Frame) (run int) {
	for run < len(frames) && frames[run].Library {
		run++
	}
	return run
}

// cycle finds the shortest run of frames that the list begins by repeating three times or more.
func cycle(frames []inspect.Frame) (period, repeats int) {
	for period = 1; period <= longestCycle && !frames[0].Library; period++ {
		same := period
		for same < len(frames) && frames[same].Function == frames[same-period].Function && frames[same].Line == frames[same-period].Line {
			same++
		}
		if same/period >= 3 {
			return period, same / period
		}
	}
	return 0, 0
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
