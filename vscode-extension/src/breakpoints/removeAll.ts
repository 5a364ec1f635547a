import type { DebugProtocol } from '@vscode/debugprotocol';
import { argumentsOf } from '../debug/dap';
import type { TrackedSession } from '../debug/session';

/**
 * VS Code has no event for Remove All Breakpoints. It shows as an empty list, with the function and the data
 * breakpoints emptied in turn. Whatever else does that, such as Disable All, goes on to send the instruction
 * breakpoints and then the exception filters.
 */
export function onRemoveAll(session: TrackedSession, isListEmpty: () => boolean, listener: () => void): void {
  let isConfigured = false;
  let hasEmptiedFunctions = false;
  let filtersSent = 0;
  const confirm = async (): Promise<void> => {
    const before = filtersSent;
    // Those two each wait for the answer to the last, and requests of ours take the same way behind them.
    for (let trip = 0; trip < 2; trip++) await session.request('threads', {}).catch(() => undefined);
    if (filtersSent === before) listener();
  };
  session.onMessage.listen((message) => {
    if (message.type !== 'request') return;
    const request = message as DebugProtocol.Request;
    const { command } = request;
    const empties = (): boolean => isConfigured && (argumentsOf(request).breakpoints as unknown[] | undefined)?.length === 0;
    if (command === 'configurationDone' || command === 'restart') {
      isConfigured = command === 'configurationDone';
    } else if (command === 'setExceptionBreakpoints') {
      filtersSent++;
    } else if (command === 'setFunctionBreakpoints') {
      hasEmptiedFunctions = empties();
    } else if (command === 'setDataBreakpoints') {
      if (hasEmptiedFunctions && empties() && isListEmpty()) void confirm();
      hasEmptiedFunctions = false;
    }
  });
}
