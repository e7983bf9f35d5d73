import { isString, listOf } from "./shape";
import type { Store } from "./store";

const maxEntries = 500;
const maxEntry = 5000;

/** What has been typed, oldest first. */
export class History {
  entries: string[] = [];

  constructor(private readonly store: Store) {
    this.load();
    store.watch((key) => key === "history" && this.load());
  }

  private load(): void {
    this.entries = this.store.read("history", listOf(isString)) ?? [];
  }

  add(text: string): void {
    if (this.entries.at(-1) !== text) {
      this.entries = [...this.entries, text].slice(-maxEntries);
      const short = this.entries.filter((entry) => entry.length <= maxEntry);
      this.store.write("history", short);
    }
  }
}
