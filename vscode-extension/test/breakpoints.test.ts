import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ADAPTER_ANSWER_TIMEOUT_MS } from '../src/breakpoints/store';
import { MAX_BREAKPOINTS, MAX_COMMAND_BYTES, type NewBreakpoint } from '../src/protocol.gen';
import { sessionScope } from '../src/scope';
import type { WindowState } from '../src/windowState';
import { FakeHost, type FakeView, openWindow } from './fakeHost';
import { FakeAdapter, startBridge } from './fakes';

const PATH = '/project/a.c';
const SESSION = sessionScope('s1');

function at(line: number, more: NewBreakpoint = {}): NewBreakpoint {
  return { path: PATH, line, ...more };
}

function setUp(): { host: FakeHost; view: FakeView; window: WindowState; byPerson: boolean[] } {
  const host = new FakeHost();
  const window = openWindow(host);
  const byPerson: boolean[] = [];
  window.breakpoints.onChanged.listen((change) => byPerson.push(change.byPerson ?? false));
  return { host, view: host.breakpointsView, window, byPerson };
}

function summary({ breakpoints }: WindowState): string[] {
  return breakpoints.list.map(({ line, owner, temporary, note }) => [line, owner, temporary && 'temporary', note].filter(Boolean).join(' '));
}

function configuredAdapter(window: WindowState, id = 's1', supportsFunctionBreakpoints = true): FakeAdapter {
  const adapter = new FakeAdapter(window, id);
  adapter.request('initialize')(true, { supportsFunctionBreakpoints });
  adapter.emit('initialized');
  return adapter;
}

/** VS Code sends these lines. The adapter binds each one line further, under the id 100 + line. */
function bindLines(adapter: FakeAdapter, ...lines: number[]): void {
  const respond = adapter.request('setBreakpoints', { source: { path: PATH }, breakpoints: lines.map((line) => ({ line })) });
  respond(true, { breakpoints: lines.map((line) => ({ id: 100 + line, verified: true, line: line + 1 })) });
}

function isSettled(promise: Promise<void>): Promise<boolean> {
  return Promise.race([promise.then(() => true), new Promise<boolean>((resolve) => setImmediate(resolve, false))]);
}

test("the person's breakpoint is never replaced or removed, and a temporary one never replaces a lasting one", async () => {
  const { view, window, byPerson } = setUp();
  view.add([at(1)]);
  await window.breakpoints.add([at(1), at(2, { note: 'old' }), at(3)], 'agent');
  await window.breakpoints.add([at(3), at(4), at(5)], 'agent', SESSION);
  await window.breakpoints.add([at(2, { note: 'new' }), at(4)], 'agent');
  assert.deepEqual(summary(window), ['1 person', '3 agent', '5 agent temporary', '2 agent new', '4 agent']);
  await window.breakpoints.remove(view.list().map(({ id }) => id), 'agent');
  assert.deepEqual([summary(window), view.list().length], [['1 person'], 1]);
  assert.deepEqual(byPerson, [true, false, false, false, false]);
});

test("an edit makes it the person's for good, and a move or a tick does not", async () => {
  const { view, window, byPerson } = setUp();
  await window.breakpoints.add([at(1, { note: 'n' }), at(5, { note: 'n' })], 'agent', SESSION);
  view.edit('b2', { line: 6 });
  view.edit('b1', { enabled: false });
  assert.deepEqual(summary(window), ['1 agent temporary n', '6 agent temporary n']);
  view.edit('b1', { condition: 'n > 1' });
  assert.deepEqual(summary(window), ['1 person', '6 agent temporary n']);
  new FakeAdapter(window).session.end();
  assert.deepEqual(summary(window), ['1 person']);
  view.remove(['b1']);
  assert.deepEqual(byPerson, [false, false, true, true, false, true]);
});

const LOADER = '__import__("sys").modules.get("debugger_mcp_1") or [__import__("site").addsitedir("/home"), __import__("debugger_mcp_1")][1]';
const spelled = (written: string): string => `/py (lambda agent: agent.hit(${written}, at="a.c:1"))(${LOADER})`;

