// VS Code's Breakpoints view, launcher and storage, for the tests that need no editor.
import type { Configuration } from '../src/debug/configuration';
import type { BreakpointsView, Host, Launcher, ListedBreakpoint, Storage, WantedBreakpoint } from '../src/host';
import { Signal } from '../src/signal';
import { WindowState } from '../src/windowState';

export class FakeView implements BreakpointsView {
  onChange = (): void => undefined;
  private items: ListedBreakpoint[] = [];
  private count = 0;

  list(): ListedBreakpoint[] {
    return this.items;
  }

  add(breakpoints: WantedBreakpoint[]): string[] {
    const added = breakpoints.map(({ path, line, function: name, condition, hitCondition, logMessage, enabled = true }) => {
      return { id: `b${++this.count}`, enabled, path, line, function: name, condition, hitCondition, logMessage };
    });
    this.show([...this.items, ...added]);
    return added.map(({ id }) => id);
  }

  remove(ids: string[]): void {
    this.show(this.items.filter(({ id }) => !ids.includes(id)));
  }

  edit(id: string, change: Partial<ListedBreakpoint>): void {
    this.show(this.items.map((item) => (item.id === id ? { ...item, ...change } : item)));
  }

  show(items: ListedBreakpoint[]): void {
    this.items = items;
    this.onChange();
  }
}

export interface Launch {
  configuration: Configuration;
  finish: (started: boolean) => void;
}

export class FakeLauncher implements Launcher {
  readonly launches: Launch[] = [];
  private readonly onLaunch = new Signal<[Launch]>();

  hasDebugger(debugType: string): boolean {
    return debugType === 'lldb';
  }

  start(_folder: string | undefined, configuration: Configuration): Promise<boolean> {
    return new Promise((finish) => {
      this.launches.push({ configuration, finish });
      this.onLaunch.fire({ configuration, finish });
    });
  }

  next(): Promise<Launch> {
    return new Promise((resolve) => this.onLaunch.listen(resolve));
  }
}

export class FakeHost implements Host {
  readonly breakpointsView = new FakeView();
  readonly launcher = new FakeLauncher();
  private readonly stored = new Map<string, unknown>();
  readonly storage: Storage = { get: (key) => this.stored.get(key), update: (key, value) => this.stored.set(key, value) };
}

/** Activates the bridge on a host. A second call on the same host is a reload. */
export function openWindow(host = new FakeHost()): WindowState {
  const window = new WindowState(host);
  host.breakpointsView.onChange = () => window.breakpoints.viewChanged();
  window.breakpoints.viewChanged();
  return window;
}
