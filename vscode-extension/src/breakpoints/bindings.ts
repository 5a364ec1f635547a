import type { DebugProtocol } from '@vscode/debugprotocol';
import { argumentsOf, failureOf } from '../debug/dap';
import type { TrackedSession } from '../debug/session';
import type { ListedBreakpoint } from '../host';
import type { Binding, NewBreakpoint } from '../protocol.gen';
import { FUNCTIONS, groupOf, requestOf } from './identity';

/** One set…Breakpoints request. DAP carries no ids, so each item is matched by its content, or to nothing. */
interface Sent {
  group: string;
  items: (ListedBreakpoint | undefined)[];
}

/** How one session's adapter bound the window's breakpoints, worked out from its DAP messages. */
export class SessionBindings {
  private readonly bindings = new Map<string, { binding: Binding; requestedLine: number | undefined }>();
  private readonly unanswered = new Map<number, Sent>();
  private readonly lastAnswered = new Map<string, Sent>();
  private readonly lastAdapterIds = new Map<string, number>();
  private isConfigured = false;
  private supportsFunctionBreakpoints = false;

  constructor(
    readonly session: TrackedSession,
    private readonly listed: () => ListedBreakpoint[],
  ) {}

  of(id: string): Binding | undefined {
    return this.bindings.get(id)?.binding;
  }

  forget(id: string): void {
    this.bindings.delete(id);
    this.lastAdapterIds.delete(id);
  }

  /** The line to which a live session's adapter bound this breakpoint, from where it stands now. */
  boundLine({ id, line }: ListedBreakpoint): number | undefined {
    const known = this.bindings.get(id);
    return this.session.isLive && known?.requestedLine === line ? known?.binding.line : undefined;
  }

  /** Whether the adapter has answered for these additions and removals, or will never be asked. */
  hasAnswered(added: ListedBreakpoint[], removed: ListedBreakpoint[]): boolean {
    if (!this.session.isLive || !this.isConfigured || this.session.handle.configuration.noDebug) return true;
    const groups = new Set([...added, ...removed].map(groupOf));
    if (!this.supportsFunctionBreakpoints) groups.delete(FUNCTIONS);
    if ([...this.unanswered.values()].some(({ group }) => groups.has(group))) return false;
    const held = new Set([...groups].flatMap((group) => this.lastAnswered.get(group)?.items.map((item) => item?.id) ?? []));
    // VS Code removes one at a time, so an item that matched nothing means another request is coming.
    if (held.has(undefined)) return false;
    return added.every((item) => held.has(item.id) || !groups.has(groupOf(item))) && !removed.some(({ id }) => held.has(id));
  }

  /** Returns whether a binding may have changed. */
  observe(message: DebugProtocol.ProtocolMessage): boolean {
    if (message.type === 'response') return this.handleResponse(message as DebugProtocol.Response);
    if (message.type === 'event') return this.handleEvent(message as DebugProtocol.Event);
    this.handleRequest(message as DebugProtocol.Request);
    return false;
  }

  private handleRequest(request: DebugProtocol.Request): void {
    if (request.command === 'setBreakpoints') {
      const { source, breakpoints = [] } = argumentsOf(request) as Partial<DebugProtocol.SetBreakpointsArguments>;
      this.unanswered.set(request.seq, this.match(groupOf({ path: source?.path ?? '' }), breakpoints));
    } else if (request.command === 'setFunctionBreakpoints') {
      const { breakpoints = [] } = argumentsOf(request) as Partial<DebugProtocol.SetFunctionBreakpointsArguments>;
      this.unanswered.set(request.seq, this.match(FUNCTIONS, breakpoints.map((item) => ({ ...item, function: item.name }))));
    }
  }

  private match(group: string, requested: NewBreakpoint[]): Sent {
    const candidates = new Map<string, ListedBreakpoint[]>();
    for (const breakpoint of this.listed()) {
      if (!breakpoint.enabled || groupOf(breakpoint) !== group) continue;
      const key = requestOf(breakpoint);
      candidates.set(key, [...(candidates.get(key) ?? []), breakpoint]);
    }
    return { group, items: requested.map((item) => candidates.get(requestOf(item))?.shift()) };
  }

  private handleResponse(response: DebugProtocol.Response): boolean {
    if (response.command === 'initialize') this.recordCapabilities(response.body as DebugProtocol.Capabilities | undefined);
    const sent = this.unanswered.get(response.request_seq);
    if (!sent) return false;
    this.unanswered.delete(response.request_seq);

    // The request replaced the group, so one that it left out (a disabled one) is no longer bound.
    for (const item of this.lastAnswered.get(sent.group)?.items ?? []) {
      if (item && this.bindings.has(item.id)) this.bind(item, { verified: false });
    }
    this.lastAnswered.set(sent.group, sent);
    const answers = (response.body as Partial<DebugProtocol.SetBreakpointsResponse['body']> | undefined)?.breakpoints;
    const unbound = { verified: false, message: response.success ? undefined : failureOf(response) };
    sent.items.forEach((item, index) => {
      if (item) this.bind(item, answers?.[index] ?? unbound);
    });
    return true;
  }

  private bind({ id, line: requestedLine }: ListedBreakpoint, answer: DebugProtocol.Breakpoint): void {
    const { id: adapterId, verified, line, message } = answer;
    const binding = { sessionId: this.session.handle.id, adapterId, verified, line, message, hits: this.of(id)?.hits };
    if (adapterId !== undefined) this.lastAdapterIds.set(id, adapterId);
    this.bindings.set(id, { binding, requestedLine });
  }

  private handleEvent(event: DebugProtocol.Event): boolean {
    switch (event.event) {
      case 'initialized':
        this.isConfigured = true;
        return false;
      case 'capabilities':
        this.recordCapabilities((event as DebugProtocol.CapabilitiesEvent).body.capabilities);
        return false;
      case 'breakpoint': {
        const { body } = event as DebugProtocol.BreakpointEvent;
        this.keepIfDisabled(body);
        const { reason, breakpoint } = body;
        const { id, verified, line, message } = breakpoint;
        return this.updateBindings([id], (old) => ({ verified: verified && reason !== 'removed', line: line ?? old.line, message }));
      }
      case 'stopped': {
        const { reason, hitBreakpointIds = [] } = (event as DebugProtocol.StoppedEvent).body;
        return reason !== '' && this.updateBindings(hitBreakpointIds, ({ hits = 0 }) => ({ hits: hits + 1 }));
      }
      default:
        return false;
    }
  }

  /** CodeLLDB says that a function breakpoint was removed when it is unticked, and VS Code would then delete it. Trackers see the event first. */
  private keepIfDisabled(event: DebugProtocol.BreakpointEvent['body']): void {
    if (event.reason !== 'removed' || !this.listed().some(({ id, enabled }) => !enabled && this.lastAdapterIds.get(id) === event.breakpoint.id)) return;
    event.reason = 'changed';
    event.breakpoint.verified = false;
  }

  private updateBindings(adapterIds: (number | undefined)[], change: (old: Binding) => Partial<Binding>): boolean {
    const affected = [...this.bindings.values()].filter(({ binding }) => binding.adapterId !== undefined && adapterIds.includes(binding.adapterId));
    for (const known of affected) known.binding = { ...known.binding, ...change(known.binding) };
    return affected.length > 0;
  }

  private recordCapabilities(capabilities: DebugProtocol.Capabilities | undefined): void {
    this.supportsFunctionBreakpoints = capabilities?.supportsFunctionBreakpoints ?? this.supportsFunctionBreakpoints;
  }
}
