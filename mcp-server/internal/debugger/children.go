package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/children"
)

// forksView is what the agent has been told of the program's forks.
type forksView struct {
	// forks is their count at the last report that named the followed process.
	forks int
	// hinted is set once it has heard, while the program ran, that its breakpoints do not reach a child.
	hinted bool
}

const followAdvice = `start_debugging with follow="child" debugs the child's side of each fork`

// FinishWatch comes before anything kills the program's children.
func (s *Session) FinishWatch() {
	if s.Children != nil {
		s.Children.Finish()
	}
}

// childNotes says what the program's other processes mean for a report.
func (s *Session) childNotes(state State) []string {
	if s.Children == nil {
		return nil
	}
	news := s.Children.News()
	if news.Forks == 0 && s.Runner == nil {
		return nil
	}
	missed, hasLogpoint := s.missedBreakpoints()
	s.mu.Lock()
	defer s.mu.Unlock()
	told := &s.agent.children
	var notes []string
	hints := news.Forks > 0 && (missed != "" || hasLogpoint) && (state == Exited || (state == Running && !told.hinted))
	told.hinted = told.hinted || hints
	if s.FollowsChild {
		notes = told.followed(news, state, hints)
	} else {
		notes = s.notFollowed(news, state, hints)
	}
	if state == Exited && missed != "" && s.Runner != nil && s.Runner.Name() != "" {
		hints, notes = true, append(notes, fmt.Sprintf("Only %s's first run of the program was debugged.", s.Runner.Name()))
	}
	if hints && missed != "" {
		notes = slices.Insert(notes, 0, missed)
	}
	return notes
}

// followed is for a session that goes with the child at each fork.
func (told *forksView) followed(news children.News, state State, hints bool) (notes []string) {
	switch isNew := news.Forks != told.forks; {
	case news.Forks == 0 && state == Exited:
		return []string{"It never forked."}
	case state == Exited:
		notes = append(notes, fmt.Sprintf("That was the end of a child of process %d, after %s.", news.Parent, counted(news.Forks, "fork")))
	case isNew || hints:
		notes = append(notes, fmt.Sprintf("Now in a child of process %d, after %s; the parent runs on, not debugged.", news.Parent, counted(news.Forks, "fork")))
	}
	if told.forks = news.Forks; hints {
		notes = append(notes, "follow takes the first fork that comes, also one in system or popen, and sees no later child of that parent.")
	}
	return notes
}

// notFollowed is for one that stays with the parent.
func (s *Session) notFollowed(news children.News, state State, hints bool) (notes []string) {
	for _, death := range news.Deaths {
		notes = append(notes, fmt.Sprintf("Child process %d was killed by %s.", death.PID, death.Signal))
	}
	if news.MoreDeaths > 0 {
		notes = append(notes, fmt.Sprintf("So were %d more, by signals.", news.MoreDeaths))
	}
	if state == Exited && news.UnknownEnds > 0 {
		notes = append(notes, "A child may have crashed unseen: Linux before 6.15 tells only its parent how it ended.")
	}
	if state == Exited && s.ownsChildren() {
		if len(news.InGroup) > 0 {
			notes = append(notes, "Children that were still running, and were ended with the session: "+children.Names(news.InGroup)+".")
		}
		notes = append(notes, outliving(news)...)
	}
	if hints || len(notes) > 0 {
		notes = append(notes, fmt.Sprintf("The program forked %s, and only the parent is debugged; %s.", cmp.Or(times[news.Forks], counted(news.Forks, "time")), followAdvice))
	}
	return notes
}

var times = map[int]string{1: "once", 2: "twice"}

func counted(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

// ownsChildren is false for an attached process, whose children are not ours to end, and where a command accounts for them.
func (s *Session) ownsChildren() bool { return s.Origin == Launched && s.Runner == nil }

func outliving(news children.News) []string {
	if len(news.Outside) == 0 {
		return nil
	}
	return []string{"Children that left the program's process group, and outlive the session: " + children.Names(news.Outside) + ". Kill them if they are not wanted."}
}

// Outliving names the children that an ended session has left running, if there are any.
func (s *Session) Outliving() []string {
	if s.Children == nil || !s.ownsChildren() {
		return nil
	}
	return outliving(s.Children.News())
}

// missedBreakpoints names, in a sentence, those of the agent's that have never stopped the program. A logpoint's hits are not counted here.
func (s *Session) missedBreakpoints() (sentence string, hasLogpoint bool) {
	var ids []string
	for _, b := range s.Breakpoints() {
		switch {
		case b.Owner != breakpoints.Agent || b.Disabled:
		case b.LogMessage != "":
			hasLogpoint = true
		case b.Hits == 0:
			ids = append(ids, strconv.Itoa(b.ID))
		}
	}
	switch {
	case len(ids) == 0:
		return "", hasLogpoint
	case len(ids) == 1:
		return "Breakpoint " + ids[0] + " was never hit.", hasLogpoint
	default:
		return fmt.Sprintf("Breakpoints %.100s were never hit.", strings.Join(ids, ", ")), hasLogpoint
	}
}
