import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BURST_LINES, ConsoleThrottle, SKIPPED_LINES_NOTE } from '../src/debug/consoleThrottle';

test('a flood leaves a marked gap in the Debug Console, which ends when the flood does', (t) => {
  t.mock.timers.enable({ apis: ['Date'] });
  const throttle = new ConsoleThrottle();
  const shown = (output: string, category = 'stdout'): string | undefined => {
    const message = { seq: 0, type: 'event', event: 'output', body: { category, output } };
    throttle.apply(message);
    return message.body.output;
  };
  const burst = 'line\n'.repeat(BURST_LINES);
  assert.equal(shown(burst), burst);
  assert.equal(shown('one\n'), SKIPPED_LINES_NOTE);
  assert.equal(shown('two\n'), undefined);
  assert.equal(shown('Process exited\n', 'console'), 'Process exited\n');
  t.mock.timers.tick(2000);
  assert.equal(shown('three\n'), 'three\n');
});
