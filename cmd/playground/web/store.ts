import { notify } from "./dom";
import type { Check } from "./shape";

// Every later page must read what this version stores, which docs/playground.md sets out.
const version = 1;
const prefix = "skiff.";

const advice = "Everything still works, but save what you want from Files before you leave.";

/** The browser's storage, as JSON by key. Where that fails, it says so, and the page goes on. */
export class Store {
  private readonly watchers: ((key: string) => void)[] = [];
  private readonly unwritten = new Set<string>();

  /** Without storage it keeps nothing. */
  constructor(private storage?: Storage) {
    this.yieldToLater();
    addEventListener("storage", ({ storageArea, key }) => {
      this.yieldToLater();
      if (storageArea === this.storage && key?.startsWith(prefix)) {
        for (const watch of this.watchers) {
          watch(key.slice(prefix.length));
        }
      }
    });
  }

  static open(): Store {
    try {
      return new Store(localStorage);
    } catch {
      notify("storage", `This browser blocks storage, so nothing is kept. ${advice}`);
      return new Store();
    }
  }

  /** Gives up storage that a later page has written, which another tab may do at any time. */
  private yieldToLater(): void {
    const found = this.storage?.getItem(`${prefix}version`);
    if (found && found !== String(version)) {
      this.storage = undefined;
      notify("storage", `A later skiff has kept its work in this browser, so this one keeps nothing. ${advice}`);
    }
  }

  keys(): string[] {
    const all = Object.keys(this.storage ?? {});
    return all.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
  }

  read<T>(key: string, check: Check<T>): T | undefined {
    const text = this.storage?.getItem(prefix + key);
    if (!text) {
      return undefined;
    }
    try {
      const value: unknown = JSON.parse(text);
      if (check(value)) {
        return value;
      }
    } catch {
      // It is damaged, as is a value of the wrong shape.
    }
    if (this.write(`damaged.${key}`, text)) {
      this.remove(key);
    }
    notify("damage", `What this browser kept as “${key}” cannot be read, so it has been set aside.`);
    return undefined;
  }

  /** Returns whether the value is kept. */
  write(key: string, value: unknown): boolean {
    if (!this.storage) {
      return false;
    }
    try {
      this.storage.setItem(`${prefix}version`, String(version));
      this.storage.setItem(prefix + key, JSON.stringify(value));
    } catch {
      this.unwritten.add(key);
      notify("storage", `This browser’s storage is full, so your latest work is not kept. ${advice}`);
      return false;
    }
    this.settle(key);
    return true;
  }

  remove(key: string): void {
    this.storage?.removeItem(prefix + key);
    this.settle(key);
  }

  private settle(key: string): void {
    if (this.unwritten.delete(key) && this.unwritten.size === 0) {
      notify("storage");
    }
  }

  /** Calls back with each key that another tab changes. */
  watch(changed: (key: string) => void): void {
    this.watchers.push(changed);
  }
}
