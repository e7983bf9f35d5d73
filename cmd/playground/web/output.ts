import { button, count, element } from "./dom";
import type { Span } from "./protocol";

type Line = Span[];

/** A longer line, which only a program or a record makes, counts as more than one. */
const maxLine = 2000;
/** So many lines, and characters, are shown before a fold. Each click shows `more` times as many again. */
const head = { lines: 12, characters: 2400 };
const more = 30;
const tailLines = 3;
/** Less than this is not worth folding. */
const leastFold = { lines: 25, characters: 2400 };

const width = (line: Line) => line.reduce((sum, span) => sum + span.text.length, 0);

/** What the session has written, folded in the middle if it is long. */
export class Output {
  readonly element = element("div", "output");
  private readonly lines: Line[] = [];
  private open?: Line; // the last line, until its newline comes
  private opened = 0;
  private due = false;

  /** With `whole`, it starts unfolded once. */
  constructor(whole = false) {
    this.opened = whole ? 1 : 0;
  }

  add(spans: Span[]): void {
    for (const { text, style } of spans) {
      for (const piece of text.match(/[^\n]{1,2000}|\n/gu) ?? []) {
        if (!this.open || (piece !== "\n" && width(this.open) >= maxLine)) {
          this.open = [];
          this.lines.push(this.open);
        }
        if (piece === "\n") {
          this.open = undefined;
        } else {
          this.open.push({ text: piece, style });
        }
      }
    }
    if (!this.due) {
      this.due = true;
      queueMicrotask(() => this.draw());
    }
  }

  /** Adds a line of the page's own. */
  say(text: string, style?: string): void {
    this.open = undefined;
    this.add([{ text: `${text}\n`, style }]);
  }

  /** Returns about as much as is shown at first, for storing. */
  brief(): Span[] {
    const shown = this.shown(3);
    const hidden = this.lines.length - shown - tailLines;
    const gap = [{ text: `… ${count(hidden, "more line")}, which running it again will show`, style: "faint" }];
    const lines = hidden > 0 ? [...this.lines.slice(0, shown), gap, ...this.lines.slice(-tailLines)] : this.lines;
    return lines.flatMap((line) => [...line, { text: "\n" }]);
  }

  /** Returns how many lines fit in so many times the head's room. */
  private shown(times: number): number {
    let characters = 0;
    const over = this.lines.findIndex((line, i) => {
      characters += width(line);
      return i >= head.lines * times || characters > head.characters * times;
    });
    return over < 0 ? this.lines.length : Math.max(1, over);
  }

  private draw(): void {
    this.due = false;
    const shown = this.shown(1 + more * this.opened);
    const hidden = this.lines.length - shown - tailLines;
    if (hidden < leastFold.lines && width(this.lines.slice(shown, -tailLines).flat()) < leastFold.characters) {
      this.element.replaceChildren(...blocks(this.lines));
      return;
    }
    const fold = button("fold", `Show more · ${count(hidden, "line")} folded`, () => {
      this.opened++;
      this.draw();
      this.element.querySelector<HTMLElement>(".fold")?.focus({ preventScroll: true });
    });
    this.element.replaceChildren(...blocks(this.lines.slice(0, shown)), fold, ...blocks(this.lines.slice(-tailLines)));
  }
}

/** Returns the lines in blocks, which the browser need not lay out until they are in view. */
function blocks(lines: Line[]): HTMLElement[] {
  const made = [];
  for (let i = 0; i < lines.length; i += 100) {
    const block = element("pre", i > 0 ? "later" : "");
    for (const line of lines.slice(i, i + 100)) {
      block.append(...line.map(({ text, style }) => (style ? element("span", style, text) : text)), "\n");
    }
    // A picture or an excerpt with a caret is spoilt by wrapping.
    block.classList.toggle("wide", /[\u2500-\u257f]|^ +\^$/m.test(block.textContent));
    made.push(block);
  }
  return made;
}

/** Returns a text with the character at an offset marked as a fault. */
export function pointed(text: string, offset: number | undefined): (Node | string)[] {
  if (offset === undefined) {
    return [text];
  }
  const fault = /^./u.exec(text.slice(offset))?.[0] ?? "";
  return [text.slice(0, offset), element("mark", "fault", fault || " "), text.slice(offset + fault.length)];
}
