package inspect

// DisassemblyView is a Connection to an editor that the person can set to show only instructions.
// Its adapter then gives no frame a file or a line, and only the script can find them.
type DisassemblyView interface {
	ShowsDisassembly() bool
}

const linesHidden = `Files and lines are hidden, as the person has set lldb.showDisassembly to "always"; ` +
	`ask them to run "LLDB: Toggle Disassembly".`

// hidesLines reports whether a frame without a source file may yet have one.
func (s *Stop) hidesLines() bool {
	_, isPlain := s.inspector.(plainDAP)
	view, isEditor := s.debuggee.Connection.(DisassemblyView)
	return isPlain && isEditor && view.ShowsDisassembly()
}
