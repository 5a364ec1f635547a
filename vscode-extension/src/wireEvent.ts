import type { Events } from './protocol.gen';

/** Any event of the wire protocol: its name, beside its own fields. */
export type WireEvent = { [Name in keyof Events]: { event: Name } & Events[Name] }[keyof Events];
