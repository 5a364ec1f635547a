package headless

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// A restart keeps the adapter, with all that it has read, when nobody could tell
// that from a new one: same launch, same binaries, and no commands but our script's.

// clockSlack covers a file's time being coarser than the clock's.
const clockSlack = 20 * time.Millisecond

// handOver ends the session that a job replaces, if its adapter can run the job, and returns its backend.
func handOver(ctx context.Context, job Job) *backend {
	if job.Replaces == nil || job.Adapter.Rerun == nil || job.Info.Origin != debugger.Launched || len(job.Plan.Commands) > 0 {
		return nil
	}
	last, isHeadless := job.Replaces.Store().(*backend)
	if !isHeadless || !last.restarts.Load() || last.installed != job.Adapter || !sameLaunch(last.plan, job.Plan) {
		return nil
	}
	// A running program could exit, or act on the end of its input, before it is killed.
	stop, err := job.Replaces.CurrentStop()
	if err != nil {
		return nil
	}
	last.mu.Lock()
	reusable := last.isReusable(stop.Number)
	if last.mu.Unlock(); !reusable {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, exitGrace)
	defer cancel()
	since := float64(last.firstUse.Add(-clockSlack).UnixMicro()) / 1e6
	if err := stop.Script(ctx, "retire", map[string]any{"program": job.Plan.Program, "since": since}, nil); err != nil {
		slog.Debug("the restart takes a new adapter", "cause", err)
		return nil
	}

	last.mu.Lock()
	defer last.mu.Unlock()
	if !last.isReusable(stop.Number) { // another call may have used it meanwhile
		return nil
	}
	last.handedOver, last.status.State = true, debugger.Exited
	last.session.Update(last.status)
	last.finish()
	return last
}

// isReusable is called with b.mu held.
func (b *backend) isReusable(stop int) bool {
	return b.at(stop) && !b.commanded && b.life.Err() == nil && b.breakpoints.live
}

// sameLaunch leaves out what is set anew for each run.
func sameLaunch(a, b adapter.Launch) bool {
	a.Stdin, a.Output, a.StopAtMain = b.Stdin, b.Output, b.StopAtMain
	return reflect.DeepEqual(a, b)
}

// rerun is launch for an adapter that still holds the last run's program and breakpoints.
func (b *backend) rerun(config map[string]any, last *backend) error {
	last.mu.Lock()
	lastPID, lastLists := last.programPID, last.breakpoints.lists()
	last.mu.Unlock()
	defer killProgram(b.process.cmd.Process, lastPID) // the adapter leaves its children

	if err := b.change(b.life, func(t *breakpointTable) []string { return slices.Concat(t.goLive(), lastLists) }); err != nil {
		return err
	}
	return b.sendAll(b.profile.Rerun(config))
}

// isOfLastRun recognises news of the program that a rerun replaces.
func (b *backend) isOfLastRun(event string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.inherited && b.programPID == 0 && (event == "stopped" || event == "exited")
}
