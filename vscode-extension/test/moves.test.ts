import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Session } from '../src/protocol.gen';
import type { WindowState } from '../src/windowState';
import { openWindow } from './fakeHost';
import { FakeAdapter } from './fakes';

const AGENT = { _origin: 'agent' };

/** A session at its first stop, and each sessionChanged after that as "state number by command". */
function stoppedSession(): { window: WindowState; adapter: FakeAdapter; changes: string[]; now: () => Session } {
  const window = openWindow();
  window.clientConnected('agent');
  const adapter = new FakeAdapter(window);
  adapter.stop();
  const changes: string[] = [];
  window.onEvent.listen((event) => {
    if (event.event !== 'sessionChanged') return;
    const { state, lastMove } = event.session;
    changes.push(lastMove ? `${state} ${lastMove.number} ${lastMove.by} ${lastMove.command}` : state);
  });
  return { window, adapter, changes, now: () => adapter.session.snapshot };
}

test('each move comes with its change of state, and names who made it', () => {
  const { adapter, changes, now } = stoppedSession();
  adapter.request('pause')(true); // of a stopped program: no move
  adapter.request('continue', AGENT)(true);
  adapter.request('pause')(true);
  adapter.stop();
  adapter.request('terminate')(true);
  adapter.request('disconnect')(true);
  adapter.emit('exited', { exitCode: 9 });
  assert.deepEqual(changes, ['running 1 agent continue', 'stopped 2 person pause', 'exited 3 person terminate']);
  assert.equal(now().exitCode, undefined);
});

test('a refused move is taken back, and its number is not used again', () => {
  const { adapter, changes } = stoppedSession();
  adapter.request('stepBack', AGENT)(false);
  adapter.request('next')(true);
  assert.deepEqual(changes, ['running 1 agent stepBack', 'stopped', 'running 2 person next']);
});

test("the disconnect and the adapter's exit after the program's own exit change nothing", () => {
  const { adapter, changes, now } = stoppedSession();
  adapter.emit('exited', { exitCode: 3 });
  adapter.request('disconnect')(true);
  adapter.session.adapterEnded('exit code 0');
  assert.deepEqual(changes, ['exited']);
  assert.deepEqual([now().exitCode, now().lastMove, now().error], [3, undefined, undefined]);
});

test("a resume after a raw command is its sender's, whatever the sidecar reads meanwhile", () => {
  const { adapter, changes } = stoppedSession();
  adapter.request('evaluate', { context: 'repl', expression: 'continue' });
  adapter.request('evaluate', { context: '_command', expression: 'debugger_mcp_read', ...AGENT });
  adapter.emit('continued', { threadId: 7 });
  adapter.emit('continued', { threadId: 7 });
  adapter.stop();
  adapter.request('evaluate', { context: '_command', expression: 'finish', ...AGENT });
  adapter.emit('continued', { threadId: 7 });
  assert.deepEqual(changes, ['running 1 person evaluate', 'stopped 1 person evaluate', 'running 2 agent evaluate']);
});

test('a restart in place is no exit, unless it fails after the old process has gone', () => {
  const { adapter, changes, now } = stoppedSession();
  let respond = adapter.request('restart');
  adapter.emit('exited', { exitCode: 9 });
  respond(true);
  respond = adapter.request('restart');
  adapter.emit('exited', { exitCode: 9 });
  respond(false, { error: { format: 'no {what}', variables: { what: 'program' } } });
  assert.deepEqual(changes, ['running 1 person restart', 'running 2 person restart', 'exited 2 person restart']);
  assert.deepEqual([now().error, now().exitCode], ['no program', undefined]);
});

test("an adapter's death is an error, unless the end was asked for", () => {
  const died = stoppedSession();
  died.adapter.session.adapterEnded('exit code 101');
  assert.match(died.now().error ?? '', /ended unexpectedly \(exit code 101\)/);

  const stopped = stoppedSession();
  stopped.adapter.request('disconnect');
  stopped.adapter.session.adapterEnded('exit code 0');
  assert.deepEqual([stopped.now().state, stopped.now().error], ['exited', undefined]);
});

test("an agent drives until the person's move, its drop or the session's end", async () => {
  const { window, adapter } = stoppedSession();
  const drivesAfter = (command: string, args = {}): boolean => {
    adapter.request(command, args)(true);
    adapter.emit('continued', { threadId: 7 });
    adapter.stop();
    return window.driving.isAgentDriving;
  };
  assert.equal(drivesAfter('evaluate', { context: '_command', expression: 'debugger_mcp_read', ...AGENT }), false);
  assert.equal(drivesAfter('next', AGENT), true);
  assert.equal(drivesAfter('next'), false);
  assert.equal(drivesAfter('evaluate', { context: '_command', expression: 'next', ...AGENT }), true);
  window.clientDisconnected('agent');
  assert.equal(drivesAfter('next', AGENT), false); // It was on its way.

  window.clientConnected('other');
  await window.breakpoints.add([{ function: 'main' }], 'other');
  assert.equal(window.driving.isAgentDriving, true);
  adapter.session.end();
  assert.equal(window.driving.isAgentDriving, false);
});
