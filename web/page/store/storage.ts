// The page's storage. Everything that the page remembers is kept in the browser under a key, and all its tabs see it.

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import * as database from "idb-keyval";

export const PREFIX = "rps-lab.";

/** Each thing has a key of its own, so a tab writes only what it has changed. */
export const stored = signal<Record<string, string>>({});

/** The keys whose latest value the browser would not keep. */
export const unsaved = signal<string[]>([]);

/** Takes in what other tabs have written. */
export function refresh(): void {
  try {
    const saved = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    const own = Object.entries(stored.peek()).filter(([key]) => unsaved.peek().includes(key));
    stored.value = Object.fromEntries([...saved, ...own]);
  } catch {
    // Storage is unavailable. The first write will report that.
  }
}

function markSaved(key: string, isSaved: boolean): void {
  if (isSaved === unsaved.peek().includes(key)) {
    unsaved.value = isSaved ? unsaved.peek().filter((other) => other !== key) : [...unsaved.peek(), key];
  }
}

/** With no value, the key is removed. */
export function write(key: string, value?: string): void {
  batch(() => {
    const { [key]: _, ...others } = stored.peek();
    stored.value = value === undefined ? others : { ...others, [key]: value };
    try {
      value === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, value);
      markSaved(key, true);
    } catch {
      markSaved(key, value === undefined);
    }
  });
}

function parsed<Value extends object>(text: string | null | undefined, defaults: Value): Value {
  try {
    return { ...defaults, ...JSON.parse(text ?? "{}") };
  } catch {
    return defaults;
  }
}

export interface Kept<Value> {
  readonly value: Value;
  /** Changes only these fields. */
  update(fields: Partial<Value>): void;
}

/** Fields that every tab shares. */
export function kept<Value extends object>(name: string, defaults: Value): Kept<Value> {
  return {
    get value(): Value {
      return parsed(stored.value[PREFIX + name], defaults);
    },
    update(fields): void {
      refresh();
      write(PREFIX + name, JSON.stringify({ ...this.value, ...fields }));
    },
  };
}

/** Choices that each tab makes for itself. A new tab starts with those that were made last. */
export function keptInTab<Value extends object>(name: string, defaults: Value): Kept<Value> {
  const [key, current] = [PREFIX + name, signal(defaults)];
  try {
    current.value = parsed(sessionStorage.getItem(key) ?? localStorage.getItem(key), defaults);
    // From now on, another tab's choices must not reach this one, even through a reload.
    sessionStorage.setItem(key, JSON.stringify(current.peek()));
  } catch {
    // These are only selections, so no work is lost if the browser will not store them.
  }
  return {
    get value(): Value {
      return current.value;
    },
    update(fields): void {
      current.value = { ...current.peek(), ...fields };
      try {
        sessionStorage.setItem(key, JSON.stringify(current.peek()));
        localStorage.setItem(key, JSON.stringify(current.peek()));
      } catch {
        // As above.
      }
    },
  };
}

export interface Large<Value> {
  /** `version` differs after every change. */
  current: ReadonlySignal<{ value?: Value; version?: string }>;
  set(value?: Value): Promise<void>;
  /** Resolves once what was stored has been read. */
  loaded: Promise<void>;
}

/**
 * A value too large for `localStorage`. It is kept in IndexedDB, and its version is kept in `localStorage` so that
 * other tabs notice a change.
 */
export function keptLarge<Value>(name: string): Large<Value> {
  const [key, current] = [PREFIX + name, signal<{ value?: Value; version?: string }>({})];
  const wanted = computed(() => stored.value[key]);
  const read = async (version?: string): Promise<void> => {
    const found = version && version !== current.peek().version && (await database.get(key).catch(() => undefined));
    if (found && version === wanted.peek()) {
      current.value = found;
    }
  };
  let loaded = Promise.resolve();
  effect(() => {
    loaded = read(wanted.value);
  });
  const set = async (value?: Value): Promise<void> => {
    const latest = { value, version: `${Date.now()}.${Math.random()}` };
    try {
      // It is shown only once it is stored, so that a reload never loses what the user has seen.
      await database.set(key, latest);
      current.value = latest;
      write(key, latest.version);
    } catch {
      current.value = latest;
      markSaved(key, false);
    }
  };
  return { current, set, loaded };
}

/** Whether the browser has promised not to delete the storage by itself. Safari does so after seven days away. */
export const isPersistent = signal(false);
let hasAskedToPersist = false;

/** Call it when the user has made something, since Firefox asks them for permission. */
export function askToPersist(): void {
  if (!hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.().then(
      (isGranted) => {
        isPersistent.value = isGranted;
      },
      () => {},
    );
  }
}

refresh();
for (const event of ["storage", "pageshow", "focus"]) {
  addEventListener(event, refresh);
}
addEventListener("beforeunload", (event) => unsaved.peek().length > 0 && event.preventDefault());
