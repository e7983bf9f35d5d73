import { bytesOf, fromBase64, toBase64 } from "./bytes";
import { Cell, isKeptCell, type KeptCell } from "./cell";
import { onExample, part } from "./dom";
import { Field } from "./field";
import type { History } from "./history";
import type { Shared } from "./link";
import type { State } from "./protocol";
import { isState, listOf, objectOf } from "./shape";
import type { Workspace } from "./workspace";

const maxCells = 300;
/** Past so many characters, older results are not stored, which leaves room for definitions. */
const maxKept = 400_000;
/** The most bytes of a file that a link holds. */
const maxSharedFile = 200_000;

const isKept = objectOf<{ start: State; cells: KeptCell[] }>({ start: isState, cells: listOf(isKeptCell) });

/** The list of inputs and their results. */
export class Notebook {
  readonly field: Field;
  onChange: () => void = () => {};
  private readonly view = part("notebook");
  private readonly log = part("cells");
  private readonly form = part("notebook-form");
  private cells: Cell[] = [];
  /** The state that the first cell found, which a link must start from. */
  private start: State = {};

  constructor(
    private readonly workspace: Workspace,
    private readonly history: History,
  ) {
    this.field = new Field(this.form, {
      engine: workspace.engine,
      desk: "notebook",
      history: () => history.entries,
      submit: (text) => {
        this.field.text = "";
        this.run(text);
      },
    });
    onExample(this.view, (text) => {
      if (this.cells.length === 0 && this.field.text === this.field.area.defaultValue) {
        this.field.text = "";
      }
      this.run(text);
    });
    part("clear").onclick = () => this.clear();
    this.load();
    if (this.cells.length > 0) {
      this.field.text = "";
    }
    workspace.store.watch((key) => key === "notebook" && this.load());
  }

  private load(): void {
    const kept = this.workspace.store.read("notebook", isKept);
    const running = this.cells.filter((cell) => cell.running);
    const others = (kept?.cells ?? []).filter(({ text, output }) => output || !running.some((c) => c.text === text));
    this.start = kept?.start ?? this.workspace.states.notebook;
    const restored = others.map((one) => {
      const cell = this.newCell(one.text);
      cell.restore(one);
      return cell;
    });
    this.show([...restored, ...running]);
  }

  private newCell(text: string): Cell {
    return new Cell(text, (again, caret) => this.field.edit(again, caret));
  }

  private show(cells: Cell[]): void {
    this.cells = cells;
    this.log.replaceChildren(...cells.map((cell) => cell.element));
    this.view.classList.toggle("empty", cells.length === 0);
  }

  private save(): void {
    const cells = this.cells.map((cell) => cell.kept());
    let characters = 0;
    for (const cell of [...cells].reverse()) {
      characters += JSON.stringify(cell).length;
      if (characters > maxKept) {
        cell.output = [{ text: "Run it again to see its result.\n", style: "faint" }];
      }
    }
    this.workspace.store.write("notebook", { start: this.start, cells });
    this.onChange();
  }

  /** Takes the cells away. The definitions stay. */
  private clear(): void {
    this.start = this.workspace.states.notebook;
    this.show(this.cells.filter((cell) => cell.running));
    this.save();
    this.field.area.focus();
  }

  async run(text: string): Promise<void> {
    const cell = this.newCell(text);
    this.history.add(text);
    this.cells.push(cell);
    this.log.append(cell.element);
    this.view.classList.remove("empty");
    if (this.cells.length > maxCells) {
      this.cells.shift()?.element.remove();
      this.start = this.workspace.states.notebook; // which has all that the oldest defined
    }
    this.save();
    this.reveal();
    await cell.run(this.workspace, "notebook", () => this.follow());
    this.follow();
    this.save();
    if (document.activeElement === document.body && !this.view.hidden) {
      this.field.area.focus({ preventScroll: true }); // a question had it
    }
  }

  reveal(): void {
    this.form.scrollIntoView({ block: "nearest" });
  }

  /** Keeps the field in view as results come, unless the user has scrolled away from it. */
  private follow(): void {
    const { top } = this.form.getBoundingClientRect();
    if (top > 0 && top < innerHeight) {
      queueMicrotask(() => this.reveal());
    }
  }

  /** Returns the inputs as a skiff file. */
  source(): string {
    const lines = this.cells.map(({ text }) => (text.startsWith("$") ? text.replace(/^/gm, "# ") : text));
    const definitions = (this.start.definitions ?? "").replace(/^#.*\n/, ""); // which says that :save may replace it
    const settings = (this.start.settings ?? []).map((setting) => `:set ${setting}`);
    return `${definitions}${[...settings, ...lines].join("\n")}\n`;
  }

  async shared(): Promise<Shared> {
    const cells = this.cells.map((cell) => cell.text);
    const words = new Set(cells.flatMap((text) => text.match(/"[^"\n]*"|[^\s";]+/g) ?? []));
    const files = [];
    for (const [name, { content }] of this.workspace.listed()) {
      if (content.size <= maxSharedFile && (words.has(name) || words.has(`"${name}"`))) {
        files.push({ name, data: toBase64(await bytesOf(content)) });
      }
    }
    return { start: this.start, cells, files };
  }

  /** Runs the notebook of a link. The workspace must be one that keeps nothing. */
  open(shared: Shared): void {
    for (const { name, data } of shared.files) {
      this.workspace.put(name, fromBase64(data));
    }
    this.start = shared.start;
    this.workspace.restore("notebook", shared.start);
    this.field.text = "";
    for (const text of shared.cells.slice(-maxCells)) {
      this.run(text);
    }
    scrollTo(0, 0);
  }
}
