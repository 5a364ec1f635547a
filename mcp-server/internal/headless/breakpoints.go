package headless

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
)

// functions stands for the list of function breakpoints, where a path stands for a file's list.
const functions = ""

// entry is one breakpoint under one spelling of its file.
type entry struct {
	spec    debugger.BreakpointSpec
	list    string
	binding debugger.Binding
	// serial tells it from earlier ones on its place, whose hits are not its own.
	serial int
	hidden bool
}

// breakpointTable holds a session's breakpoints. DAP replaces a whole list at a time,
// so each change returns the lists to send again.
type breakpointTable struct {
	engine  *debugger.Engine
	entries []*entry
	// live is set while the adapter takes breakpoints.
	live bool
	// made counts the breakpoints so far.
	made int
}

func (t *breakpointTable) put(specs []debugger.BreakpointSpec) (lists []string) {
	for _, spec := range specs {
		lists = append(lists, t.remove([]debugger.Place{spec.Place})...)
		t.made++
		for _, path := range spec.Spellings() {
			t.entries, lists = append(t.entries, &entry{spec: spec, list: path, serial: t.made}), append(lists, path)
		}
	}
	return lists
}

func (t *breakpointTable) remove(places []debugger.Place) (lists []string) {
	t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool {
		gone := slices.Contains(places, e.spec.Place)
		if gone {
			lists = append(lists, e.list)
		}
		return gone
	})
	return lists
}

func (t *breakpointTable) goLive() []string {
	t.live = true
	return t.lists()
}

func (t *breakpointTable) lists() (lists []string) {
	for _, e := range t.entries {
		lists = append(lists, e.list)
	}
	return lists
}

func (e *entry) answered(answer dap.Breakpoint) {
	e.binding = debugger.Binding{
		Answered: true, Bound: answer.Verified, BoundLine: answer.Line, Message: answer.Message,
		Hits: e.binding.Hits, AdapterIDs: []int{answer.Id},
	}
}

func (t *breakpointTable) changed(answer dap.Breakpoint) {
	for _, e := range t.entries {
		// One that bound stays so: at the exit, lldb-dap reports them all as unverified.
		if slices.Contains(e.binding.AdapterIDs, answer.Id) && (answer.Verified || !e.binding.Bound) {
			e.answered(answer)
		}
	}
}

func (t *breakpointTable) hit(ids []int) {
	counted := map[debugger.Place]bool{}
	for _, e := range t.entries {
		if !counted[e.spec.Place] && e.binding.Answered && slices.Contains(ids, e.binding.AdapterIDs[0]) {
			counted[e.spec.Place] = true
			e.binding.Bound = true
			e.binding.Hits++
		}
	}
}

func (b *backend) Breakpoints() []debugger.Breakpoint {
	b.mu.Lock()
	defer b.mu.Unlock()
	var list []debugger.Breakpoint
	for _, e := range b.breakpoints.entries {
		if e.hidden {
			continue
		}
		if last := len(list) - 1; last >= 0 && list[last].Place == e.spec.Place {
			list[last].Binding = list[last].Merge(e.binding)
		} else {
			list = append(list, debugger.Breakpoint{BreakpointSpec: e.spec, ID: b.breakpoints.engine.BreakpointID(e.spec.Place), Binding: e.binding})
		}
	}
	return list
}

func (b *backend) SetBreakpoints(ctx context.Context, specs []debugger.BreakpointSpec) error {
	if !b.profile.Scripted { // an adapter that amends a breakpoint keeps its count of hits
		var places []debugger.Place
		for _, spec := range specs {
			places = append(places, spec.Place)
		}
		if err := b.RemoveBreakpoints(ctx, places); err != nil {
			return err
		}
	}
	return b.change(ctx, func(t *breakpointTable) []string { return t.put(specs) })
}

func (b *backend) RemoveBreakpoints(ctx context.Context, places []debugger.Place) error {
	return b.change(ctx, func(t *breakpointTable) []string { return t.remove(places) })
}

// change edits the table, and sends the lists that the edit names.
func (b *backend) change(ctx context.Context, edit func(*breakpointTable) []string) error {
	select {
	case b.syncing <- struct{}{}:
		defer func() { <-b.syncing }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	b.mu.Lock()
	lists := edit(&b.breakpoints)
	live, entries := b.breakpoints.live && b.status.State != debugger.Exited, slices.Clone(b.breakpoints.entries)
	b.mu.Unlock()
	if !live {
		return nil
	}
	slices.Sort(lists)
	for _, list := range slices.Compact(lists) {
		members := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.list != list })
		if err := b.sendList(ctx, list, members); err != nil && b.life.Err() == nil {
			return err
		}
	}
	return nil
}

func (b *backend) sendList(ctx context.Context, list string, members []*entry) error {
	wanted := []map[string]any{}
	for _, e := range members {
		rule := e.spec.Rule()
		if !b.profile.Scripted {
			rule.At += "#" + strconv.Itoa(e.serial)
		}
		fields, err := b.profile.Breakpoint(rule)
		if err != nil {
			return err
		}
		one := map[string]any{"line": e.spec.Line}
		if list == functions {
			one = map[string]any{"name": e.spec.Function}
		}
		for name, text := range map[string]string{"condition": fields.Condition, "hitCondition": fields.HitCondition, "logMessage": fields.LogMessage} {
			if text != "" {
				one[name] = text
			}
		}
		wanted = append(wanted, one)
	}
	command, arguments := "setFunctionBreakpoints", map[string]any{"breakpoints": wanted}
	if list != functions {
		command, arguments["source"] = "setBreakpoints", dap.Source{Path: list}
	}
	var body dap.SetBreakpointsResponseBody
	err := b.client.send(command, arguments, func(raw json.RawMessage, _ error) {
		var answers dap.SetBreakpointsResponseBody
		_ = json.Unmarshal(raw, &answers) // wait reports a bad body
		b.mu.Lock()
		defer b.mu.Unlock()
		for i := range min(len(members), len(answers.Breakpoints)) {
			members[i].answered(answers.Breakpoints[i])
		}
	}).wait(ctx, &body)
	if err != nil || !b.profile.AttachesRules {
		return err
	}
	return b.attachRules(ctx, members, body.Breakpoints)
}

// rulesPerCommand keeps a command short.
const rulesPerCommand = 100

// attachRules gives the script the rules that it lacks. The adapter keeps a breakpoint's id while its line is listed.
func (b *backend) attachRules(ctx context.Context, members []*entry, answers []dap.Breakpoint) error {
	type change struct {
		ID   int          `json:"id"`
		Rule adapter.Rule `json:"rule,omitzero"`
	}
	var changes []change
	for i := range min(len(members), len(answers)) {
		wanted := change{ID: answers[i].Id}
		if rule := members[i].spec.Rule(); !rule.AlwaysStops() {
			wanted.Rule = rule
		}
		if wanted.Rule != b.attached[wanted.ID] {
			changes = append(changes, wanted)
		}
	}
	for part := range slices.Chunk(changes, rulesPerCommand) {
		for _, sent := range part {
			b.attached[sent.ID] = adapter.Rule{At: "unknown"} // until it is acknowledged
		}
		if err := b.session.Script(ctx, debugger.AnyStop, "attachRules", map[string]any{"breakpoints": part}, nil); err != nil {
			return err
		}
		for _, sent := range part {
			b.attached[sent.ID] = sent.Rule
		}
	}
	return nil
}
