import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { WindowState } from '../src/windowState';
import { openWindow } from './fakeHost';
import { FakeAdapter } from './fakes';

/** A session at its first stop, and the events after that in short form. */
function stoppedSession(): { window: WindowState; adapter: FakeAdapter; events: string[] } {
  const window = openWindow();
  const adapter = new FakeAdapter(window);
  adapter.stop();
  const events: string[] = [];
  window.onEvent.listen((event) => {
    events.push(event.event === 'sessionChanged' ? `${event.session.state} ${event.session.stop}` : event.event);
  });
  return { window, adapter, events };
}

/** VS Code fetches a stack with the frame ids 100, 101, …; `true` marks a frame with source. */
function showStack(adapter: FakeAdapter, threadId: number, withSource: boolean[]): void {
  const stackFrames = withSource.map((has, i) => ({ id: 100 + i, source: {}, presentationHint: has ? 'normal' : 'subtle' }));
  adapter.request('stackTrace', { threadId, startFrame: 0 })(true, { stackFrames: stackFrames.slice(0, 1) });
  adapter.request('stackTrace', { threadId, startFrame: 1 })(true, { stackFrames: stackFrames.slice(1) });
}

test('a session is starting until its launch succeeds, unless it has stopped by then', () => {
  const adapter = new FakeAdapter(openWindow());
  const respond = adapter.request('launch');
  assert.equal(adapter.session.snapshot.state, 'starting');
  respond(true);
  assert.equal(adapter.session.snapshot.state, 'running');

  const early = stoppedSession().adapter;
  early.request('launch')(true);
  assert.equal(early.session.snapshot.state, 'stopped');
});

test('a stop ends when the resume request goes out, without a continued event', () => {
  const { adapter, events } = stoppedSession();
  const respond = adapter.request('next', { threadId: 7 });
  assert.deepEqual(events, ['running 1']);
  respond(true);
  adapter.stop();
  assert.deepEqual(events, ['running 1', 'debuggerContinued', 'stopped 2', 'debuggerStopped']);
});

test('a stop that overtakes the response to its step still follows debuggerContinued', () => {
  const { adapter, events } = stoppedSession();
  const respond = adapter.request('next', { threadId: 7 });
  adapter.stop();
  respond(true);
  assert.deepEqual(events, ['running 1', 'debuggerContinued', 'stopped 2', 'debuggerStopped']);
});

test('a refused resume restores the same stop, with no base event', () => {
  const { adapter, events } = stoppedSession();
  const before = adapter.session.snapshot;
  adapter.request('stepBack', { threadId: 7 })(false);
  assert.deepEqual(events, ['running 1', 'stopped 1']);
  assert.deepEqual(adapter.session.snapshot, before);
});

test('repeated continued events and a stop without a reason change nothing', () => {
  const { adapter, events } = stoppedSession();
  adapter.stop({ reason: '' });
  adapter.emit('continued', { threadId: 7 });
  adapter.emit('continued', { threadId: 7 });
  adapter.stop({ reason: '' });
  assert.deepEqual(events, ['running 1', 'debuggerContinued']);
});

test('SIGSTOP is a pause only right after a pause request', () => {
  const { adapter } = stoppedSession();
  const reasonOf = (description: string, paused: boolean): string | undefined => {
    adapter.emit('continued', { threadId: 7 });
    if (paused) adapter.request('pause')(true);
    adapter.stop({ reason: 'exception', description });
    return adapter.session.snapshot.stopped?.reason;
  };
  assert.equal(reasonOf('signal SIGSTOP', true), 'pause');
  assert.equal(reasonOf('signal SIGSTOP', false), 'exception');
  assert.equal(reasonOf('signal SIGSEGV', true), 'exception');
});

test('a raw command that says it pauses counts as a pause', () => {
  const { adapter } = stoppedSession();
  adapter.emit('continued', { threadId: 7 });
  adapter.request('evaluate', { expression: 'process interrupt', context: '_command', _origin: 'agent', _pauses: true })(true);
  adapter.stop({ reason: 'exception', description: 'signal SIGSTOP' });
  const { stopped, lastMove } = adapter.session.snapshot;
  assert.deepEqual([stopped?.reason, lastMove?.by, lastMove?.command], ['pause', 'agent', 'pause']);
});

