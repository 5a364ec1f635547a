import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { test, type TestContext } from 'node:test';
import { AdapterProcesses } from '../src/debug/adapterProcesses';

/** Starts an idle process with an adapter's arguments. The test connects in its name. */
async function start(t: TestContext, name: string): Promise<{ child: ChildProcess; connect: () => Promise<void> }> {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()', name, '--connect', String(port)]);
  t.after(() => {
    child.kill();
    server.close();
  });
  await once(child, 'spawn');
  return {
    child,
    connect: async () => {
      connect(port, '127.0.0.1').resume();
      await once(server, 'connection');
    },
  };
}

test('a session gets the adapter that connected for it, whichever started first', async (t) => {
  const adapters = new AdapterProcesses();
  t.after(() => adapters.dispose());
  const slow = await start(t, '/extension/adapter/codelldb');
  const fast = await start(t, '/extension/adapter/codelldb');
  const other = await start(t, '/bin/other');
  await other.connect();
  assert.equal(adapters.claim(), undefined);
  for (const adapter of [fast, slow]) {
    await adapter.connect();
    assert.equal(adapters.claim(), adapter.child);
    assert.equal(adapters.claim(), undefined);
  }
});
