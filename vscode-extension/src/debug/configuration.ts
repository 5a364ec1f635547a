// Carries a client's launch configuration through VS Code unchanged, and marks it as that client's.

export type Configuration = Record<string, unknown>;

const START_ID = '__mcpDebuggerStartId';

/** Tags a configuration, and unless they are to substitute, hides each `${` from VS Code and CodeLLDB behind a private-use character. */
export function mask(configuration: Configuration, startId: string, substitute = false): Configuration {
  const hide = (text: string): string => text.replaceAll('\uE000', '\uE000\uE001').replaceAll('${', substitute ? '${' : '\uE000{');
  return mapText({ ...configuration, [START_ID]: startId }, hide) as Configuration;
}

/** Undoes `mask`, but keeps the tag. */
export function unmask(configuration: Configuration): Configuration {
  const show = (text: string): string => text.replaceAll('\uE000{', '${').replaceAll('\uE000\uE001', '\uE000');
  return mapText(configuration, show) as Configuration;
}

export function splitStartId(tagged: Configuration): { configuration: Configuration; startId?: string } {
  const { [START_ID]: startId, ...configuration } = tagged;
  return { configuration, startId: typeof startId === 'string' ? startId : undefined };
}

// VS Code substitutes in keys too.
function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [change(key), mapText(field, change)]));
}
