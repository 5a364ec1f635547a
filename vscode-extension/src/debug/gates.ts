import type { DebugProtocol } from '@vscode/debugprotocol';
import { STAYS } from './dap';
import type { TrackedSession } from './session';

const PACKAGE = /debugger_mcp_[\da-f]{8}/g;

/**
 * Tells each sidecar's LLDB script of a pause, at which LLDB calls nothing of its own accord. A thread may be in one of
 * the script's gates, and this request reaches the adapter before VS Code's for the stack.
 */
export function liftGatesAtPause(session: TrackedSession): void {
  const packages = new Set<string>();
  let isPausing = false;
  session.onMessage.listen((message) => {
    const { command, event } = message as Partial<DebugProtocol.Request & DebugProtocol.Event>;
    if (message.type === 'request') {
      isPausing ||= command === 'pause';
      for (const [name] of JSON.stringify(message).matchAll(PACKAGE)) packages.add(name);
    } else if (event === 'stopped' && isPausing) {
      isPausing = false;
      for (const name of packages) {
        // The package may not be loaded yet, or be a release's that has no gates.
        const expression = `script getattr(__import__("sys").modules.get("${name}"), "on_pause", lambda _: None)(lldb.debugger)`;
        session.request('evaluate', { expression, context: '_command', [STAYS]: true }).catch(() => undefined);
      }
    }
  });
}
