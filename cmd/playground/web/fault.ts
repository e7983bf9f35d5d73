import { element } from "./dom";
import type { Ending } from "./engine";
import { Output, pointed } from "./output";
import type { Reply } from "./protocol";

/** Gathers the messages of a request that a view makes about a term. */
export class Fault {
  private readonly output = new Output();
  private point?: number;
  private any = false;

  constructor(private readonly text: string) {}

  hear({ output, point }: Reply): void {
    this.point ??= point;
    if (output) {
      this.any = true;
      this.output.add(output);
    }
  }

  /** Shows them, if there are any, in place of the last. Returns whether there are. */
  show(where: HTMLElement, ending: Ending): boolean {
    if (ending) {
      this.any = true;
      this.output.say(ending, "alarm");
    }
    const echo = this.point === undefined ? "" : element("pre", "", ...pointed(this.text, this.point));
    where.replaceChildren(...(this.any ? [echo, this.output.element] : []));
    return this.any;
  }
}
