package investigate

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

// rowFile receives what the script records while the program runs, one JSON object a line.
type rowFile struct{ *os.File }

func newRowFile() (rowFile, error) {
	file, err := os.CreateTemp("", adapter.TempPrefix+"*.rows")
	if err != nil {
		return rowFile{}, fmt.Errorf("cannot create a file to record in: %w; check the temporary folder", err)
	}
	return rowFile{file}, nil
}

func (f rowFile) remove() {
	if f.File == nil {
		return
	}
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// readRows stops quietly at half a row, which the script was still writing.
func readRows[Row any](f rowFile, each func(Row)) {
	for decoder := json.NewDecoder(f); ; {
		var row Row
		if decoder.Decode(&row) != nil {
			return
		}
		each(row)
	}
}
