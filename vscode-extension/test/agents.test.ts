import assert from 'node:assert/strict';
import { test } from 'node:test';
import { KEPT_CALLS } from '../src/agents/history';
import { changedRows, rowsOf } from '../src/agents/rows';
import { MAX_LINE_LENGTH } from '../src/protocol.gen';
import { describeMenu, describeStatus, GIVE_FULL_ACCESS, RESTRICT_TO_INSPECT } from '../src/status';
import { FakeAdapter, startBridge, TestClient } from './fakes';

const WATCHPOINT = { id: '7', kind: 'watchpoint', text: 'Watchpoint on n', enabled: true, inEditor: true };

test("an agent's two connections count once, and only the one that reported hears the person's wish", async (t) => {
  const { client, window, server, url } = await startBridge(t);
  const reporter = await TestClient.connect(url);
  await client.ask('hello', { protocolVersion: 2, clientName: 'Ada', agentId: 'a' });
  await reporter.ask('reportAgent', { agentId: 'a', name: 'Ada', points: [WATCHPOINT] });
  assert.equal(server.clientCount, 1);
  const [agent, ...others] = rowsOf(window);
  assert.ok(agent?.kind === 'agent' && agent.rows[0]?.kind === 'point' && others.length === 0);
  agent.rows[0].setEnabled(false);
  assert.deepEqual(await reporter.next(), { type: 'event', event: 'personAsked', wish: 'disablePoint', id: '7' });
  assert.equal((await client.ask('getState')).type, 'response');
});

test('Remove All Breakpoints takes hidden points too, and neither the start of a session nor Disable All does', async (t) => {
  const { client, window } = await startBridge(t);
  await client.ask('reportAgent', { agentId: 'a', name: 'Ada', points: [WATCHPOINT, { ...WATCHPOINT, id: '8', inEditor: false }] });
  const asked: string[] = [];
  window.roster.onAsked.listen((_client, { wish, id }) => asked.push(`${wish} ${id}`));
  const adapter = new FakeAdapter(window);
  const emptying = ['setFunctionBreakpoints', 'setDataBreakpoints'];
  for (const command of [...emptying, 'configurationDone', 'setDataBreakpoints']) adapter.request(command, { breakpoints: [] });
  for (const command of [...emptying, 'setExceptionBreakpoints']) adapter.request(command, { breakpoints: [] });
  for (let trip = 0; trip < 3; trip++) await adapter.session.request('threads', {});
  assert.deepEqual(asked, []);
  for (const command of emptying) adapter.request(command, { breakpoints: [] });
  await new Promise((resolve) => window.roster.onAsked.listen(resolve));
  assert.deepEqual(asked, ['removePoint 7']);
});

test('the history is bounded, a line stays one line, and a call does not outlive its agent', async (t) => {
  const { client, window } = await startBridge(t);
  for (let call = 0; call < KEPT_CALLS + 5; call++) await client.ask('reportCall', { call, agent: 'Ada', state: 'done', text: 'a\n\u202eb'.repeat(200) });
  await client.ask('reportCall', { call: 999, agent: 'Ada', state: 'running', text: 'Continuing' });
  window.clientDisconnected('client-1');
  const { calls } = window.history;
  assert.deepEqual([calls.length, calls.at(-1)?.text], [KEPT_CALLS, 'Continuing: the agent disconnected']);
  assert.match(calls[0]?.text ?? '', new RegExp(`^[ab ]{${MAX_LINE_LENGTH}}…$`));
});

test('a new call has only the list of calls drawn again', async (t) => {
  const { client, window } = await startBridge(t);
  await client.ask('reportAgent', { agentId: 'a', name: 'Ada', points: [WATCHPOINT] });
  await client.ask('reportCall', { call: 1, agent: 'Ada', state: 'done', text: 'Paused' });
  const before = rowsOf(window);
  assert.deepEqual(changedRows(before, rowsOf(window)), []);
  await client.ask('reportCall', { call: 2, agent: 'Ada', state: 'done', text: 'Stepped over' });
  assert.deepEqual(changedRows(before, rowsOf(window)), ['history Ada']);
});

test('a finding goes when its file is edited', async (t) => {
  const { client, window } = await startBridge(t);
  const findings = ['/a.c', '/b.c'].map((path) => ({ path, line: 1, text: 'n = 1' }));
  await client.ask('reportCall', { call: 1, agent: 'Ada', state: 'done', text: 'Traced', findings });
  window.history.fileEdited('/a.c');
  assert.deepEqual(window.history.notes.map(({ path }) => path), ['/b.c']);
});

test('a finding replaces the earlier one on its topic, wherever that was', async (t) => {
  const { client, window } = await startBridge(t);
  for (const [call, topic] of ['n', 'm', 'n'].entries()) {
    await client.ask('reportCall', { call, agent: 'Ada', state: 'done', text: 'Found', findings: [{ path: '/a.c', line: call + 1, text: 'last write', topic }] });
  }
  assert.deepEqual(window.history.notes.map(({ line }) => line), [2, 3]);
});

test('the menu offers the other access, and the tooltip says what read-only leaves out', () => {
  const status = { port: 1, clients: 1 };
  assert.equal(describeMenu(status, 'full').items[1]?.command, RESTRICT_TO_INSPECT);
  assert.equal(describeMenu(status, 'inspect').items[1]?.command, GIVE_FULL_ACCESS);
  assert.match(describeStatus(status, 'inspect', true).tooltip, /Headless sessions.* not restricted/);
  assert.equal(describeStatus(status, 'full', true).isWarning, true);
});
