import type { DebugProtocol } from '@vscode/debugprotocol';
import { argumentsOf } from '../debug/dap';
import type { TrackedSession } from '../debug/session';

/**
 * VS Code has no event for Remove All Breakpoints. It shows as an empty list, with the function and the data
 * breakpoints emptied in turn, which otherwise happens only as a session starts.
 */
export function onRemoveAll(session: TrackedSession, isListEmpty: () => boolean, listener: () => void): void {
  let isConfigured = false;
  let hasEmptiedFunctions = false;
  session.onMessage.listen((message) => {
    if (message.type !== 'request') return;
    const { command } = message as DebugProtocol.Request;
    const empties = (): boolean => isConfigured && isListEmpty() && (argumentsOf(message as DebugProtocol.Request).breakpoints as unknown[] | undefined)?.length === 0;
    if (command === 'configurationDone' || command === 'restart') {
      isConfigured = command === 'configurationDone';
    } else if (command === 'setFunctionBreakpoints') {
      hasEmptiedFunctions = empties();
    } else if (command === 'setDataBreakpoints') {
      if (hasEmptiedFunctions && empties()) listener();
      hasEmptiedFunctions = false;
    }
  });
}