function conditionSent(adapter: FakeAdapter, { line, condition, hitCondition, logMessage }: NewBreakpoint = {}): unknown {
  const sent = { line, condition, hitCondition, logMessage };
  adapter.request('setBreakpoints', { source: { path: PATH }, breakpoints: [sent] });
  return JSON.parse(JSON.stringify({ ...sent, line: undefined }));
}

test('a spelled rule is shown as it was written, and CodeLLDB gets the spelling, also of an edit', async () => {
  const { host, view, window } = setUp();
  const condition = spelled(String.raw`when="s == \"\u0024é\"", count="%2", log="{n}\t"`);
  await window.breakpoints.add([at(1, { condition })], 'agent');
  assert.deepEqual(view.list().map((shown) => [shown.condition, shown.hitCondition, shown.logMessage]), [['s == "$é"', '%2', '{n}\t']]);
  assert.equal(window.breakpoints.list[0]?.condition, condition);
  assert.deepEqual(conditionSent(configuredAdapter(window), view.list()[0]), { condition });

  view.edit('b1', { condition: undefined, hitCondition: undefined, logMessage: 'now {p->n}' });
  const adapter = configuredAdapter(openWindow(host));
  assert.deepEqual(conditionSent(adapter, { ...view.list()[0], line: 2 }), { condition: spelled('log="now {p->n}"') });
  view.edit('b1', { condition: '/nat n > 1', logMessage: undefined });
  assert.deepEqual(conditionSent(adapter, view.list()[0]), { condition: '/nat n > 1' });
});

test("the first release's breakpoints are rewritten, with their owners, ticks and the person's edits", () => {
  const host = new FakeHost();
  const condition = spelled('log="n is {n}"');
  const stored = [
    { id: 'kept', path: PATH, line: 1, enabled: true, condition, logMessage: 'n is ‹n›' },
    { id: 'edited', path: PATH, line: 2, enabled: false, condition, logMessage: 'now ‹n›' },
  ];
  const settings = JSON.stringify([true, null, condition, null, 'n is ‹n›']);
  host.storage.update('agentBreakpoints', { claims: [['kept', { settings, note: 'noted' }]], removed: [] });
  host.breakpointsView.show(stored);
  openWindow(host);
  assert.deepEqual(summary(openWindow(host)), ['1 agent noted', '2 person']);
  assert.deepEqual(host.breakpointsView.list().map((shown) => [shown.enabled, shown.condition, shown.logMessage]), [
    [true, undefined, 'n is {n}'],
    [false, undefined, 'now {n}'],
  ]);
});

test('line stays the one that was asked for, though VS Code reports where it bound', async () => {
  const { view, window } = setUp();
  await window.breakpoints.add([at(5)], 'agent');
  const adapter = configuredAdapter(window);
  bindLines(adapter, 5);
  view.edit('b1', { line: 6 });
  adapter.session.end();
  view.add([at(9)]);
  assert.deepEqual(summary(window), ['5 agent', '9 person']);
});

test('a reload keeps lasting claims and removes temporary breakpoints, even if they are listed late', async () => {
  const { host, view, window } = setUp();
  await window.breakpoints.add([at(1, { note: 'kept' }), at(2)], 'agent');
  await window.breakpoints.add([at(3)], 'agent', SESSION);
  const listed = view.list().map((item) => (item.line === 2 ? { ...item, condition: 'edited meanwhile' } : item));
  view.onChange = () => undefined;
  view.show([]);
  const reloaded = openWindow(host);
  view.show(listed);
  assert.deepEqual([summary(reloaded), view.list().length], [['1 agent kept', '2 person'], 2]);
  assert.deepEqual(summary(openWindow(host)), ['1 agent kept', '2 person']);
});

test("a late echo of a removed breakpoint is not taken for the person's", async () => {
  const { view, window, byPerson } = setUp();
  await window.breakpoints.add([at(1)], 'agent');
  const echo = view.list();
  await window.breakpoints.remove(['b1'], 'agent');
  view.show(echo);
  assert.deepEqual([summary(window), view.list(), byPerson], [[], [], [false, false]]);
});

