/** The part of VS Code's LogOutputChannel that the bridge writes to. */
export interface Log {
  debug(message: string): void;
  info(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

const MAX_QUOTED_LENGTH = 300;

/** Puts a client's value on one short line, so that it cannot pass for a log entry. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}… (${text.length} characters)` : text;
}
