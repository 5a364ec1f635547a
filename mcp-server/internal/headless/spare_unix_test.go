//go:build unix

package headless

import (
	"os/exec"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
)

func TestASpareGoesOnceNoSessionIsLive(t *testing.T) {
	cat, err := exec.LookPath("cat") // it lives until it is ended
	if err != nil {
		t.Fatal(err)
	}
	installed := adapter.Installed{Profile: adapter.CodeLLDB, Path: cat}
	s := &spares{watchdog: &watchdog{}}
	defer s.close()
	first, second := s.busy(), s.busy()
	s.replenish(installed)
	s.working.Wait()
	spare := s.kept

	if s.take(adapter.Installed{Profile: adapter.LLDBDAP, Path: cat}) != nil {
		t.Error("it stood in for another adapter")
	}
	first()
	s.expire()
	if !s.holds(installed) {
		t.Error("it went while a session was live")
	}
	second()
	<-spare.process.exited
	if s.take(installed) != nil {
		t.Error("one that has ended was taken")
	}
}
