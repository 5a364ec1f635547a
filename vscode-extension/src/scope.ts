/** What a temporary breakpoint, or an agent's turn at driving, ends with. A start's scope lasts as long as its session. */
export type Scope = `session ${string}` | `start ${string}`;

export function sessionScope(sessionId: string): Scope {
  return `session ${sessionId}`;
}

export function startScope(startId: string): Scope {
  return `start ${startId}`;
}
