// Runs test/*.test.ts on node:test. Node 20 cannot load TypeScript, so esbuild bundles them first.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const outdir = 'dist/test';
const names = readdirSync('test').filter((name) => name.endsWith('.test.ts'));

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: names.map((name) => `test/${name}`),
  bundle: true,
  packages: 'external',
  platform: 'node',
  sourcemap: 'inline',
  outdir,
});

const bundles = names.map((name) => `${outdir}/${name.replace(/\.ts$/, '.js')}`);
const flags = ['--enable-source-maps', '--test', '--test-timeout=60000', '--test-reporter=spec'];
process.exit(spawnSync(process.execPath, [...flags, ...bundles], { stdio: 'inherit' }).status ?? 1);
