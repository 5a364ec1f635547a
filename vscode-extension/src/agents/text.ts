import { MAX_LINE_LENGTH, MAX_REPLY_LENGTH } from '../protocol.gen';

/** A client's text, as one row that cannot reorder or hide what stands beside it. */
export function asLine(text: string): string {
  return cut(text, MAX_LINE_LENGTH).replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, ' ');
}

export function asPage(text: string): string {
  return cut(text, MAX_REPLY_LENGTH);
}

function cut(text: string, limit: number): string {
  // A copy, as a slice would keep the whole of a long text alive.
  return text.length > limit ? Buffer.from(`${text.slice(0, limit)}…`).toString() : text;
}
