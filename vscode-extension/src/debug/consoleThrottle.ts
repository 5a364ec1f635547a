import type { DebugProtocol } from '@vscode/debugprotocol';

export const BURST_LINES = 1000;
export const LINES_PER_SECOND = 20;
/** A long line wraps, so each run of this many characters counts as one line. */
const LINE_WIDTH = 200;
export const SKIPPED_LINES_NOTE = '\n[The program prints too fast for the Debug Console, so lines are left out here. The agent still gets them.]\n';

/**
 * Limits how fast output reaches the Debug Console. VS Code draws every line before it gets to the next
 * request, so a window that is far behind can neither pause the program nor stop it.
 */
export class ConsoleThrottle {
  private linesAllowed = BURST_LINES;
  private refilledAt = Date.now();
  private isSkipping = false;

  /** Alters the message, which VS Code passes on to its window after the trackers have seen it. */
  apply(message: DebugProtocol.ProtocolMessage): void {
    const { event, body } = message as Partial<DebugProtocol.OutputEvent>;
    if (event !== 'output' || body?.category !== 'stdout') return;
    const now = Date.now();
    this.linesAllowed = Math.min(this.linesAllowed + ((now - this.refilledAt) / 1000) * LINES_PER_SECOND, BURST_LINES);
    this.refilledAt = now;
    if (this.linesAllowed > (this.isSkipping ? LINES_PER_SECOND : 0)) {
      this.isSkipping = false;
      this.linesAllowed -= Math.max(body.output.split('\n').length - 1, body.output.length / LINE_WIDTH);
    } else if (this.isSkipping) {
      delete (body as Partial<typeof body>).output; // An empty string would still be drawn.
    } else {
      this.isSkipping = true;
      body.output = SKIPPED_LINES_NOTE;
    }
  }
}
