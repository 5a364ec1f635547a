const REMOTE_URI = /^vscode-remote:\/\/[^/]*(\/.*)$/;

/**
 * Turns every `path` in a response body back into what the adapter sent. In a remote window,
 * customRequest passes through the UI, which rewrites them to vscode-remote:// URIs.
 */
export function withPlainPaths(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withPlainPaths);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key,
      key === 'path' && typeof field === 'string' ? plainPath(field) : withPlainPaths(field),
    ]),
  );
}

function plainPath(path: string): string {
  const encoded = REMOTE_URI.exec(path)?.[1];
  if (encoded === undefined) return path;
  return decodeURIComponent(encoded).replace(/^\/(?=[a-z]:)/i, '');
}
