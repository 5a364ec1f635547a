package activity

import (
	"context"
	"strconv"
	"time"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/report"
	"github.com/debugger-mcp/debugger-mcp/protocol"
)

const wishLimit = 20 * time.Second

// agent describes what only the sidecar knows of.
func (j *Journal) agent() protocol.ReportAgentParams {
	agent := protocol.ReportAgentParams{AgentID: j.sessions.Engine.Name(), Name: j.sessions.Engine.Agent()}
	for _, session := range j.sessions.Unseen() {
		agent.Sessions = append(agent.Sessions, protocol.AgentSession{
			ID: session.ID, Text: j.writer.Line(report.UnseenSession(session.Session, session.IsSecondRun)),
			IsSecondRun: session.IsSecondRun, State: protocol.State(session.Status().State),
		})
	}
	for _, point := range j.sessions.UnseenPoints() {
		agent.Points = append(agent.Points, protocol.Point{
			ID: strconv.Itoa(point.Serial), Kind: kindOf(point.Spec), Text: j.writer.Line(report.Point(point.Spec)),
			Place: placeOf(point.Path, point.Line), Enabled: !point.Disabled, InEditor: point.InEditor,
		})
	}
	return agent
}

func kindOf(spec breakpoints.Spec) protocol.PointKind {
	switch {
	case spec.Traced != "":
		return protocol.PointTrace
	case spec.Data != "":
		return protocol.PointWatchpoint
	case spec.LogMessage != "":
		return protocol.PointLogpoint
	default:
		return protocol.PointBreakpoint
	}
}

// grant does what the person asked. What has gone meanwhile is passed over.
func (j *Journal) grant(life context.Context, asked protocol.PersonAskedEvent) {
	ctx, cancel := context.WithTimeout(life, wishLimit)
	defer cancel()
	defer j.changed.Fire()
	number, _ := strconv.Atoi(asked.ID) // 0 names nothing
	switch asked.Wish {
	case protocol.WishCancelCall:
		j.cancel(number)
	case protocol.WishEnablePoint, protocol.WishDisablePoint:
		j.sessions.SwitchForPerson(ctx, number, asked.Wish == protocol.WishEnablePoint)
	case protocol.WishRemovePoint:
		j.sessions.RemoveForPerson(ctx, number)
	case protocol.WishEndSession:
		j.sessions.EndForPerson(ctx, asked.ID)
	}
}
