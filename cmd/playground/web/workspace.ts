import { bytesOf, fromBase64, toBase64 } from "./bytes";
import { notify } from "./dom";
import { Engine, type Memory, type Message } from "./engine";
import type { Desk, Reply, State } from "./protocol";
import { isState, isString } from "./shape";
import type { Store } from "./store";

/** The most bytes of files that are stored, which leaves room for definitions. */
const maxKept = 1_500_000;

const desks: Desk[] = ["notebook", "course"];

const isBase64 = (value: unknown): value is string => isString(value) && !/[^A-Za-z0-9+/=]/.test(value);

export interface WorkspaceFile {
  content: Blob;
  /** Says that it will outlast a reload. */
  kept: boolean;
}

/** The engine, with what must outlast its workers and the page: the sessions' states, and the files. */
export class Workspace implements Memory {
  readonly engine = new Engine(this);
  readonly states: Record<Desk, State> = { notebook: {}, course: {} };
  readonly files = new Map<string, WorkspaceFile>();
  onFiles: () => void = () => {};

  /** How many states from another tab each desk has yet to take in. */
  private readonly behind: Record<Desk, number> = { notebook: 0, course: 0 };

  constructor(readonly store: Store) {
    for (const key of store.keys()) {
      this.load(key);
    }
    // Each tab takes in what the others do, so that none writes over it.
    store.watch((key) => this.load(key));
  }

  private load(key: string): void {
    const desk = desks.find((each) => key === `state.${each}`);
    if (desk) {
      this.restore(desk, this.store.read(key, isState) ?? {});
    } else if (key.startsWith("file.")) {
      const text = this.store.read(key, isBase64);
      this.setFile(
        key.slice("file.".length),
        text === undefined ? undefined : { content: fromBase64(text), kept: true },
      );
    }
  }

  async restore(desk: Desk, state: State): Promise<void> {
    this.states[desk] = state;
    this.behind[desk]++;
    await this.engine.request({ restore: { desk, state } });
    this.behind[desk]--;
  }

  recall(): Message[] {
    return [
      ...desks.map((desk) => ({ request: { restore: { desk, state: this.states[desk] } } })),
      ...[...this.files].map(([name, file]) => ({ request: { put: name }, data: file.content })),
    ];
  }

  hear({ notice, state, wrote }: Reply, data?: Blob): void {
    if (notice) {
      notify("engine", notice);
    }
    if (state && this.behind[state.desk] === 0) {
      this.states[state.desk] = state.state;
      this.store.write(`state.${state.desk}`, state.state);
    }
    if (wrote && data) {
      const file = { content: data, kept: false };
      this.files.set(wrote, file);
      this.keep(wrote, file);
    }
  }

  /** Adds or replaces a file. */
  put(name: string, content: Blob): void {
    const file = { content, kept: false };
    this.setFile(name, file);
    this.keep(name, file);
  }

  remove(name: string): void {
    this.store.remove(`file.${name}`);
    this.setFile(name, undefined);
  }

  private setFile(name: string, file: WorkspaceFile | undefined): void {
    if (file) {
      this.files.set(name, file);
      this.engine.request({ put: name }, undefined, file.content);
    } else {
      this.files.delete(name);
      this.engine.request({ remove: name });
    }
    this.onFiles();
  }

  private async keep(name: string, file: WorkspaceFile): Promise<void> {
    const used = [...this.files.values()].reduce((sum, each) => sum + (each.kept ? each.content.size : 0), 0);
    if (used + file.content.size > maxKept && !isHidden(name)) {
      this.store.remove(`file.${name}`); // an older one must not come back in its place
    } else {
      file.kept = true; // which claims the room
      const text = toBase64(await bytesOf(file.content));
      file.kept = this.files.get(name) === file && this.store.write(`file.${name}`, text);
    }
    this.onFiles();
  }

  /** Returns the user's files, by name. */
  listed(): [string, WorkspaceFile][] {
    return [...this.files].filter(([name]) => !isHidden(name)).sort(([a], [b]) => a.localeCompare(b));
  }
}

/** Says whether a file is skiff's own, as the course's progress is. */
export function isHidden(name: string): boolean {
  return name.startsWith(".skiff/");
}
