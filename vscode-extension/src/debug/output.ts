import type { DebugProtocol } from '@vscode/debugprotocol';
import type { Output } from '../protocol.gen';

/** How much is kept at each end. JSON can make it six times as long, which still fits in a message. */
export const KEPT_BYTES = 1 << 20;
/** Each piece costs up to 70 bytes on the wire besides its text, so their number is bounded too. */
const KEPT_PIECES = 25_000;
const CATEGORY = /^\w{1,20}$/;

interface Kept {
  piece: Output;
  bytes: number;
}

/** Turns a DAP output event into pieces that each fit in a message. */
export function piecesOf(body: Partial<DebugProtocol.OutputEvent['body']>, isStopped: boolean): Output[] {
  if (body.category === 'telemetry') return [];
  const category = body.category && CATEGORY.test(body.category) ? body.category : 'console';
  const pieces: Output[] = [];
  for (let rest = Buffer.from(body.output ?? ''); rest.length > 0; ) {
    const end = characterStart(rest, KEPT_BYTES, -1);
    pieces.push({ category, text: rest.toString('utf8', 0, end), ...(isStopped && { whileStopped: true }) });
    rest = rest.subarray(end);
  }
  return pieces;
}

/** The first and the last MiB of one session's output. */
export class OutputLog {
  private readonly head: Kept[] = [];
  private headRoom = KEPT_BYTES;
  private readonly tail: Kept[] = [];
  private tailBytes = 0;
  private droppedBytes = 0;

  get pieces(): Output[] {
    this.trimTail();
    const all = this.head.map((kept) => ({ ...kept }));
    this.tail.forEach((kept, index) => {
      if (index > 0 || this.droppedBytes === 0) push(all, kept.piece);
      else all.push({ ...kept, piece: { ...kept.piece, droppedBytes: this.droppedBytes } });
    });
    return all.map(({ piece }) => piece);
  }

  append(piece: Output): void {
    const text = this.fillHead(piece);
    if (text === '') return;
    this.tailBytes += push(this.tail, { ...piece, text });
    // Trimming copies the text, so it waits until there is enough to drop.
    if (this.tailBytes > 2 * KEPT_BYTES || this.tail.length > 2 * KEPT_PIECES) this.trimTail();
  }

  /** Returns the text that did not fit. */
  private fillHead(piece: Output): string {
    if (this.headRoom === 0) return piece.text;
    const text = Buffer.from(piece.text);
    const end = characterStart(text, this.headRoom, -1);
    if (end > 0) this.headRoom -= push(this.head, { ...piece, text: text.toString('utf8', 0, end) });
    if (end < text.length || this.head.length === KEPT_PIECES) this.headRoom = 0;
    return text.toString('utf8', end);
  }

  private trimTail(): void {
    const before = this.tailBytes;
    let whole = 0;
    for (const kept of this.tail) {
      const excess = this.tailBytes - KEPT_BYTES;
      if (excess >= kept.bytes || this.tail.length - whole > KEPT_PIECES) {
        this.tailBytes -= kept.bytes;
        whole++;
        continue;
      }
      if (excess > 0) {
        const text = Buffer.from(kept.piece.text);
        const start = characterStart(text, excess, 1);
        kept.piece = { ...kept.piece, text: text.toString('utf8', start) };
        kept.bytes -= start;
        this.tailBytes -= start;
      }
      break;
    }
    this.tail.splice(0, whole);
    this.droppedBytes += before - this.tailBytes;
  }
}

/** Adds a piece, and returns its size. Each `console` piece is a message of its own, such as a logpoint's. */
function push(list: Kept[], piece: Output): number {
  const bytes = Buffer.byteLength(piece.text);
  const last = list.at(-1);
  if (piece.category !== 'console' && last?.piece.category === piece.category && last.piece.whileStopped === piece.whileStopped) {
    last.piece = { ...last.piece, text: last.piece.text + piece.text };
    last.bytes += bytes;
  } else {
    list.push({ piece, bytes });
  }
  return bytes;
}

/** The nearest offset, in the given direction, that does not split a UTF-8 character. */
function characterStart(text: Buffer, offset: number, direction: 1 | -1): number {
  let at = Math.min(offset, text.length);
  while (((text[at] ?? 0) & 0xc0) === 0x80) at += direction;
  return at;
}
