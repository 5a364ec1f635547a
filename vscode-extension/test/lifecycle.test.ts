import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import { restoreEnvironment } from '../src/debug/configuration';
import { ADAPTER_START_TIMEOUT_MS, STOP_TIMEOUT_MS } from '../src/debug/lifecycle';
import type { Session } from '../src/protocol.gen';
import type { Launch } from './fakeHost';
import { type Bridge, FakeAdapter, type Message, startBridge, TestClient } from './fakes';

const CONFIGURATION = { name: 'demo', type: 'lldb', request: 'launch' };
const START = { startId: 'go', configuration: CONFIGURATION, breakpoints: [{ function: 'main' }] };

/** A bridge whose client's start has reached VS Code. */
async function starting(t: TestContext, fields: Message = {}): Promise<Bridge & { launch: Launch; begin: () => FakeAdapter }> {
  const bridge = await startBridge(t);
  await bridge.client.ask('hello', { protocolVersion: 1 });
  const launched = bridge.host.launcher.next();
  assert.equal((await bridge.client.ask('startSession', { ...START, ...fields })).success, true);
  const launch = await launched;
  const begin = (): FakeAdapter => new FakeAdapter(bridge.window, 's1', 'lldb', bridge.window.lifecycle.resolve(launch.configuration));
  return { ...bridge, launch, begin };
}

