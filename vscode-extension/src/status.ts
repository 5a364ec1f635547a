// What the status bar item says, and what a click on it does.
import type { Access } from './protocol.gen';
import type { Status } from './server/endpoint';

export const SHOW_LOG = 'mcpDebugger.showLog';
export const RESTRICT_TO_INSPECT = 'mcpDebugger.restrictToInspect';
export const OFFER_FULL_ACCESS = 'mcpDebugger.offerFullAccess';

export interface StatusItem {
  text: string;
  tooltip: string;
  command: string;
  isWarning?: boolean;
}

export function describeStatus(status: Status, access: Access, isAgentDriving: boolean): StatusItem {
  if ('offBecause' in status) {
    return { text: '$(debug-disconnect) MCP off', tooltip: `MCP Debugger Bridge is not listening. ${status.offBecause}`, command: SHOW_LOG };
  }
  const text = `$(plug) MCP :${status.port} · ${status.clients} ${status.clients === 1 ? 'agent' : 'agents'}`;
  if (access === 'inspect') {
    return { text: `${text} · inspect`, tooltip: 'Agents can only read. Click to restore their full access.', command: OFFER_FULL_ACCESS };
  }
  if (isAgentDriving) {
    const tooltip = 'An agent is driving the debugger. Click to restrict agents to inspecting.';
    return { text: `${text} · agent driving`, tooltip, command: RESTRICT_TO_INSPECT, isWarning: true };
  }
  return { text, tooltip: `MCP Debugger Bridge is listening on port ${status.port}. Click to see what agents asked.`, command: SHOW_LOG };
}
