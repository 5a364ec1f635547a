// Packs the extension, with the sidecar for one platform, into a VSIX.
//   --target GOOS/GOARCH   default: this machine's
//   --sidecar FILE         default: built from this checkout
//   --out FILE             default: mcp-debugger-bridge.vsix
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';

const NODE_NAMES = { windows: 'win32', amd64: 'x64' };
const { values } = parseArgs({
  options: { target: { type: 'string' }, sidecar: { type: 'string' }, out: { type: 'string', default: 'mcp-debugger-bridge.vsix' } },
});
const [GOOS, GOARCH] = values.target?.split('/') ?? execFileSync('go', ['env', 'GOHOSTOS', 'GOHOSTARCH'], { encoding: 'utf8' }).split(/\s+/);

// Staged elsewhere, so that one platform's sidecar never lands in another's VSIX.
const stage = mkdtempSync(join(tmpdir(), 'vsix-'));
try {
  for (const file of ['package.json', '.vscodeignore', 'README.md', 'LICENSE', 'icon.png', 'dist/extension.js']) cpSync(file, join(stage, file));
  const sidecar = join(stage, 'bin', GOOS === 'windows' ? 'debugger-mcp.exe' : 'debugger-mcp');
  if (values.sidecar) {
    cpSync(values.sidecar, sidecar);
  } else {
    const env = { ...process.env, GOOS, GOARCH, CGO_ENABLED: '0' };
    execFileSync('go', ['build', '-trimpath', '-ldflags=-s -w', '-o', sidecar, './mcp-server/cmd/debugger-mcp'], { cwd: '..', env, stdio: 'inherit' });
  }
  const target = [GOOS, GOARCH].map((name) => NODE_NAMES[name] ?? name).join('-');
  await createVSIX({ cwd: stage, target, packagePath: resolve(values.out), dependencies: false });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
