package moves

import "slices"

// A pass is one logged visit to a line.
type pass struct {
	line, depth int
	isBack      bool // a call has returned to the middle of the line
}

// A path is all the passes of one thread.
type path []pass

// A position is a place on a path.
type position struct {
	pass int
	// isLanding is set on the catch or setjmp line, just before a handler's first pass.
	isLanding bool
}

// ends lists where count steps may end. It is empty if they could leave the thread's first function.
func (p path) ends(lines []line, tool string, from position, count int) []position {
	all := []position{from}
	for range count {
		var next []position
		for _, at := range all {
			ends := p.step(lines, tool, at)
			if len(ends) == 0 {
				return nil
			}
			next = append(next, ends...)
		}
		slices.SortStableFunc(next, func(a, b position) int { return a.pass - b.pass })
		all = slices.Compact(next)
	}
	return all
}

func (p path) step(lines []line, tool string, from position) []position {
	if from.isLanding && tool != "step_out" {
		return []position{{pass: from.pass}}
	}
	depth := p[from.pass].depth
	for i := from.pass + 1; i < len(p); i++ {
		switch at := p[i]; {
		case tool == "step_out" && at.depth >= depth:
		case tool == "step_over" && (at.depth > depth || at.depth == depth && at.isBack):
		case lines[at.line].landing > 0:
			return []position{{pass: i, isLanding: true}, {pass: i}}
		case at.isBack && tool != "step_out":
			// Off a function's end, LLDB stops in the middle of the caller's line, and gdb may finish that line.
			return []position{{pass: i}, {pass: i + 1}}
		default:
			return []position{{pass: i}}
		}
	}
	return nil
}

func (p path) line(lines []line, at position) int {
	if at.isLanding {
		return lines[p[at.pass].line].landing
	}
	return p[at.pass].line
}
