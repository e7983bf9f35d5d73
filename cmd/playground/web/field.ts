import { button, element } from "./dom";
import { type Engine, latest } from "./engine";
import type { Completion, Desk } from "./protocol";

export interface FieldOptions {
  engine: Engine;
  /** Whose names are offered. */
  desk: Desk;
  /** Earlier inputs, oldest first. With them, the field also takes more than one line. */
  history?: () => string[];
  submit(text: string): void;
  change?(): void;
}

const maxWords = 12;

/** Gives a form's text area its completion, its history, and the keys that a phone lacks. */
export class Field {
  readonly area: HTMLTextAreaElement;
  private readonly words = element("div", "words");
  private completion?: Completion;
  /** How far back in the history the text is, and the text that was there before. */
  private back = 0;
  private draft = "";
  private shifted = false;

  constructor(
    form: HTMLElement,
    private readonly options: FieldOptions,
  ) {
    this.area = form.querySelector("textarea") ?? element("textarea", "");
    this.area.spellcheck = false;
    for (const name of ["autocapitalize", "autocomplete", "autocorrect"]) {
      this.area.setAttribute(name, "off");
    }
    this.area.enterKeyHint = "go";
    this.area.onkeydown = (event) => this.press(event);
    this.area.onbeforeinput = (event) => {
      // A phone's keyboard may send no key for Enter, but always sends this.
      if (event.inputType === "insertLineBreak" && !this.shifted) {
        event.preventDefault();
        this.submit();
      }
    };
    this.area.oninput = () => this.changed();
    this.words.setAttribute("role", "group");
    this.words.setAttribute("aria-label", "Completions");
    form.onsubmit = (event) => {
      event.preventDefault();
      this.submit();
    };
    const tools = element("div", "tools", this.keys(), this.words);
    tools.onmousedown = (event) => event.preventDefault(); // so that a phone's keyboard stays up
    form.append(tools);
  }

  get text(): string {
    return this.area.value;
  }

  set text(text: string) {
    this.area.value = text;
    this.offer(undefined);
    this.fit();
  }

  /** Puts text in the field to be changed, with the caret at its end or at the place given. */
  edit(text: string, caret = text.length): void {
    this.text = text;
    this.area.focus();
    this.area.setSelectionRange(caret, caret);
  }

  private keys(): HTMLElement {
    const key = (text: string, label: string, typed = text) => button("key", text, () => this.insert(typed), label);
    const keys = element("div", "keys", key("λ", "lambda"), key(".", "dot", ". "));
    keys.append(key("(", "open parenthesis"), key(")", "close parenthesis"));
    if (this.options.history) {
      keys.append(key("=", "equals"), key(":", "colon"), key("↵", "new line", "\n"));
      keys.append(button("key", "↑", () => this.recall(1), "earlier input"));
    }
    return keys;
  }

  private insert(text: string, replacing = 0): void {
    const { area } = this;
    area.setRangeText(text, area.selectionStart - replacing, area.selectionEnd, "end");
    area.focus();
    this.changed();
  }

  private changed(): void {
    this.back = 0;
    this.fit();
    this.options.change?.();
    this.complete();
  }

  private fit(): void {
    this.area.rows = this.text.split("\n", 12).length;
  }

  private submit(): void {
    this.back = 0;
    this.offer(undefined);
    if (this.text.trim()) {
      this.options.submit(this.text);
    }
  }

  private press(event: KeyboardEvent): void {
    this.shifted = event.shiftKey;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      this.submit();
    } else if (!event.isComposing && !event.shiftKey && !event.altKey && this.obey(event.key)) {
      event.preventDefault();
    }
  }

  /** Returns whether the key has done something. If not, it does as it does anywhere. */
  private obey(key: string): boolean {
    switch (key) {
      case "Tab":
        return this.extend();
      case "ArrowUp":
        return (this.back > 0 || !this.before().includes("\n")) && this.recall(1);
      case "ArrowDown":
        return this.recall(-1);
      case "ArrowLeft":
      case "Escape":
        this.back = 0; // the arrows now move within the text
        this.offer(undefined);
    }
    return false;
  }

  private before(): string {
    return this.text.slice(0, this.area.selectionStart);
  }

  private recall(by: number): boolean {
    const history = this.options.history?.() ?? [];
    const back = this.back + by;
    if (back < 0 || back > history.length) {
      return false;
    }
    if (this.back === 0) {
      this.draft = this.text;
    }
    this.back = back;
    this.edit(history[history.length - back] ?? this.draft);
    return true;
  }

  private readonly complete = latest(async () => {
    const { engine, desk } = this.options;
    const text = this.before();
    this.offer(undefined);
    if (text && text.length < 10_000 && (engine.idle || this.options.change)) {
      await engine.request({ complete: { desk, text } }, ({ completion }) => {
        if (completion && this.before() === text) {
          this.offer(completion);
        }
      });
    }
  });

  private offer(completion: Completion | undefined): void {
    const prefix = completion?.prefix ?? "";
    const words = prefix ? (completion?.words ?? []) : [];
    this.completion = words.some((word) => word !== prefix) ? completion : undefined;
    const shown = this.completion ? words.slice(0, maxWords) : [];
    this.words.replaceChildren(...shown.map((word) => button("word", word, () => this.accept(word))));
  }

  private accept(word: string): void {
    const prefix = this.completion?.prefix ?? "";
    if (this.before().endsWith(prefix)) {
      this.insert(`${word} `, prefix.length);
    }
  }

  /** Types what all the words on offer start with. If that is nothing new, Tab moves on to them. */
  private extend(): boolean {
    const { prefix = "", words = [] } = this.completion ?? {};
    let common = words[0] ?? "";
    while (!words.every((word) => word.startsWith(common))) {
      common = common.slice(0, -1);
    }
    if (common.length <= prefix.length || !this.before().endsWith(prefix)) {
      return false;
    }
    this.insert(words.length === 1 ? `${common} ` : common, prefix.length);
    return true;
  }
}
