const DELAY_MS = 150;

/** Returns a function that runs `draw` once for a burst of calls, and so after the requests that caused them. */
export function batched(draw: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      draw();
    }, DELAY_MS).unref();
  };
}
