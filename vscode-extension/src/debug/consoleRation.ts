import type { DebugProtocol } from '@vscode/debugprotocol';

export const BURST_LINES = 1000;
export const LINES_PER_SECOND = 20;
/** A long line wraps, and costs as much as this many characters of short ones. */
const LINE_WIDTH = 200;
export const GAP_NOTE = '\n[The program prints too fast for the Debug Console, so lines are left out here. The agent still gets them.]\n';

/**
 * Keeps a flood out of the Debug Console. VS Code draws every line before it gets to the next
 * request, so a window that is far behind can neither pause the program nor stop it.
 */
export class ConsoleRation {
  private credit = BURST_LINES;
  private then = Date.now();
  private inGap = false;

  /** Alters the message, which VS Code passes on to its window after the trackers have seen it. */
  apply(message: DebugProtocol.ProtocolMessage): void {
    const { event, body } = message as Partial<DebugProtocol.OutputEvent>;
    if (event !== 'output' || body?.category !== 'stdout') return;
    const now = Date.now();
    this.credit = Math.min(this.credit + ((now - this.then) / 1000) * LINES_PER_SECOND, BURST_LINES);
    this.then = now;
    if (this.credit > (this.inGap ? LINES_PER_SECOND : 0)) {
      this.inGap = false;
      this.credit -= Math.max(body.output.split('\n').length - 1, body.output.length / LINE_WIDTH);
    } else if (this.inGap) {
      delete (body as Partial<typeof body>).output; // An empty one would still be drawn.
    } else {
      this.inGap = true;
      body.output = GAP_NOTE;
    }
  }
}
