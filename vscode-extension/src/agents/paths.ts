import { realpathSync } from 'node:fs';

/** A sidecar resolves symbolic links, and the editor does not. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
