package headless

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/google/go-dap"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/adapter"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/breakpoints"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

// functions stands for the list of function breakpoints, where a path stands for a file's list.
const functions = ""

// entry is one breakpoint under one spelling of its file.
type entry struct {
	spec    breakpoints.Spec
	list    string
	binding breakpoints.Binding
	// linksSought is set once the file's other spellings have been looked for.
	linksSought bool
}

func (e *entry) answered(answer dap.Breakpoint) {
	e.binding = breakpoints.Binding{
		Answered: true, Bound: answer.Verified, BoundLine: answer.Line, Message: answer.Message,
		Hits: e.binding.Hits, AdapterIDs: []int{answer.Id},
	}
}

// breakpointChanged is called with b.mu held.
func (b *backend) breakpointChanged(answer dap.Breakpoint) {
	for _, e := range b.entries {
		// One that bound stays so: at the exit, lldb-dap reports them all as unverified.
		if slices.Contains(e.binding.AdapterIDs, answer.Id) && (answer.Verified || !e.binding.Bound) {
			e.answered(answer)
		}
	}
}

func (b *backend) CountHits(hit, _ []int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.entries {
		for _, id := range hit {
			if slices.Contains(e.binding.AdapterIDs, id) {
				e.binding.Bound = true
				e.binding.Hits++
			}
		}
	}
}

func (b *backend) Breakpoints() (list []breakpoints.Breakpoint) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, e := range b.entries {
		if last := len(list) - 1; last >= 0 && list[last].Serial == e.spec.Serial {
			list[last].Binding = list[last].Merge(e.binding)
		} else {
			list = append(list, breakpoints.Breakpoint{Spec: e.spec, Binding: e.binding})
		}
	}
	return list
}

func (b *backend) Reconcile(ctx context.Context, wanted []breakpoints.Spec) error {
	if !b.profile.CountsInScript {
		// One that is replaced goes first, since an adapter that amends a breakpoint keeps its count of hits.
		err := b.sendChanges(ctx, func() {
			_, gone := breakpoints.Diff(b.given(), wanted)
			b.remove(gone)
		})
		if err != nil {
			return err
		}
	}
	return b.sendChanges(ctx, func() { b.edit(wanted) })
}

// given, remove and edit are called with b.mu held.

func (b *backend) given() (specs []breakpoints.Spec) {
	for _, e := range b.entries {
		specs = append(specs, e.spec)
	}
	return specs
}

func (b *backend) remove(specs []breakpoints.Spec) {
	b.entries = slices.DeleteFunc(b.entries, func(e *entry) bool {
		gone := slices.ContainsFunc(specs, func(spec breakpoints.Spec) bool { return spec.Serial == e.spec.Serial })
		if gone {
			b.stale[e.list] = true
		}
		return gone
	})
}

func (b *backend) edit(wanted []breakpoints.Spec) {
	added, gone := breakpoints.Diff(b.given(), wanted)
	b.remove(gone)
	for _, spec := range added {
		for _, path := range spec.Spellings() {
			b.entries, b.stale[path] = append(b.entries, &entry{spec: spec, list: path}), true
		}
	}
}

// sendChanges makes an edit, and sends each list that the adapter has yet to answer for. DAP replaces a whole list at a time.
func (b *backend) sendChanges(ctx context.Context, edit func()) error {
	release, err := b.sending.Take(ctx)
	if err != nil {
		return err
	}
	defer release()
	b.mu.Lock()
	edit()
	live, stale := b.takesBreakpoints && b.status.State != debugger.Exited, slices.Sorted(maps.Keys(b.stale))
	b.mu.Unlock()
	if !live {
		return nil
	}
	return b.sendLists(ctx, stale)
}

// sendLists is called with b.sending held.
func (b *backend) sendLists(ctx context.Context, lists []string) error {
	for _, list := range lists {
		b.mu.Lock()
		members := slices.DeleteFunc(slices.Clone(b.entries), func(e *entry) bool { return e.list != list })
		b.mu.Unlock()
		err := b.sendInTurns(ctx, list, members)
		if _, refused := inspect.Refusal(err); err == nil || refused {
			b.mu.Lock()
			delete(b.stale, list)
			b.mu.Unlock()
		}
		if err == nil && list != functions && b.profile.MissesLinkedSources {
			err = b.sendLinked(ctx, members)
		}
		if err != nil && b.life.Err() == nil {
			return err
		}
	}
	return nil
}

const restoreWait = 2 * time.Second

// sendInTurns has the breakpoints on split functions made last, and with no prologue skipped.
func (b *backend) sendInTurns(ctx context.Context, list string, members []*entry) error {
	var fresh, split indebugger.FunctionNames
	b.mu.Lock()
	for _, e := range members {
		if list == functions && b.profile.MisplacesSplit && !e.binding.Answered {
			fresh.Names = append(fresh.Names, e.spec.Function)
		}
	}
	b.mu.Unlock()
	if len(fresh.Names) > 0 {
		split, _ = indebugger.FindSplit.Run(ctx, b.session.Script(ctx), fresh) // the list itself reports a frozen debugger
	}
	if len(split.Names) == 0 {
		return b.sendList(ctx, list, members)
	}
	skipPrologues := func(ctx context.Context, skip bool) error {
		_, err := indebugger.SkipPrologues.Run(ctx, b.session.Script(ctx), indebugger.SkipProloguesRequest{Skip: skip})
		return err
	}
	others := slices.DeleteFunc(slices.Clone(members), func(e *entry) bool { return slices.Contains(split.Names, e.spec.Function) })
	if err := b.sendList(ctx, list, others); err != nil {
		return err
	}
	err := skipPrologues(ctx, false)
	if err == nil {
		err = b.sendList(ctx, list, members)
	}
	// Even a cancelled call must put the setting back.
	after, cancel := context.WithTimeout(b.life, restoreWait)
	defer cancel()
	return cmp.Or(err, skipPrologues(after, true))
}

func (b *backend) sendList(ctx context.Context, list string, members []*entry) error {
	wanted := []map[string]any{}
	for _, e := range members {
		rule := e.spec.Rule()
		if !b.profile.CountsInScript {
			rule.At += "#" + strconv.Itoa(e.spec.Serial) // the hits of an earlier one there are not its own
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
	var changes []indebugger.AttachedRule
	for i := range min(len(members), len(answers)) {
		wanted := indebugger.AttachedRule{ID: answers[i].Id}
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
		if _, err := indebugger.AttachRules.Run(ctx, b.session.Script(ctx), indebugger.AttachRulesRequest{Breakpoints: part}); err != nil {
			return err
		}
		for _, sent := range part {
			b.attached[sent.ID] = sent.Rule
		}
	}
	return nil
}