test('a start hides ${ from VS Code, and its session has the id and the real text from the first', async (t) => {
  const configuration = { ...CONFIGURATION, args: ['${file}', '$${a}', '\uE000{', '\uE000\uE001${'], env: { '${key}': '${env:HOME}' } };
  const { client, window, launch, begin } = await starting(t, { startId: '${id}', configuration });
  assert.doesNotMatch(JSON.stringify(launch.configuration), /\$\{/);
  assert.equal(window.breakpoints.list[0]?.temporary, true);
  assert.equal(window.driving.isAgentDriving, true);
  begin();
  const session = (await client.event('sessionChanged')).session as Session;
  assert.deepEqual([session.startId, session.configuration], ['${id}', configuration]);
  assert.equal(window.lifecycle.resolve(configuration), configuration, "the person's configuration is left alone");
});

test("a client's launch gets the PYTHONPATH that CodeLLDB withholds, unless it sets its own", () => {
  const editors = { PYTHONPATH: '/modules', PYTHONHOME: '/python', OTHER: '1' };
  assert.deepEqual(restoreEnvironment({ ...CONFIGURATION, env: { PYTHONHOME: '/own' } }, editors).env, { PYTHONPATH: '/modules', PYTHONHOME: '/own' });
  assert.equal(restoreEnvironment({ ...CONFIGURATION, request: 'attach' }, editors).env, undefined);
});

test('a refused launch ends the session at once, with its breakpoints', async (t) => {
  const { window, begin } = await starting(t);
  const adapter = begin();
  adapter.request('launch')(false, { error: { format: 'no such file' } });
  const { state, error } = adapter.session.snapshot;
  assert.deepEqual([state, error, window.breakpoints.list, window.driving.isAgentDriving], ['exited', 'no such file', [], false]);
});

test('an unknown debug type fails after the response, without asking VS Code', async (t) => {
  const { client, host } = await startBridge(t);
  await client.ask('hello', { protocolVersion: 1 });
  await client.ask('startSession', { ...START, configuration: { ...CONFIGURATION, type: 'other' } });
  assert.match(String((await client.event('startFailed')).error), /CodeLLDB must be installed/);
  assert.deepEqual(host.launcher.launches, []);
});

test('a start that VS Code declines fails, with its breakpoints', async (t) => {
  const { client, window, launch } = await starting(t);
  launch.finish(false);
  assert.equal((await client.event('startFailed')).startId, 'go');
  assert.deepEqual(window.breakpoints.list, []);
});

test('a start whose adapter does not come fails, and a late session is stopped', async (t) => {
  const { client, window, launch } = await starting(t);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const configuration = window.lifecycle.resolve(launch.configuration);
  t.mock.timers.tick(ADAPTER_START_TIMEOUT_MS);
  t.mock.timers.reset();
  assert.match(String((await client.event('startFailed')).error), /did not start within/);
  const { session } = new FakeAdapter(window, 's1', 'lldb', configuration);
  assert(await session.onEnded.until(() => !session.isLive, 30_000));
});

test('stopSession cancels a start that has no session yet', async (t) => {
  const { client, window, launch } = await starting(t);
  client.send('stopSession', { startId: 'go' });
  assert.match(String((await client.event('startFailed')).error), /cancelled/);
  assert.equal((await client.response()).success, true);
  assert.deepEqual([window.lifecycle.resolve(launch.configuration), window.breakpoints.list], [undefined, []]);
});

test('a cancel that comes too late stops the session', async (t) => {
  const { window, launch } = await starting(t);
  const configuration = window.lifecycle.resolve(launch.configuration);
  const cancelled = window.lifecycle.cancel('go', 'client-1');
  const { session } = new FakeAdapter(window, 's1', 'lldb', configuration);
  await cancelled;
  assert.equal(session.isLive, false);
});

test("stopSession is the client's move, leaves no exit code, and can be repeated", async (t) => {
  const { client, begin } = await starting(t);
  const { session } = begin();
  await client.ask('stopSession');
  const { state, exitCode, lastMove } = session.snapshot;
  assert.deepEqual([state, exitCode, lastMove], ['exited', undefined, { number: 1, by: 'client-1', command: 'disconnect' }]);
  for (const target of [{ sessionId: 's1' }, { startId: 'go' }]) assert.equal((await client.ask('stopSession', target)).success, true);
  for (const target of [{}, { sessionId: 'x' }, { startId: 'x' }]) assert.equal((await client.ask('stopSession', target)).code, 'noSession');
});

test('a session that ignores Stop is told twice, and then it is a timeout', async (t) => {
  const { window, begin } = await starting(t);
  const { session } = begin();
  const stop = t.mock.method(session.handle, 'stop', () => Promise.resolve());
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const refused = assert.rejects(window.lifecycle.stop(session, 'client-1'), { code: 'timeout' });
  t.mock.timers.tick(STOP_TIMEOUT_MS);
  await new Promise(setImmediate);
  t.mock.timers.tick(STOP_TIMEOUT_MS);
  await refused;
  t.mock.timers.reset();
  assert.equal(stop.mock.callCount(), 2);
});

test('the replaced session ends first, and does not take the new breakpoints with it', async (t) => {
  const { client, host, window, begin } = await starting(t);
  const { session } = begin();
  const launched = host.launcher.next();
  await client.ask('startSession', { ...START, startId: 'again', replaces: 's1' });
  await launched;
  assert.deepEqual([session.isLive, session.snapshot.lastMove?.by], [false, 'client-1']);
  assert.deepEqual([window.breakpoints.list.map(({ id }) => id), window.driving.isAgentDriving], [['b2'], true]);
});

test("a client that drops takes its start's breakpoints, and no one else's", async (t) => {
  const { url, server, host, window } = await starting(t);
  const other = await TestClient.connect(url);
  const launched = host.launcher.next();
  await other.ask('startSession', { ...START, startId: 'other', breakpoints: [{ function: 'f' }] });
  await launched;
  other.socket.terminate();
  await server.onClientsChanged.until(() => server.clientCount === 1, 30_000);
  assert.deepEqual(window.breakpoints.list.map((breakpoint) => breakpoint.function), ['main']);
});

test('a bad start is refused, and so is every change under inspect', async (t) => {
  const { client, window } = await starting(t);
  for (const bad of [{ startId: 'go' }, { configuration: { type: 'lldb' } }, { configuration: { request: 'launch' } }, { folder: '/elsewhere' }]) {
    assert.equal((await client.ask('startSession', { ...START, startId: 'new', ...bad })).code, 'malformed', JSON.stringify(bad));
  }
  window.configure([], 'inspect');
  for (const command of ['startSession', 'stopSession', 'addBreakpoints', 'removeBreakpoints']) {
    assert.equal((await client.ask(command, { ...START, ids: [] })).code, 'forbidden', command);
  }
});

test("an earlier session's configuration does not get CodeLLDB's launch settings twice", async (t) => {
  const configuration = { ...CONFIGURATION, preRunCommands: ['echo ${x}'], _adapterSettings: { showDisassembly: 'auto' } };
  const _adapterSettings = { showDisassembly: 'always' };
  for (const resolved of [true, false]) {
    const { window, launch } = await starting(t, { configuration, resolved });
    const merged = { ...launch.configuration, preRunCommands: ['echo ${x}', 'again'], _adapterSettings };
    const final = window.lifecycle.resolve(window.lifecycle.prepare(merged));
    assert.deepEqual([final?.preRunCommands, final?._adapterSettings], [resolved ? ['echo ${x}'] : ['echo ${x}', 'again'], _adapterSettings]);
  }
});

test("a session's configuration has the cargo and the languages that CodeLLDB takes out", async (t) => {
  const { window } = await startBridge(t);
  const built: Message = { ...window.lifecycle.prepare({ ...CONFIGURATION, cargo: ['run'] }), sourceLanguages: ['rust'] };
  delete built.cargo;
  const launched = { ...window.lifecycle.resolve(built) };
  delete launched.sourceLanguages;
  const { session } = new FakeAdapter(window, 's1', 'lldb', launched);
  assert.deepEqual(session.snapshot.configuration, { ...CONFIGURATION, resolvedCargo: ['run'], sourceLanguages: ['rust'] });
});
