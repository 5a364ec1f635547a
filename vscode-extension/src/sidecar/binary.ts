// The debugger-mcp executable that the VSIX carries, and its copy for other agents.
import { constants } from 'node:fs';
import { access, chmod, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const FILE_NAME = process.platform === 'win32' ? 'debugger-mcp.exe' : 'debugger-mcp';
const EXECUTABLE = 0o755;

/** Returns the bundled sidecar, ready to run. Some installers, and a VSIX packed on Windows, drop its executable bit. */
export async function bundledSidecar(extensionPath: string): Promise<string> {
  const path = join(extensionPath, 'bin', FILE_NAME);
  if (!(await permits(path, constants.F_OK))) {
    throw new Error(`${path} is missing. Install the VSIX for ${process.platform}-${process.arch}, which scripts/install builds`);
  }
  if (!(await permits(path, constants.X_OK))) await chmod(path, EXECUTABLE);
  return path;
}

/** Copies the sidecar to a path that outlives this version of the extension, and returns that path. */
export async function installStableCopy(bundled: string, home: string): Promise<string> {
  const path = stablePath(home);
  const content = await readFile(bundled);
  if ((await permits(path, constants.X_OK)) && content.equals(await readFile(path))) return path;

  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // Renamed into place, because an agent may be running the old one.
  const draft = `${path}.${process.pid}.tmp`;
  try {
    await writeFile(draft, content, { mode: EXECUTABLE });
    if (process.platform === 'win32') await moveAside(path);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  return path;
}

/** Gives the agents that were set up earlier this version's sidecar. */
export async function refreshStableCopy(bundled: string, home: string): Promise<void> {
  if (await permits(stablePath(home), constants.F_OK)) await installStableCopy(bundled, home);
}

function stablePath(home: string): string {
  return join(home, '.debugger-mcp', 'bin', FILE_NAME);
}

// Windows lets a running program be renamed, but not replaced.
async function moveAside(path: string): Promise<void> {
  if (await permits(path, constants.F_OK)) await rename(path, `${path}.old`);
}

function permits(path: string, mode: number): Promise<boolean> {
  return access(path, mode).then(
    () => true,
    () => false,
  );
}
