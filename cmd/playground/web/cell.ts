import { bytesOf, toBase64 } from "./bytes";
import { button, download, element } from "./dom";
import { Output, pointed } from "./output";
import type { Desk, Reply, Span } from "./protocol";
import { isNumber, isSpan, isString, listOf, objectOf, optional } from "./shape";
import { isHidden, type Workspace } from "./workspace";

/** A cell as it is stored. One with no output had not finished. */
export interface KeptCell {
  text: string;
  output?: Span[];
  point?: number;
}

export const isKeptCell = objectOf<KeptCell>({
  text: isString,
  output: optional(listOf(isSpan)),
  point: optional(isNumber),
});

const maxEcho = 2000;
const maxPreview = 500_000;

/** One input, with what came of it. */
export class Cell {
  readonly element: HTMLElement;
  readonly output: Output;
  running = true;
  private readonly echo = element("pre", "echo");
  private point?: number;
  /** Says that it was stored unfinished. Another tab may still be running it, and knows it by that. */
  private unfinished = false;

  constructor(
    readonly text: string,
    edit: (text: string, caret?: number) => void,
  ) {
    this.output = new Output(/^:(help|learn)/.test(text)); // prose is for reading whole
    const again = button("quiet", "Edit", () => edit(text, this.point), `Edit ${text.slice(0, 60)}`);
    this.element = element("article", "cell", element("header", "", this.echo, again), this.output.element);
    this.showText();
  }

  private showText(): void {
    const text = this.text.length > maxEcho ? `${this.text.slice(0, maxEcho)} …` : this.text;
    this.echo.replaceChildren(...pointed(text, this.point));
  }

  /** Shows what an earlier visit stored. */
  restore(kept: KeptCell): void {
    this.running = false;
    this.unfinished = !kept.output;
    this.point = kept.point;
    this.showText();
    this.output.add(kept.output ?? [{ text: "This did not finish.\n", style: "faint" }]);
  }

  kept(): KeptCell {
    const output = this.running || this.unfinished ? undefined : this.output.brief();
    return { text: this.text, output, point: this.point };
  }

  async run(workspace: Workspace, desk: Desk, hear?: (reply: Reply) => void): Promise<void> {
    this.setRunning(true);
    const ending = await workspace.engine.request({ run: { desk, text: this.text } }, (reply) => {
      this.hear(workspace, reply);
      hear?.(reply);
    });
    this.element.querySelector(".ask")?.remove();
    if (ending) {
      this.output.say(ending, "alarm");
    }
    this.setRunning(false);
  }

  private setRunning(running: boolean): void {
    this.running = running;
    this.element.setAttribute("aria-busy", String(running));
  }

  private hear(workspace: Workspace, reply: Reply): void {
    if (reply.output) {
      this.output.add(reply.output);
    } else if (reply.point !== undefined) {
      this.point ??= reply.point;
      this.showText();
    } else if (reply.ask !== undefined) {
      this.ask(workspace, reply.ask);
    } else if (reply.wrote && !isHidden(reply.wrote)) {
      this.offer(reply.wrote, workspace.files.get(reply.wrote)?.content ?? new Blob());
    }
  }

  private ask({ engine }: Workspace, prompt: string): void {
    const input = element("input", "");
    input.autocapitalize = "off";
    input.setAttribute("aria-label", prompt || "A line of input");
    const end = button("", "End input", () => engine.answer(undefined));
    const form = element("form", "ask", element("label", "", prompt, input), end);
    form.onsubmit = (event) => {
      event.preventDefault();
      this.output.say(prompt + input.value, "faint");
      engine.answer(input.value);
      input.value = "";
    };
    this.element.querySelector(".ask")?.remove();
    this.element.append(form);
    this.element.setAttribute("aria-busy", "false");
    input.focus();
  }

  /** Offers a file that the input has written. */
  private async offer(name: string, content: Blob): Promise<void> {
    const save = button("chip", `Save ${name}`, () => download(name, content));
    const written = element("div", "written", save);
    this.element.append(written);
    if (name.endsWith(".svg") && content.size < maxPreview) {
      const picture = element("img", ""); // in which an SVG can run nothing
      picture.alt = `The picture in ${name}`;
      picture.src = `data:image/svg+xml;base64,${toBase64(await bytesOf(content))}`;
      written.prepend(picture);
    }
  }
}
