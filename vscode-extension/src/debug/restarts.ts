import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Configuration } from './configuration';

/**
 * Disarms a Restart that the configuration's `noRestart` forbids, and returns the reason given there.
 * The adapter would end the program and then fail, and after a failed restart VS Code keeps the dead session in focus.
 */
export function refuseRestart(message: DebugProtocol.ProtocolMessage, configuration: Configuration): string | undefined {
  const request = message as DebugProtocol.Request;
  if (request.type !== 'request' || request.command !== 'restart' || typeof configuration.noRestart !== 'string') return undefined;
  request.command = 'threads';
  delete request.arguments;
  return configuration.noRestart;
}
