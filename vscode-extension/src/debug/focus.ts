import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Focus } from '../protocol.gen';

/**
 * Tells, within one stop, the person's choice of a frame from VS Code's own. The API reports both
 * alike. After a stop VS Code moves, with a lag, to the stopped thread's first frame that has
 * source; any other move, and every move after that one, is the person's.
 */
export class FocusFilter {
  private readonly positions = new Map<string, number>();
  private firstFrameWithSource: number | undefined;
  private editorHasSettled = false;
  private current: Focus | undefined;

  constructor(private readonly stoppedThreadId: number) {}

  /** Records frames that VS Code fetched at this stop. The person can select only those. */
  recordFrames(threadId: number, startFrame: number, frames: DebugProtocol.StackFrame[]): void {
    frames.forEach((frame, offset) => {
      const position = startFrame + offset;
      this.positions.set(`${threadId}/${frame.id}`, position);
      if (threadId === this.stoppedThreadId && hasSource(frame)) {
        this.firstFrameWithSource = Math.min(position, this.firstFrameWithSource ?? position);
      }
    });
  }

  /** VS Code is about to fetch the stack and choose a frame again. */
  expectAutomaticMove(): void {
    this.editorHasSettled = false;
  }

  /** Returns the new focus if the person moved it. */
  moved(threadId: number, frameId: number | undefined): Focus | undefined {
    const onStoppedThread = threadId === this.stoppedThreadId;
    if (frameId === undefined && (onStoppedThread || !this.editorHasSettled)) return undefined;
    const frame = frameId === undefined ? 0 : this.positions.get(`${threadId}/${frameId}`);
    if (frame === undefined) return undefined; // a late report from the stop before

    const previous = this.current;
    this.current = { threadId, frame };
    if (!this.editorHasSettled && onStoppedThread && (frame === 0 || frame === this.firstFrameWithSource)) {
      this.editorHasSettled = frame === this.firstFrameWithSource;
      return undefined;
    }
    this.editorHasSettled = true;
    return previous?.threadId === threadId && previous.frame === frame ? undefined : this.current;
  }
}

function hasSource({ source, presentationHint }: DebugProtocol.StackFrame): boolean {
  const hints: unknown[] = [presentationHint, source?.presentationHint];
  return Boolean(source) && !hints.includes('subtle') && !hints.includes('deemphasize');
}
