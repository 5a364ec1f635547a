// Carries a client's launch configuration through VS Code unchanged, and marks it as that client's.
// Keeps what CodeLLDB takes out of anyone's, so that a session can be started again.

export type Configuration = Record<string, unknown>;

const START_ID = '__mcpDebuggerStartId';
const LANGUAGES = '__mcpDebuggerLanguages';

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

/** CodeLLDB removes `cargo` once it has built it. VS Code substitutes the copy's variables too. */
export function keepCargo(configuration: Configuration): Configuration {
  return configuration.type === 'lldb' && configuration.cargo ? { ...configuration, resolvedCargo: configuration.cargo } : configuration;
}

/** CodeLLDB removes `sourceLanguages` as it starts the adapter. `splitStartId` puts them back. */
export function keepLanguages(configuration: Configuration): Configuration {
  const { type, sourceLanguages } = configuration;
  return type === 'lldb' && sourceLanguages ? { ...configuration, [LANGUAGES]: sourceLanguages } : configuration;
}

/** CodeLLDB takes these out of its adapter's environment, and so out of the program's. */
const WITHHELD = ['PYTHONHOME', 'PYTHONPATH'];

/** Has a CodeLLDB launch give its program the whole of the editor's environment. */
export function restoreEnvironment(configuration: Configuration, environment: NodeJS.ProcessEnv): Configuration {
  const { type, request, env } = configuration;
  const withheld = WITHHELD.filter((name) => environment[name] !== undefined).map((name) => [name, environment[name]] as const);
  if (type !== 'lldb' || request !== 'launch' || withheld.length === 0 || Array.isArray(env)) return configuration;
  return { ...configuration, env: { ...Object.fromEntries(withheld), ...(env as object | undefined) } };
}

/** Undoes CodeLLDB's second merge of `lldb.launch.*` into an earlier session's configuration. Its display settings stay the current ones. */
export function unmerge(merged: Configuration, earlier: Configuration): Configuration {
  return { ...merged, ...earlier, _adapterSettings: merged._adapterSettings };
}

export function splitStartId(tagged: Configuration): { configuration: Configuration; startId?: string } {
  const { [START_ID]: startId, [LANGUAGES]: sourceLanguages, ...configuration } = tagged;
  if (sourceLanguages) configuration.sourceLanguages = sourceLanguages;
  return { configuration, startId: typeof startId === 'string' ? startId : undefined };
}

// VS Code substitutes in keys too.
function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [change(key), mapText(field, change)]));
}
