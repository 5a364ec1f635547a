// What the status bar item says, and the menu that a click on it opens.
import type { Access } from './protocol.gen';
import type { Status } from './server/endpoint';

export const SHOW_MENU = 'mcpDebugger.showMenu';
export const SHOW_AGENTS = 'mcpDebugger.agents.focus';
export const SHOW_LOG = 'mcpDebugger.showLog';
export const SET_UP_AGENT = 'mcpDebugger.setUpAgent';
export const RESTRICT_TO_INSPECT = 'mcpDebugger.restrictToInspect';
export const GIVE_FULL_ACCESS = 'mcpDebugger.giveFullAccess';
export const OFFER_FULL_ACCESS = 'mcpDebugger.offerFullAccess';
export const USE_DEBUG_CONSOLE = 'mcpDebugger.useDebugConsole';

const HEADLESS = 'Headless sessions, which an agent runs outside VS Code, are not restricted.';

export interface StatusItem {
  text: string;
  tooltip: string;
  isWarning?: boolean;
}

export interface Menu {
  heading: string;
  items: { label: string; detail?: string; command: string }[];
}

export function describeStatus(status: Status, access: Access, isAgentDriving: boolean): StatusItem {
  if ('offBecause' in status) return { text: '$(debug-disconnect) MCP off', tooltip: `MCP Debugger Bridge is not listening. ${status.offBecause}` };
  const text = `$(plug) MCP :${status.port} · ${agents(status.clients)}`;
  if (access === 'inspect') return { text: `${text} · read-only`, tooltip: `Agents can only read this window's sessions. ${HEADLESS}` };
  if (isAgentDriving) return { text: `${text} · agent driving`, tooltip: 'An agent is driving the debugger. Click to see what it does, or to make it read-only.', isWarning: true };
  return { text, tooltip: `MCP Debugger Bridge is listening on port ${status.port}. Click for its menu.` };
}

export function describeMenu(status: Status, access: Access): Menu {
  const connected = 'offBecause' in status || status.clients > 0 ? '' : 'No agent is connected. VS Code’s own connects when it first uses a tool; for another, choose Set Up an Agent.';
  return {
    heading: 'offBecause' in status ? `Not listening. ${status.offBecause}` : connected || `${agents(status.clients)} connected`,
    items: [
      { label: 'Show the Agents View', command: SHOW_AGENTS },
      access === 'full'
        ? { label: 'Make Agents Read-Only', detail: `Also removes their watchpoints and traces. ${HEADLESS}`, command: RESTRICT_TO_INSPECT }
        : { label: 'Give Agents Full Access', detail: 'They can start and resume programs, set breakpoints and run code.', command: GIVE_FULL_ACCESS },
      { label: 'Set Up an Agent', detail: 'Adds the debugger to Claude Code, Cursor, Codex or another.', command: SET_UP_AGENT },
      { label: 'Show the Log', command: SHOW_LOG },
    ],
  };
}

function agents(count: number): string {
  return `${count} ${count === 1 ? 'agent' : 'agents'}`;
}
