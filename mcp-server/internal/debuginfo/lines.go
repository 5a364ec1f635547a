package debuginfo

import (
	"cmp"
	"debug/dwarf"
	"slices"
)

// A Line is the code of one line from an address up to the next Line. One that ends some code has no path.
type Line struct {
	Address uint64
	Path    string
	Number  int
}

// Lines is a module's line table, in the order of its file's addresses.
type Lines []Line

// LinesOf returns none for a module whose table is not in one file of DWARF.
func LinesOf(module string, sourceMap [][2]string) (lines Lines) {
	data := debugInfo(cmp.Or(SeparateFileOf(module).Found, module))
	if data == nil {
		return nil
	}
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		if unit == nil || err != nil {
			break
		}
		if rows, err := data.LineReader(unit); rows != nil && err == nil {
			builtIn, _ := unit.Val(dwarf.AttrCompDir).(string)
			lines = appendRows(lines, rows, func(name string) string { return LocalPath(within(builtIn, name), sourceMap) })
		}
	}
	// Where one sequence ends, another may begin.
	slices.SortStableFunc(lines, func(a, b Line) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(min(len(a.Path), 1), min(len(b.Path), 1)))
	})
	return lines
}

func appendRows(lines Lines, rows *dwarf.LineReader, pathOf func(name string) string) Lines {
	paths := map[*dwarf.LineFile]string{}
	for row := (dwarf.LineEntry{}); rows.Next(&row) == nil; {
		if row.EndSequence || row.File == nil || row.Line == 0 {
			lines = append(lines, Line{Address: row.Address})
			continue
		}
		if paths[row.File] == "" {
			paths[row.File] = pathOf(row.File.Name)
		}
		lines = append(lines, Line{row.Address, paths[row.File], row.Line})
	}
	return lines
}

func (l Lines) after(address uint64) int {
	index, _ := slices.BinarySearchFunc(l, address, func(line Line, address uint64) int { return cmp.Or(cmp.Compare(line.Address, address), -1) })
	return index
}

// At returns the line that an address is in.
func (l Lines) At(address uint64) Line {
	if index := l.after(address); index > 0 {
		return l[index-1]
	}
	return Line{}
}

// Within lists the rows from start up to end, with the last of those that share an address.
func (l Lines) Within(start, end uint64) (rows Lines) {
	for _, row := range l[l.after(start-1):l.after(end-1)] {
		if last := len(rows) - 1; last >= 0 && rows[last].Address == row.Address {
			rows = rows[:last]
		}
		if row.Path != "" {
			rows = append(rows, row)
		}
	}
	return rows
}
