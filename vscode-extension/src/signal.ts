/** A typed event that needs no editor. Listeners run at once, in the order they were added. */
export class Signal<Args extends unknown[] = []> {
  private readonly listeners: ((...args: Args) => void)[] = [];

  listen(listener: (...args: Args) => void): void {
    this.listeners.push(listener);
  }

  fire(...args: Args): void {
    for (const listener of this.listeners) listener(...args);
  }
}