test('a change is answered once every configured adapter has answered for all of it', async () => {
  const { window } = setUp();
  const [first, second] = [configuredAdapter(window), configuredAdapter(window, 's2')];
  new FakeAdapter(window, 'not configured');
  const added = window.breakpoints.add([at(1), at(2)], 'agent');
  bindLines(first, 1, 2);
  assert.equal(await isSettled(added), false);
  second.session.end();
  assert.equal(await isSettled(added), true);

  const removed = window.breakpoints.remove(['b1', 'b2'], 'agent');
  bindLines(first, 2);
  assert.equal(await isSettled(removed), false);
  bindLines(first);
  assert.equal(await isSettled(removed), true);
});

test('an adapter is not waited for if it takes no function breakpoints, nor for long if it is silent', async (t) => {
  const { window } = setUp();
  configuredAdapter(window, 's1', false);
  assert.equal(await isSettled(window.breakpoints.add([{ function: 'f' }], 'agent')), true);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const added = window.breakpoints.add([at(1)], 'agent');
  assert.equal(await isSettled(added), false);
  t.mock.timers.tick(ADAPTER_ANSWER_TIMEOUT_MS);
  assert.equal(await isSettled(added), true);
});

test('bindings follow responses and events, and a hit is published before its stop', async () => {
  const { window, byPerson } = setUp();
  await window.breakpoints.add([{ function: 'f' }], 'agent');
  const adapter = configuredAdapter(window);
  const respond = adapter.request('setFunctionBreakpoints', { breakpoints: [{ name: 'f' }] });
  respond(true, { breakpoints: [{ id: 4, verified: false, message: 'pending' }] });
  assert.equal(window.breakpoints.list[0]?.bindings?.[0]?.message, 'pending');
  adapter.emit('breakpoint', { reason: 'changed', breakpoint: { id: 4, verified: true, line: 8 } });

  const events: string[] = [];
  window.onEvent.listen(({ event }) => events.push(event));
  adapter.stop({ hitBreakpointIds: [4] });
  assert.deepEqual(events, ['breakpointsChanged', 'sessionChanged', 'debuggerStopped']);
  adapter.session.end();
  assert.deepEqual(window.breakpoints.list.map(({ bindings }) => bindings), [
    [{ sessionId: 's1', adapterId: 4, verified: true, line: 8, message: undefined, hits: 1 }],
  ]);
  new FakeAdapter(window, 's2').session.end();
  assert.deepEqual(window.breakpoints.list.map(({ bindings }) => bindings), [undefined]);
  assert(!byPerson.includes(true));
});

test('hits outlast a new request, and one that is left out is unbound', async () => {
  const { window } = setUp();
  await window.breakpoints.add([at(1), at(2)], 'agent');
  const adapter = configuredAdapter(window);
  bindLines(adapter, 1, 2);
  adapter.stop({ hitBreakpointIds: [101, 102] });
  bindLines(adapter, 2);
  assert.deepEqual(window.breakpoints.list.map(({ bindings }) => [bindings?.[0]?.verified, bindings?.[0]?.hits]), [[false, 1], [true, 1]]);
});

test('bad or too many breakpoints are refused whole', async (t) => {
  const { client, window } = await startBridge(t);
  const codeOf = async (breakpoints: NewBreakpoint[], temporaryFor?: string): Promise<unknown> =>
    (await client.ask('addBreakpoints', { breakpoints, temporaryFor })).code;
  for (const bad of [{}, at(0), at(1, { function: 'f' }), { path: 'a.c', line: 1 }, { function: 'f', logMessage: 'm' }]) {
    assert.equal(await codeOf([at(1), bad]), 'malformed', JSON.stringify(bad));
  }
  const note = 'x'.repeat(MAX_COMMAND_BYTES);
  assert.equal(await codeOf([at(1)], 'unknown'), 'noSession');
  assert.equal(await codeOf([at(1, { condition: `${note}x` })]), 'tooLarge');
  assert.equal(await codeOf(Array.from({ length: 130 }, (_, i) => at(i + 1, { note }))), 'tooLarge');
  assert.deepEqual(window.breakpoints.list, []);

  assert.equal(await codeOf(Array.from({ length: MAX_BREAKPOINTS }, (_, i) => at(i + 1))), undefined);
  assert.equal(await codeOf([at(1, { condition: 'replaces' })]), undefined);
  assert.equal(await codeOf([{ function: 'f' }]), 'tooLarge');
});
