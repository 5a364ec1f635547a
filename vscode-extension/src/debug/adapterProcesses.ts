// Finds the process behind a CodeLLDB session. Its extension holds the adapter's connection itself,
// so VS Code never learns that the adapter has died. Node shows us its child, as we share a process.
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';

const ADAPTER = /(^|[\\/])codelldb(\.exe)?$/;

export class AdapterProcesses {
  /** Adapters that have yet to connect, by the port that each was told to connect to. */
  private readonly connecting = new Map<number, ChildProcess>();
  private connected: ChildProcess | undefined;

  constructor() {
    subscribe('child_process', this.onChild);
    subscribe('net.server.socket', this.onSocket);
  }

  /** The adapter that has just connected. VS Code makes its session's trackers before it accepts another. */
  claim(): ChildProcess | undefined {
    const adapter = this.connected;
    this.connected = undefined;
    return adapter;
  }

  dispose(): void {
    unsubscribe('child_process', this.onChild);
    unsubscribe('net.server.socket', this.onSocket);
  }

  private readonly onChild = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process;
    // It has no arguments until then.
    child.once('spawn', () => {
      const port = portOf(child.spawnargs);
      if (port === undefined) return;
      this.connecting.set(port, child);
      child.once('exit', () => {
        if (this.connecting.get(port) === child) this.connecting.delete(port);
        if (this.connected === child) this.connected = undefined;
      });
    });
  };

  private readonly onSocket = (message: unknown): void => {
    const { localPort = 0 } = (message as { socket: Socket }).socket;
    this.connected = this.connecting.get(localPort) ?? this.connected;
    this.connecting.delete(localPort);
  };
}

// Under Rosetta the adapter is an argument of `arch`.
function portOf(args: string[]): number | undefined {
  const option = args.indexOf('--connect');
  return option > 0 && args.slice(0, option).some((arg) => ADAPTER.test(arg)) ? Number(args[option + 1]) : undefined;
}
