package calls

import (
	"cmp"
	"maps"
	"slices"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debuginfo"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/probes"
)

// LineTable numbers the rows of a program's functions, for their probes.
type LineTable struct {
	*Program
	// Addresses has each function's.
	Addresses [][]uint64
	rows      []row
}

type row struct {
	debuginfo.Line
	function int
}

// NewLineTable gives a function with no known lines its first instruction.
func NewLineTable(program *Program) *LineTable {
	table := &LineTable{Program: program, Addresses: make([][]uint64, program.Count())}
	for index, function := range program.Functions.Functions {
		lines := program.linesOf(index)
		if len(lines) == 0 || lines[0].Address != function.Ranges[0] {
			lines = slices.Insert(lines, 0, debuginfo.Line{Address: function.Ranges[0], Path: function.Path, Number: function.Line})
		}
		for i, line := range lines {
			// Code that was inlined from a library says nothing of the user's.
			if i == 0 || line.Path == lines[0].Path || !inspect.IsLibrarySource(line.Path) {
				table.Addresses[index], table.rows = append(table.Addresses[index], line.Address), append(table.rows, row{line, index})
			}
		}
	}
	return table
}

// Coverage is the lines that one run reached.
type Coverage struct {
	*LineTable
	// Unseen holds the rows that have no probe.
	Unseen []int
	// order numbers the rows from 1, by when they were first reached.
	order []int
	count int
}

// NewCoverage is that of a run which has yet to begin.
func NewCoverage(table *LineTable) *Coverage {
	return &Coverage{LineTable: table, order: make([]int, len(table.rows))}
}

// Pass takes the rows that have no probe.
func (c *Coverage) Pass(unseen []int) Pass {
	c.Unseen = unseen
	return Pass{End: func(bool) {}, Take: func(record *probes.Record) bool {
		if c.order[record.Probe] == 0 {
			c.count++
			c.order[record.Probe] = c.count
		}
		return true
	}}
}

// A lineKey names a row, which is a line or a part of one. Between builds, whose rows cannot be matched, it has only the function.
type lineKey struct {
	function string
	row      int
}

// visit is when a line was first reached, by which row.
type visit struct{ order, row int }

func (c *Coverage) keyOf(keys []string, index int, byLine bool) lineKey {
	if byLine {
		return lineKey{keys[c.rows[index].function], index + 1}
	}
	return lineKey{function: keys[c.rows[index].function]}
}

func (c *Coverage) visits(byLine bool) (reached map[lineKey]visit, functions map[string]bool, unseen map[lineKey]bool) {
	reached, functions, unseen = map[lineKey]visit{}, map[string]bool{}, map[lineKey]bool{}
	keys := c.keys()
	for index, order := range c.order {
		if key := c.keyOf(keys, index, byLine); order > 0 && (reached[key].order == 0 || order < reached[key].order) {
			reached[key], functions[key.function] = visit{order, index}, true
		}
	}
	for _, index := range c.Unseen {
		unseen[c.keyOf(keys, index, true)] = true
	}
	return reached, functions, unseen
}

// Only is the lines of one function that one run reached, in whole or in part, and another did not.
type Only struct {
	// Place is the first of them to be reached.
	Place indebugger.CodePlace
	// Lines are those in the same file, in order.
	Lines []int
	// IsWhole is set if the other run never entered the function.
	IsWhole bool
	// Weight counts its lines, and for a whole function those of the other Onlys that its first call reached.
	Weight int

	began, returned int
}

// Beyond lists what this run reached and the others did not, in the order that it did. With agreeing, that run must have reached it too.
func (c *Coverage) Beyond(byLine bool, agreeing *Coverage, others ...*Coverage) []Only {
	reached, _, _ := c.visits(byLine)
	theirs, entered, unseen := others[0].visits(byLine)
	for _, other := range others[1:] {
		more, _, _ := other.visits(byLine)
		maps.Copy(theirs, more)
	}
	confirmed := reached
	if agreeing != nil {
		confirmed, _, _ = agreeing.visits(byLine)
	}
	var visits []visit
	isWhole := map[int]bool{}
	for key, first := range reached {
		if theirs[key].order == 0 && !unseen[key] && confirmed[key].order > 0 {
			visits, isWhole[c.rows[first.row].function] = append(visits, first), !entered[key.function]
		}
	}
	slices.SortFunc(visits, func(a, b visit) int { return cmp.Compare(a.order, b.order) })
	var found []Only
	indexes := map[string]int{}
	for _, first := range visits {
		one := c.rows[first.row]
		place := indebugger.CodePlace{Function: c.Name(one.function), Path: one.Path, Line: one.Number}
		index, isListed := indexes[place.Function+place.Path]
		if !isListed {
			index, found = len(found), append(found, Only{Place: place, IsWhole: isWhole[one.function], began: first.order})
			indexes[place.Function+place.Path] = index
		}
		if at, has := slices.BinarySearch(found[index].Lines, one.Number); !has {
			if found[index].Lines = slices.Insert(found[index].Lines, at, one.Number); at == len(found[index].Lines)-1 {
				found[index].returned = first.order // as its last line is its closing brace
			}
		}
	}
	for i := range found {
		one := &found[i]
		if one.Weight = len(one.Lines); one.IsWhole {
			byOrder := func(first visit, order int) int { return cmp.Compare(first.order, order) }
			from, _ := slices.BinarySearchFunc(visits, one.began, byOrder)
			to, _ := slices.BinarySearchFunc(visits, one.returned, byOrder)
			one.Weight = max(one.Weight, to-from+1)
		}
	}
	return found
}

// Counts are those of the lines that it reached, and of their functions.
func (c *Coverage) Counts() (lines, functions int) {
	reached, entered, _ := c.visits(true)
	distinct := map[debuginfo.Line]bool{}
	for _, first := range reached {
		distinct[debuginfo.Line{Path: c.rows[first.row].Path, Number: c.rows[first.row].Number}] = true
	}
	return len(distinct), len(entered)
}
