import type { Move } from '../protocol.gen';
import { Signal } from '../signal';
import { type DapArguments, isValueRead, senderOf } from './dap';

/** Who last moved one session's program, and how. */
export class MoveLog {
  /** A client, or the person, moved the program on purpose. */
  readonly onDriven = new Signal<[by: string]>();
  private count: number;
  /** The request behind the last move, and the move to go back to if the adapter refuses it. */
  private request: { seq: number; before: Move | undefined } | undefined;
  private rawCommand: { by: string; isRead: boolean; stop: number } | undefined;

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

  /** Its number is not used again, because clients may have seen it. */
  refused(seq: number): void {
    if (this.request?.seq === seq) this.newest = this.request.before;
  }

  rawCommandSent(args: DapArguments, stop: number): void {
    const isRead = isValueRead(args);
    // A read that slips in behind the person's `continue` must not take the credit for it.
    if (isRead && this.rawCommand?.isRead === false && this.rawCommand.stop === stop) return;
    this.rawCommand = { by: senderOf(args), isRead, stop };
  }

  resumedWithoutRequest(): void {
    if (!this.rawCommand) return;
    const { by, isRead } = this.rawCommand;
    this.request = undefined;
    this.newest = { number: ++this.count, by, command: 'evaluate' };
    if (!isRead) this.onDriven.fire(by);
  }
}
