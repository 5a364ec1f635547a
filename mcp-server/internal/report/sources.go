package report

import (
	"fmt"
	"path/filepath"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// sourceWarnings says why a stop has no source text.
func (w Writer) sourceWarnings(scene *debugger.Scene) []string {
	switch path := scene.Shown.Path; {
	case scene.Stale != nil:
		return []string{w.staleWarning(path, scene.Stale)}
	case scene.SourceGone:
		return []string{oneLine(fmt.Sprintf("The source is not at %s. If it is elsewhere, start with sourceMap=[%q].", path, filepath.Dir(path)+"=ITS_FOLDER"))}
	default:
		return nil
	}
}

func (w Writer) staleWarning(source string, stale *indebugger.Staleness) string {
	format := "Warning: %s is newer than %s, so its lines may not match. Rebuild, then call restart_debugging."
	if stale.Certain {
		format = "Warning: %s has changed since %s was built, and line numbers are those of the old text. Rebuild, then call restart_debugging."
	}
	return fmt.Sprintf(format, oneLine(filepath.Base(source)), w.Path(stale.Binary))
}

// sourceMapEntry pairs the folders in which two paths of one file differ.
func sourceMapEntry(built, local string) string {
	for filepath.Base(built) == filepath.Base(local) && built != filepath.Dir(built) && local != filepath.Dir(local) {
		built, local = filepath.Dir(built), filepath.Dir(local)
	}
	return built + "=" + local
}
