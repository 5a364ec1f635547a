import type { Move } from '../protocol.gen';
import { Signal } from '../signal';
import { type DapArguments, isScriptCall, senderOf } from './dap';

/** Who last moved one session's program, and how. */
export class MoveLog {
  /** A client, or the person, moved the program on purpose. */
  readonly onDriven = new Signal<[by: string]>();
  private count: number;
  /** The request behind the last move, and the move to go back to if the adapter refuses it. */
  private request: { seq: number; before: Move | undefined } | undefined;
  private rawCommand: { by: string; isScript: boolean; stop: number } | undefined;

  constructor(private newest: Move | undefined) {
    this.count = newest?.number ?? 0;
  }

  get last(): Move | undefined {
    return this.newest;
  }

  requested(seq: number, command: string, by: string): void {
    this.request = { seq, before: this.newest };
    this.rawCommand = undefined;
    this.newest = { number: ++this.count, by, command };
    this.onDriven.fire(by);
  }

  /** The adapter refused a request. The move's number is not used again, because clients may have seen it. */
  refused(seq: number): void {
    if (this.request?.seq === seq) this.newest = this.request.before;
  }

  rawCommandSent(args: DapArguments, stop: number): void {
    const isScript = isScriptCall(args);
    // A script call sent just after the person's raw `continue` is not what resumed the program.
    if (isScript && this.rawCommand?.isScript === false && this.rawCommand.stop === stop) return;
    this.rawCommand = { by: senderOf(args), isScript, stop };
  }

  resumedWithoutRequest(): void {
    if (!this.rawCommand) return;
    const { by, isScript } = this.rawCommand;
    this.request = undefined;
    this.newest = { number: ++this.count, by, command: 'evaluate' };
    if (!isScript) this.onDriven.fire(by);
  }
}
