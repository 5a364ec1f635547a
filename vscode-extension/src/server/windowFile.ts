// The file through which a sidecar finds this window.
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { WindowFile } from '../protocol.gen';

export function defaultWindowsDirectory(): string {
  return join(homedir(), '.debugger-mcp', 'windows');
}

export function writeWindowFile(directory: string, window: Omit<WindowFile, 'pid'>): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  chmodSync(directory, 0o700); // It may have been there before, with a wider mode.
  removeFilesOfDeadWindows(directory);

  // The rename keeps a reader from seeing half a file.
  const draft = join(directory, `.${process.pid}.tmp`);
  const content: WindowFile = { ...window, pid: process.pid };
  rmSync(draft, { force: true });
  writeFileSync(draft, `${JSON.stringify(content, null, 2)}\n`, { mode: 0o600, flag: 'wx' });
  renameSync(draft, ownFile(directory));
}

export function removeWindowFile(directory: string): void {
  try {
    rmSync(ownFile(directory), { force: true });
  } catch {
    // The directory is unusable, which writeWindowFile has reported.
  }
}

function ownFile(directory: string): string {
  return join(directory, `${process.pid}.json`);
}

// A killed extension host leaves its file, which would pass for a window once the pid is reused.
function removeFilesOfDeadWindows(directory: string): void {
  for (const name of readdirSync(directory)) {
    const pid = /^(\d+)\.json$/.exec(name)?.[1];
    if (pid !== undefined && isDead(Number(pid))) rmSync(join(directory, name), { force: true });
  }
}

function isDead(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
