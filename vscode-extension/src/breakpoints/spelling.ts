import type { DebugProtocol } from '@vscode/debugprotocol';
import { argumentsOf } from '../debug/dap';
import type { ListedBreakpoint, Storage } from '../host';
import { FUNCTIONS, groupOf, requestOf } from './identity';
import { type Rule, type Script, spell } from './scripted';

const STORAGE_KEY = 'scriptedBreakpoints';

/** Which breakpoints a sidecar's script decides. One stays so when the person edits it, so its syntax does not change. */
export class Spelling {
  private readonly scripts: Map<string, Script>;

  constructor(private readonly storage: Storage) {
    this.scripts = new Map(storage.get(STORAGE_KEY) as [string, Script][] | undefined);
  }

  scriptOf(id: string): Script | undefined {
    return this.scripts.get(id);
  }

  conditionOf(breakpoint: ListedBreakpoint): string | undefined {
    const script = this.scripts.get(breakpoint.id);
    return script && spell(breakpoint, script);
  }

  change(removed: string[], added: [string, Script][]): void {
    const dropped = removed.filter((id) => this.scripts.delete(id));
    for (const [id, script] of added) this.scripts.set(id, script);
    if (dropped.length + added.length > 0) this.storage.update(STORAGE_KEY, [...this.scripts]);
  }

  /** Alters a request, which VS Code sends to the adapter after the trackers have seen it. */
  apply(request: DebugProtocol.Request, listed: Iterable<ListedBreakpoint>): void {
    if (request.command !== 'setBreakpoints' && request.command !== 'setFunctionBreakpoints') return;
    const { source, breakpoints = [] } = argumentsOf(request) as { source?: DebugProtocol.Source; breakpoints?: (Rule & { line?: number; name?: string })[] };
    const group = source ? groupOf({ path: source.path ?? '' }) : FUNCTIONS;
    const inGroup = [...listed].filter((breakpoint) => groupOf(breakpoint) === group);
    const byPlace = new Map(inGroup.map((breakpoint) => [requestOf(breakpoint), breakpoint]));
    // An edit of the file may have moved it since it was listed.
    const byRule = new Map(inGroup.filter(({ id }) => this.scripts.has(id)).map((breakpoint) => [requestOf({ ...breakpoint, line: 0 }), breakpoint]));
    for (const sent of breakpoints) {
      const known = byPlace.get(requestOf({ ...sent, function: sent.name })) ?? byRule.get(requestOf({ ...sent, line: 0 }));
      const condition = known && this.conditionOf(known);
      if (condition) Object.assign(sent, { condition, hitCondition: undefined, logMessage: undefined });
    }
  }
}
