/** A typed event that needs no editor. Listeners run at once, in the order they were added. */
export class Signal<Args extends unknown[] = []> {
  private listeners: ((...args: Args) => void)[] = [];

  listen(listener: (...args: Args) => void): void {
    this.listeners = [...this.listeners, listener];
  }

  /** Checks `isDone` now and at each firing. Resolves to false if the time runs out first. */
  until(isDone: () => boolean, milliseconds: number): Promise<boolean> {
    if (isDone()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (done: boolean): void => {
        clearTimeout(timer);
        this.listeners = this.listeners.filter((listener) => listener !== check);
        resolve(done);
      };
      const check = (): void => {
        if (isDone()) finish(true);
      };
      const timer = setTimeout(() => finish(false), milliseconds).unref();
      this.listen(check);
    });
  }

  fire(...args: Args): void {
    for (const listener of this.listeners) listener(...args);
  }
}
