// Lets the bridge read a program's terminal, by running the debugger's launcher inside the sidecar's relay.
import type { DebugProtocol } from '@vscode/debugprotocol';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { StringDecoder } from 'node:string_decoder';
import { Signal } from '../signal';

export type TerminalRequest = DebugProtocol.RunInTerminalRequestArguments;

const LAUNCHER = 'codelldb-launch';
const FLUSH_TIMEOUT_MS = 2000;

/** With `lldb.consoleMode` at `split`, CodeLLDB opens a terminal for its own commands. */
export function isDebuggersConsole({ title }: TerminalRequest, sessionName: string): boolean {
  return title === `CodeLLDB: ${sessionName}`;
}

/** The relay sends each piece as a line of base64, and answers each byte of ours with an empty line once it has sent all. */
export class TerminalCopy {
  /** The relay cannot connect, or has gone. */
  readonly onLost = new Signal();
  private readonly onAnswered = new Signal();
  private readonly folder = mkdtempSync(join(tmpdir(), 'debugger-mcp-'));
  private readonly server = createServer((socket) => this.read(socket));
  private socket: Socket | undefined;
  private asked = 0;
  private answered = 0;

  /** Alters the request, which VS Code carries out after the trackers have seen it. */
  static of(request: TerminalRequest, sidecar: string, print: (text: string) => void): TerminalCopy | undefined {
    return basename(request.args[0] ?? '') === LAUNCHER ? new TerminalCopy(request, sidecar, print) : undefined;
  }

  private constructor(
    request: TerminalRequest,
    sidecar: string,
    private readonly print: (text: string) => void,
  ) {
    const address = join(this.folder, 'terminal');
    this.server.listen(address).on('error', () => {
      this.stopListening();
      this.onLost.fire();
    });
    request.args = [sidecar, 'terminal', address, ...request.args];
  }

  /** Resolves once all that the program has written so far has been printed. */
  async flush(): Promise<void> {
    if (!this.socket) return;
    const wanted = ++this.asked;
    this.socket.write('\n');
    await this.onAnswered.until(() => !this.socket || this.answered >= wanted, FLUSH_TIMEOUT_MS);
  }

  stopListening(): void {
    this.server.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  private read(socket: Socket): void {
    this.stopListening();
    this.socket = socket;
    const decoder = new StringDecoder();
    createInterface(socket)
      .on('error', () => socket.destroy())
      .on('line', (line) => {
        if (line !== '') {
          this.print(decoder.write(Buffer.from(line, 'base64')));
          return;
        }
        this.answered++;
        this.onAnswered.fire();
      });
    socket.on('close', () => {
      this.socket = undefined;
      this.onAnswered.fire();
      this.onLost.fire();
    });
  }
}
