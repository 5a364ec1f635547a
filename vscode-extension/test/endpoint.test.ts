import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import type { WindowFile } from '../src/protocol.gen';
import { Endpoint, type EndpointConfig } from '../src/server/endpoint';
import { resolveSettings } from '../src/settings';
import { openWindow } from './fakeHost';
import { FakeLog, startBridge, TestClient } from './fakes';

const CONFIG: EndpointConfig = { port: 0, requireToken: true, access: 'full', folders: ['/project'], isTrusted: true };

function newEndpoint(t: TestContext): { endpoint: Endpoint; directory: string; log: FakeLog; read: () => WindowFile } {
  const home = mkdtempSync(join(tmpdir(), 'bridge-'));
  const directory = join(home, 'windows');
  const log = new FakeLog();
  const endpoint = new Endpoint(openWindow(), directory, log);
  t.after(async () => {
    await endpoint.close();
    rmSync(home, { recursive: true });
  });
  const read = (): WindowFile => JSON.parse(readFileSync(join(directory, `${process.pid}.json`), 'utf8')) as WindowFile;
  return { endpoint, directory, log, read };
}

test('the defaults depend on the host, and a mistyped value takes the safe side', () => {
  assert.deepEqual(resolveSettings(() => null, false), { port: 0, requireToken: true, access: 'full' });
  assert.deepEqual(resolveSettings(() => null, true), { port: 8080, requireToken: false, access: 'full' });
  assert.deepEqual(resolveSettings(() => 'oops', true), { port: 0, requireToken: true, access: 'inspect' });
});

test("the window file is private, replaces dead windows' files, and goes with the window", async (t) => {
  const { endpoint, directory } = newEndpoint(t);
  const deadPid = spawnSync(process.execPath, ['--version']).pid;
  mkdirSync(directory, { mode: 0o755 });
  for (const pid of [deadPid, process.ppid]) writeFileSync(join(directory, `${pid}.json`), '{}');

  await endpoint.configure(CONFIG);
  assert.equal(statSync(directory).mode & 0o777, 0o700);
  assert.equal(statSync(join(directory, `${process.pid}.json`)).mode & 0o777, 0o600);
  await endpoint.close();
  assert.deepEqual(readdirSync(directory), [`${process.ppid}.json`]);
});

test('requiring a token disconnects those who came without one; new folders disconnect nobody', async (t) => {
  const { endpoint, read, log } = newEndpoint(t);
  await endpoint.configure({ ...CONFIG, requireToken: false });
  const client = await TestClient.connect(read().url);
  await endpoint.configure({ ...CONFIG, requireToken: false, folders: ['/other'] });
  assert.deepEqual(read().folders, ['/other']);
  assert.equal((await client.ask('getState')).success, true);

  const closed = once(client.socket, 'close');
  await endpoint.configure(CONFIG);
  assert.equal((await closed)[0], 1001);
  const { url, token = '' } = read();
  await assert.rejects(TestClient.connect(url), /401/);
  await TestClient.connect(`${url}/?token=${token}`);
  assert(!log.text.includes(token));
});

test('a taken port gives way to a free one, and the person is told', async (t) => {
  const taken = new URL((await startBridge(t)).url).port;
  const { endpoint, read } = newEndpoint(t);
  const problems: string[] = [];
  endpoint.onProblem.listen((message) => problems.push(message));
  await endpoint.configure({ ...CONFIG, port: Number(taken) });
  assert.deepEqual(problems, [`Port ${taken} is taken, so this window listens on port ${new URL(read().url).port}.`]);
});

test('a window file that cannot be written is reported, and a later change recovers', async (t) => {
  const { endpoint, directory, log, read } = newEndpoint(t);
  writeFileSync(directory, 'not a directory');
  await endpoint.configure(CONFIG);
  assert.match(log.text, /Could not start: EEXIST/);
  rmSync(directory);
  await endpoint.configure(CONFIG);
  assert.equal(read().pid, process.pid);
});
