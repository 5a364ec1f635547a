// Lists the tools and calls start_debugging with an official TypeScript client, and prints the answers.
// Usage: node sdk.js v1|v2 PROGRAM SIDECAR|URL, with the token of a URL in DEBUGGERMCP_TOKEN.
const sdks = {
  v1: () => ({
    ...require('@modelcontextprotocol/sdk/client/index.js'),
    ...require('@modelcontextprotocol/sdk/client/stdio.js'),
    ...require('@modelcontextprotocol/sdk/client/streamableHttp.js'),
  }),
  v2: () => ({ ...require('@modelcontextprotocol/client'), ...require('@modelcontextprotocol/client/stdio') }),
};

async function main(sdk, program, server) {
  const { Client, StdioClientTransport, StreamableHTTPClientTransport } = sdks[sdk]();
  const headers = { Authorization: `Bearer ${process.env.DEBUGGERMCP_TOKEN}` };
  // v2 tries the newest protocol only when asked to; v1 ignores the option.
  const client = new Client({ name: 'test', version: '1.0.0' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(
    server.startsWith('http://')
      ? new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers } })
      : new StdioClientTransport({ command: server, env: process.env }),
  );
  try {
    const { tools } = await client.listTools();
    console.log('tools:', tools.map((tool) => tool.name).join(' '));
    console.log('protocol:', client.getNegotiatedProtocolVersion?.() ?? 'not told');
    const { content } = await client.callTool({ name: 'start_debugging', arguments: { fileFullPath: program } });
    console.log(content[0].text);
  } finally {
    await client.close();
  }
}

// Node reports a rejection, and exits with 1.
void main(...process.argv.slice(2));
