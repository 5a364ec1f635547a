import type { ListedBreakpoint, Storage } from '../host';
import { MAX_BREAKPOINTS } from '../protocol.gen';
import type { Scope } from '../scope';
import { haveSameRule, settingsOf } from './identity';

const STORAGE_KEY = 'agentBreakpoints';

/** A temporary breakpoint goes when its client disconnects or its scope ends. */
export interface Lease {
  clientId: string;
  scope: Scope;
}

/** Says that a breakpoint is an agent's, for as long as it has the rule in these settings. */
export interface Claim {
  settings: string;
  note?: string;
  lease?: Lease;
  /** The agent's name. */
  by?: string;
}

/** The value in workspace storage. Earlier releases wrote it too, so its keys, and those of Claim, must not change. */
interface Stored {
  claims: [string, Claim][];
  removed: string[];
}

/** Which breakpoints are agents'. VS Code keeps their ids across a reload, and this class stores the claims. */
export class Ownership {
  private readonly claims = new Map<string, Claim>();
  /** The claims from before the reload. VS Code may list its breakpoints only after activation. */
  private readonly storedClaims: Map<string, Claim>;
  /** A removed breakpoint can be listed again: by a late echo of its addition, or after a crash. */
  private readonly removed: Set<string>;
  private saved: string | undefined;

  constructor(private readonly storage: Storage) {
    const stored = storage.get(STORAGE_KEY) as Stored | undefined;
    this.storedClaims = new Map(stored?.claims);
    this.removed = new Set(stored?.removed);
    this.saved = this.serialized();
  }

  of(id: string): Claim | undefined {
    return this.claims.get(id);
  }

  claim(breakpoint: ListedBreakpoint, terms: Omit<Claim, 'settings'>): void {
    this.claims.set(breakpoint.id, { ...terms, settings: settingsOf(breakpoint) });
  }

  /** The person edited or removed the breakpoint, so it is no longer an agent's. */
  disown(id: string): void {
    this.claims.delete(id);
  }

  markRemoved(id: string): void {
    this.claims.delete(id);
    this.removed.add(id);
    const [oldest] = this.removed;
    if (oldest !== undefined && this.removed.size > MAX_BREAKPOINTS) this.removed.delete(oldest);
  }

  /** Restores a claim from before the reload, and returns whether the breakpoint should be in the list. */
  restore(breakpoint: ListedBreakpoint): boolean {
    const claim = this.storedClaims.get(breakpoint.id);
    this.storedClaims.delete(breakpoint.id);
    if (claim && haveSameRule(claim.settings, settingsOf(breakpoint))) {
      if (claim.lease) this.markRemoved(breakpoint.id);
      else this.claims.set(breakpoint.id, claim);
    }
    return !this.removed.has(breakpoint.id);
  }

  save(): void {
    const text = this.serialized();
    if (text === this.saved) return;
    this.saved = text;
    this.storage.update(STORAGE_KEY, JSON.parse(text));
  }

  private serialized(): string {
    return JSON.stringify({ claims: [...this.claims], removed: [...this.removed] } satisfies Stored);
  }
}
