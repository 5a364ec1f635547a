import type { DebugProtocol } from '@vscode/debugprotocol';
import * as vscode from 'vscode';
import { AdapterProcesses } from '../debug/adapterProcesses';
import { causeOf, endIfStuck, superviseAdapter } from '../debug/adapterExit';
import type { DapArguments } from '../debug/dap';
import { splitStartId } from '../debug/configuration';
import { ConsoleThrottle } from '../debug/consoleThrottle';
import { liftGatesAtPause } from '../debug/gates';
import type { SessionRegistry } from '../debug/registry';
import { refuseRestart } from '../debug/restarts';
import type { SessionHandle } from '../debug/session';
import { brokenConnection } from '../errors';

/** Feeds the registry with every debug session in the window, of any type. */
export function trackSessions(sessions: SessionRegistry): vscode.Disposable {
  const adapters = new AdapterProcesses();
  return vscode.Disposable.from(
    adapters,
    vscode.debug.registerDebugAdapterTrackerFactory('*', {
      createDebugAdapterTracker(session) {
        const tracked = sessions.begin(handleOf(session));
        const adapter = session.type === 'lldb' ? adapters.claim() : undefined;
        if (adapter) superviseAdapter(adapter, tracked);
        if (session.type === 'lldb') liftGatesAtPause(tracked); // after the listener that spells conditions
        // The console of a session that the person started is never throttled.
        const throttle = tracked.handle.startId === undefined ? undefined : new ConsoleThrottle();
        return {
          onWillReceiveMessage: (message: DebugProtocol.ProtocolMessage) => {
            const refusal = refuseRestart(message, session.configuration);
            if (refusal) void vscode.window.showWarningMessage(refusal);
            tracked.sentToAdapter(message);
          },
          onDidSendMessage: (message: DebugProtocol.ProtocolMessage) => {
            tracked.receivedFromAdapter(message);
            throttle?.apply(message);
          },
          onWillStopSession: () => {
            tracked.end();
            if (adapter) endIfStuck(adapter, tracked);
          },
          onError: (error) => tracked.adapterEnded(brokenConnection(error)),
          onExit: (code) => tracked.adapterEnded(causeOf(code)),
        };
      },
    }),
    vscode.debug.onDidTerminateDebugSession((session) => sessions.find(session.id)?.end()),
    vscode.debug.onDidChangeActiveDebugSession((session) => sessions.select(session?.id)),
    vscode.debug.onDidChangeActiveStackItem((item) => {
      if (!item) return;
      const frameId = item instanceof vscode.DebugStackFrame ? item.frameId : undefined;
      sessions.find(item.session.id)?.focusMoved(item.threadId, frameId);
    }),
  );
}

function handleOf(session: vscode.DebugSession): SessionHandle {
  return {
    id: session.id,
    name: session.name,
    debugType: session.type,
    ...splitStartId(session.configuration),
    stop: () => vscode.debug.stopDebugging(session),
    request: (command, args) => session.customRequest(command, withSourceUri(args)),
  };
}

// In a remote window a plain path would be taken for a file on the UI's machine.
function withSourceUri(args: DapArguments): DapArguments {
  const source = args.source as { path?: unknown } | null | undefined;
  if (!vscode.env.remoteName || typeof source?.path !== 'string') return args;
  return { ...args, source: { ...source, path: vscode.Uri.file(source.path) } };
}