test('an exit is published once, with its code', () => {
  const { window, adapter, events } = stoppedSession();
  adapter.emit('exited', { exitCode: 0 });
  adapter.emit('terminated');
  adapter.session.end();
  assert.deepEqual(events, ['exited 1', 'windowChanged']);
  assert.equal(adapter.session.snapshot.exitCode, 0);
  assert.equal(window.snapshot.activeSessionId, undefined);
});

test("VS Code's own focus is not the person's, but their return to frame 0 is", () => {
  const { adapter } = stoppedSession();
  adapter.session.focusMoved(7, 101); // late, from the stop before
  showStack(adapter, 7, [false, false, true, true]);
  adapter.session.focusMoved(7, undefined);
  adapter.session.focusMoved(7, 102);
  adapter.session.focusMoved(7, 102);
  assert.equal(adapter.session.snapshot.focus, undefined);
  adapter.session.focusMoved(7, 100);
  assert.deepEqual(adapter.session.snapshot.focus, { threadId: 7, frame: 0 });
});

test("the person's focus outlasts a redraw, and ends with the stop", () => {
  const { adapter } = stoppedSession();
  showStack(adapter, 7, [true, true]);
  showStack(adapter, 0, [true, true]);
  adapter.session.focusMoved(7, 100);
  adapter.session.focusMoved(0, 101);
  adapter.stop({ reason: '' });
  adapter.session.focusMoved(7, 100);
  assert.deepEqual(adapter.session.currentFrame, { threadId: 0, frame: 1 });
  adapter.stop();
  assert.deepEqual(adapter.session.currentFrame, { threadId: 7, frame: 0 });
});

test('a restart under the same id never repeats a stop number', () => {
  const { window, adapter, events } = stoppedSession();
  new FakeAdapter(window).stop();
  adapter.session.end(); // the old adapter exits late
  assert.deepEqual(events, ['starting 1', 'stopped 2', 'debuggerStopped']);
});

test('the active session is the selected one, else the newest; old ended ones are forgotten', () => {
  const { window } = stoppedSession();
  new FakeAdapter(window, 's2');
  assert.equal(window.snapshot.activeSessionId, 's2');
  window.sessions.select('s1');
  for (let i = 0; i < 20; i++) new FakeAdapter(window, `short${i}`).session.end();
  assert.equal(window.snapshot.activeSessionId, 's1');
  assert.equal(window.sessions.find('short0'), undefined);
  assert.equal(window.sessions.find('short19')?.isLive, false);
});

test("another thread's event at the same stop is no new stop", () => {
  const { adapter, events } = stoppedSession();
  adapter.stop({ threadId: 8, preserveFocusHint: true });
  assert.deepEqual(events, []);
  assert.equal(adapter.session.currentStop, 1);
});

test('a request in flight fails when the adapter dies', async () => {
  const { adapter } = stoppedSession();
  const arrived = adapter.hold('threads');
  const failed = assert.rejects(adapter.session.request('threads', {}), /ended unexpectedly \(it was killed\)/);
  await arrived;
  adapter.session.adapterEnded('it was killed');
  await failed;
});

test('a request in flight keeps its answer when the adapter ends after the program', async () => {
  const { adapter } = stoppedSession();
  const arrived = adapter.hold('continue');
  const answered = adapter.session.request('continue', {});
  const answer = await arrived;
  adapter.emit('exited', { exitCode: 0 });
  adapter.session.adapterEnded('exit code 0');
  answer('done');
  assert.equal(await answered, 'done');
});

test("a session follows CodeLLDB's disassembly setting, from the launch on", () => {
  const adapter = new FakeAdapter(openWindow());
  adapter.request('launch', { _adapterSettings: { showDisassembly: 'always' } });
  adapter.request('_adapterSettings', {}); // only redraws
  assert.equal(adapter.session.snapshot.showsDisassembly, true);
  adapter.request('_adapterSettings', { showDisassembly: 'auto' });
  assert.equal(adapter.session.snapshot.showsDisassembly, undefined);
});

test("the terminal of CodeLLDB's split console is not the program's", () => {
  const { session } = new FakeAdapter(openWindow());
  const ask = (title: string): unknown => {
    const request = { type: 'request', seq: 1, command: 'runInTerminal', arguments: { title, args: [] } };
    session.receivedFromAdapter(request);
    return session.snapshot.outputInTerminal;
  };
  assert.deepEqual([ask('CodeLLDB: demo'), ask('demo')], [undefined, true]);
});
