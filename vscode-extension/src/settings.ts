import type { Access } from './protocol.gen';

export interface Settings {
  /** 0 takes a free port. */
  port: number;
  requireToken: boolean;
  access: Access;
}

export const SETTINGS_SECTION = 'mcpDebugger';
const DEVELOPMENT_PORT = 8080;

/** Applies the defaults. VS Code does not check settings.json, so a mistyped value gets the safer choice. */
export function resolveSettings(read: (name: keyof Settings) => unknown, isDevelopmentHost: boolean): Settings {
  const port = read('port') ?? (isDevelopmentHost ? DEVELOPMENT_PORT : 0);
  return {
    port: isPort(port) ? port : 0,
    requireToken: (read('requireToken') ?? !isDevelopmentHost) !== false,
    access: (read('access') ?? 'full') === 'full' ? 'full' : 'inspect',
  };
}

function isPort(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= 65535;
}
