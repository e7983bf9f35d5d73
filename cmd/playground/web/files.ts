import { button, byId, count, download, element, notify, part } from "./dom";
import type { Workspace, WorkspaceFile } from "./workspace";

/** The most bytes in a file, since a worker holds each in its memory. */
const maxFile = 100_000_000;

/** Returns a file's name as one word of a command. */
export function quoted(name: string): string {
  return /^[\w./-]+$/.test(name) ? name : `"${name}"`;
}

/** Copies the files that the user has picked or dropped into the workspace, and returns their names there. */
export async function openFiles(workspace: Workspace, from: HTMLInputElement | DataTransfer): Promise<string[]> {
  const names = [];
  for (const file of [...(from.files ?? [])]) {
    const name = file.name.replace(/["\\/\p{C}]|^[-~]/gu, "_"); // a command could not name these
    try {
      if (file.size > maxFile) {
        throw new Error("it has over 100 MB, which needs skiff’s command line");
      }
      workspace.put(name, new Blob([await file.arrayBuffer()])); // a File is unreadable once it changes on disk
      names.push(name);
    } catch (error) {
      notify("file", `${name} cannot be opened: ${error instanceof Error ? error.message : error}`);
    }
  }
  if (from instanceof HTMLInputElement) {
    from.value = ""; // so that the same file can be opened again
  }
  return names;
}

export interface FileActions {
  run(text: string): void;
  learn(name: string): void;
  /** Returns the notebook's inputs as a skiff file. */
  source(): string;
}

/** What a batch can do with a file, and the word that it adds to the file's name. */
const batches = new Map([
  ["flatten", "flat"],
  ["flatten --shrink", "shrunk"],
  ["postfix", "postfix"],
  ["postfix --compact", "compact"],
  ["unflatten", "nested"],
  ["eval", "reduced"],
]);

/** The dialog in which files are opened, used and saved. */
export class FilesDialog {
  private readonly dialog = byId("files", HTMLDialogElement);
  /** What has been chosen for each file, since the list is drawn anew whenever any file changes. */
  private readonly chosen = new Map<string, string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly actions: FileActions,
  ) {
    const picker = byId("file-picker", HTMLInputElement);
    part("show-files").onclick = () => this.show();
    part("open-file").onclick = () => picker.click();
    picker.onchange = () => openFiles(workspace, picker);
    part("save-notebook").onclick = () => download("notebook.ski", new Blob([actions.source()]));
    part("save-definitions").onclick = () =>
      download("definitions.ski", new Blob([workspace.states.notebook.definitions ?? ""]));
    workspace.onFiles = () => this.dialog.open && this.draw();
    document.ondragover = (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
    document.ondrop = (event) => {
      if (event.dataTransfer?.files.length) {
        event.preventDefault();
        openFiles(workspace, event.dataTransfer);
        this.show();
      }
    };
  }

  private show(): void {
    this.draw();
    if (!this.dialog.open) {
      this.dialog.showModal();
    }
  }

  private draw(): void {
    part("file-list").replaceChildren(...this.workspace.listed().map(([name, file]) => this.row(name, file)));
    if (this.dialog.open && document.activeElement === document.body) {
      part("open-file").focus(); // what had the focus has gone
    }
  }

  private row(name: string, file: WorkspaceFile): HTMLElement {
    const uses = new Map([["Load", () => this.actions.run(`:load ${quoted(name)}`)]]);
    for (const [command, word] of batches) {
      uses.set(command, () =>
        this.actions.run(`$ skiff ${command} ${quoted(name)} -o ${quoted(this.beside(name, word))}`),
      );
    }
    uses.set("Learn from it", () => this.actions.learn(name));
    const choice = element("select", "", ...[...uses.keys()].map((use) => new Option(use)));
    choice.setAttribute("aria-label", `What to do with ${name}`);
    choice.value = this.chosen.get(name) ?? "Load";
    choice.onchange = () => this.chosen.set(name, choice.value);
    const use = () => {
      this.dialog.close();
      uses.get(choice.value)?.();
    };
    const facts = count(file.content.size, "byte") + (file.kept ? "" : " · not kept after you leave");
    return element(
      "li",
      "",
      element("div", "about", element("code", "", name), element("small", "faint", facts)),
      element(
        "div",
        "row",
        choice,
        button("", "Go", use, `Go ahead with ${name}`),
        button("quiet", "Save", () => download(name, file.content), `Save ${name}`),
        button("quiet", "Remove", () => this.workspace.remove(name), `Remove ${name}`),
      ),
    );
  }

  /** Returns a name for the output of a batch, which no file has yet. */
  private beside(name: string, word: string): string {
    for (let n = 1; ; n++) {
      const output = `${name.replace(/\.[^.]*$/, "")}.${word}${n > 1 ? n : ""}.ski`;
      if (!this.workspace.files.has(output)) {
        return output;
      }
    }
  }
}
