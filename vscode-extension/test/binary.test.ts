import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { bundledSidecar, installStableCopy, refreshStableCopy } from '../src/sidecar/binary';

function folder(t: TestContext): string {
  const path = mkdtempSync(join(tmpdir(), 'binary-'));
  t.after(() => rmSync(path, { recursive: true }));
  return path;
}

/** An extension whose sidecar prints its version, and has lost its executable bit. */
function extension(t: TestContext, version: string): string {
  const path = folder(t);
  mkdirSync(join(path, 'bin'));
  writeFileSync(join(path, 'bin', 'debugger-mcp'), `#!/bin/sh\nprintf ${version}\n`, { mode: 0o644 });
  return path;
}

test('the bundled sidecar gets its executable bit back', async (t) => {
  assert.equal(execFileSync(await bundledSidecar(extension(t, '1'))).toString(), '1');
});

test('a missing sidecar names the VSIX to install', async (t) => {
  await assert.rejects(bundledSidecar(folder(t)), new RegExp(`VSIX for ${process.platform}-${process.arch}`));
});

test('the stable copy is made on request, and follows updates', async (t) => {
  const home = folder(t);
  const first = await bundledSidecar(extension(t, '1'));
  await refreshStableCopy(first, home);
  assert.equal(existsSync(join(home, '.debugger-mcp')), false);

  const stable = await installStableCopy(first, home);
  rmSync(first);
  assert.equal(execFileSync(stable).toString(), '1');
  await refreshStableCopy(await bundledSidecar(extension(t, '2')), home);
  assert.equal(execFileSync(stable).toString(), '2');
});
