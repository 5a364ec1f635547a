// Runs `debugger-mcp setup`, which knows each client's files.
import { execFile } from 'node:child_process';

const TIMEOUT_MS = 30_000;

export interface Client {
  id: string;
  label: string;
  /** The client has no configuration for a single project. */
  isUserOnly?: boolean;
}

/** VS Code's own agent is not among them, as it needs no set-up. */
export const CLIENTS: readonly Client[] = [
  { id: 'claude-code', label: 'Claude Code' },
  { id: 'claude-desktop', label: 'Claude Desktop', isUserOnly: true },
  { id: 'cline', label: 'Cline', isUserOnly: true },
  { id: 'codex', label: 'Codex' },
  { id: 'cursor', label: 'Cursor' },
  { id: 'gemini', label: 'Gemini CLI' },
  { id: 'opencode', label: 'OpenCode' },
  { id: 'roo', label: 'Roo Code' },
  { id: 'zed', label: 'Zed' },
];

export interface Scope {
  /** The project; without one, all of the user's. */
  folder?: string;
}

/** Resolves to what the command printed, and rejects with its error message. */
export function runSetup(sidecar: string, client: Client, { folder }: Scope): Promise<string> {
  // Together, the two flags would tie every project's agent to this one folder.
  const args = ['setup', client.id, ...(folder === undefined ? ['--user'] : ['--workspace', folder])];
  return new Promise((resolve, reject) => {
    execFile(sidecar, args, { timeout: TIMEOUT_MS, windowsHide: true }, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || error.message));
      else resolve(`${stdout}${stderr}`.trim());
    });
  });
}
