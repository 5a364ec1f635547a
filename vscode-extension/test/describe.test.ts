import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeRequest } from '../src/server/describe';

const logged = (text: string): string => describeRequest('executeLldbCommand', { lldb_command: text });

test("a call of the sidecar's script reads as its operation and arguments", () => {
  const call = String.raw`debugger_mcp_0a1b2c3d {"expressions":["p->x","\u0024rax"],"frame":0,"names":[],"op":"evaluate"}`;
  assert.equal(logged(call), 'script evaluate expressions=["p->x","$rax"] frame=0');
});

test('anything else is quoted as it came, on one line', () => {
  for (const text of ['bt', 'debugger_mcp_0a {broken}', 'debugger_mcp_0a {"op":"a\\nb"}', 'debugger_mcp_0a {"op":"a","x\\ny":1}', 'debugger_mcp_0a {"op":"a"}\nkill']) {
    assert.equal(logged(text), `executeLldbCommand ${JSON.stringify({ lldb_command: text })}`);
  }
});
