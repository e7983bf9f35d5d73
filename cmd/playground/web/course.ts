import { Cell } from "./cell";
import { button, byId, count, element, part } from "./dom";
import { Field } from "./field";
import { openFiles, quoted } from "./files";
import type { History } from "./history";
import type { Lesson } from "./protocol";
import type { Workspace } from "./workspace";

/** The view of :learn. It has a session of its own, so that a sheet's names stay out of the notebook. */
export class CourseView {
  private readonly field: Field;
  private readonly log = part("attempts");
  private readonly choice = byId("exercise-choice", HTMLSelectElement);
  private lesson?: Lesson;

  constructor(
    private readonly workspace: Workspace,
    history: History,
  ) {
    this.field = new Field(part("course-form"), {
      engine: workspace.engine,
      desk: "course",
      history: () => history.entries,
      submit: (text) => {
        history.add(text);
        this.field.text = "";
        this.attempt(text);
      },
    });
    this.choice.onchange = () => this.command(String(this.choice.selectedIndex + 1));
    part("skip").onclick = () => this.command("next");
    part("builtin").onclick = () => this.command("course");
    const picker = byId("sheet-picker", HTMLInputElement);
    part("open-sheet").onclick = () => picker.click();
    picker.onchange = async () => {
      const [name] = await openFiles(workspace, picker);
      if (name) {
        this.openSheet(name);
      }
    };
  }

  enter(): void {
    this.command("");
  }

  openSheet(name: string): void {
    this.command(quoted(`./${name}`)); // so that it is not taken for an exercise
  }

  private newCell(text: string): Cell {
    return new Cell(text, (again, caret) => this.field.edit(again, caret));
  }

  /** Runs :learn for a control, and shows only what it has to say. */
  private async command(word: string): Promise<void> {
    const cell = this.newCell(`:learn ${word}`);
    const moved = await this.run(cell);
    if (moved) {
      part("praise").replaceChildren();
    }
    if (cell.output.brief().length > 0) {
      this.log.append(cell.element);
    }
  }

  private async attempt(text: string): Promise<void> {
    const cell = this.newCell(text);
    const solved = this.solved();
    this.log.append(cell.element);
    if (await this.run(cell)) {
      part("praise").replaceChildren(this.solved() > solved ? cell.element : "");
      part("learn").scrollIntoView();
    } else {
      part("course-form").scrollIntoView({ block: "nearest" });
    }
  }

  private solved(): number {
    return this.lesson?.exercises?.filter((exercise) => exercise.solved).length ?? 0;
  }

  /** Returns whether the cell has led to another exercise. */
  private async run(cell: Cell): Promise<boolean> {
    let moved = false;
    await cell.run(this.workspace, "course", ({ lesson }) => {
      if (lesson?.exercises) {
        moved = lesson.sheet !== this.lesson?.sheet || lesson.at !== this.lesson?.at;
        const changed =
          moved || String(lesson.checks) + lesson.text !== String(this.lesson?.checks) + this.lesson?.text;
        this.lesson = lesson;
        this.drawProgress(lesson);
        if (changed) {
          this.drawExercise(lesson);
        }
      }
    });
    return moved;
  }

  private drawProgress({ sheet = "", exercises = [], at }: Lesson): void {
    this.choice.replaceChildren(
      ...exercises.map(({ name, solved }, i) => new Option(`${i + 1}. ${name}${solved ? " ✓" : ""}`)),
    );
    this.choice.selectedIndex = at;
    part("progress").replaceChildren(
      ...exercises.map(({ solved }, i) => element("span", `${solved ? "solved" : ""} ${i === at ? "here" : ""}`)),
    );
    const title = sheet === "course" ? "" : `${sheet.replace(/^\.\//, "")} · `;
    part("solved").textContent = `${title}${this.solved()} of ${exercises.length} solved`;
    part("builtin").hidden = sheet === "course";
    const best = exercises[at]?.solved;
    part("best").textContent = best ? `Solved in ${count(best, "symbol")}` : "";
  }

  private drawExercise(lesson: Lesson): void {
    const name = lesson.exercises?.[lesson.at]?.name ?? "";
    const listing = (lines: string[]) => element("pre", "", lines.join("\n"));
    part("intro").replaceChildren(...prose(lesson.intro, true));
    part("exercise-title").textContent = `${lesson.at + 1}. ${name}`;
    part("task").replaceChildren(
      ...prose(lesson.text),
      ...(lesson.givens ? [element("p", "", "Given"), listing(lesson.givens)] : []),
      ...prose([lesson.demand ?? ""]),
      listing(lesson.checks ?? []),
    );
    part("hints").replaceChildren();
    this.offerHint(lesson.hints ?? [], 0);
    this.log.replaceChildren();
    this.field.area.placeholder = `${name} = …`;
  }

  private offerHint(hints: string[], i: number): void {
    const hint = hints[i];
    if (hint === undefined) {
      return;
    }
    const offer = button("", i === 0 ? "Show a hint" : "Show another hint", () => {
      const shown = element("div", "hint", ...prose([hint]));
      shown.tabIndex = -1;
      offer.replaceWith(shown);
      shown.focus();
      this.offerHint(hints, i + 1);
    });
    part("hints").append(offer);
  }
}

/** Sets a sheet's comments in type. Indented lines are code, as is text between double spaces. */
function prose(lines: string[] = [], titled = false): HTMLElement[] {
  const paragraphs = lines
    .join("\n")
    .split(/\n{2,}/)
    .filter(Boolean);
  return paragraphs.map((text, i) => {
    if (/^\s{2}/.test(text)) {
      // On a narrow screen, a remark beside the code goes below it.
      const columns = text.replace(/^ {1,4}/gm, "").match(/.+? {4,}|.+|\n/g) ?? [];
      return element(
        "pre",
        "",
        ...columns.map((column) => (column === "\n" ? column : element("span", "column", column))),
      );
    }
    if (titled && i === 0 && paragraphs.length > 1 && /^.{0,60}[^.:?!]$/.test(text)) {
      return element("h2", "", text);
    }
    return element("p", "", ...text.split("\n").flatMap(withCode));
  });
}

function withCode(line: string): (Node | string)[] {
  // The pieces are prose, code, and the punctuation after that, in turn. Two spaces after a sentence start no code.
  const pieces = `${line}  `.split(/(?<![.?! ]) {2}(\S.*?)([,.]?) {2}/);
  return pieces.map((piece, i) => (i % 3 === 1 ? element("code", "", piece) : `${piece} `));
}
