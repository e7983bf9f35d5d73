import { button, count, element, onExample, part } from "./dom";
import { type Engine, latest } from "./engine";
import { Fault } from "./fault";
import { Field } from "./field";
import type { BiggestRecord, Form } from "./protocol";

const records = 13;
const typingPause = 700;
/** A bar is full at so many digits. */
const fullBar = 8;

/** The view that sets a term's flat forms side by side. */
export class FlattenView {
  private readonly field: Field;
  private readonly rows = [...part("forms").querySelectorAll<HTMLElement>("[data-form]")];
  private search = false;
  private pause?: number;

  constructor(private readonly engine: Engine) {
    this.field = new Field(part("flatten-form"), {
      engine,
      desk: "notebook",
      submit: () => this.update(true),
      change: () => this.update(false),
    });
    onExample(part("flatten"), (text) => this.open(text));
  }

  enter(): void {
    if (!part("records").hasChildNodes()) {
      this.engine.request({ biggest: records }, (reply) => reply.records && this.drawRecords(reply.records));
    }
    this.update(true);
  }

  private open(text: string): void {
    this.field.text = text;
    this.update(true);
  }

  /** The search would hold up the next key's sizes, so it waits for a pause in the typing. */
  private update(search: boolean): void {
    clearTimeout(this.pause);
    if (!search) {
      this.pause = setTimeout(() => this.update(true), typingPause);
    }
    this.search = search;
    this.fetch();
  }

  private readonly fetch = latest(async () => {
    const text = this.field.text;
    const fault = new Fault(text);
    for (const stale of [...this.rows, ...part("derivations").children]) {
      stale.classList.add("stale");
    }
    const ending = await this.engine.request({ flatten: { text, search: this.search } }, (reply) => {
      fault.hear(reply);
      if (reply.form) {
        this.draw(reply.form);
      }
    });
    fault.show(part("flatten-fault"), ending);
  });

  private draw(form: Form): void {
    const row = this.rows.find((each) => each.dataset.form === form.name);
    const bar = element("span", form.log > fullBar ? "bar over" : "bar");
    bar.style.width = form.size ? `${Math.min(100, 1 + (100 * form.log) / fullBar)}%` : "0";
    row?.classList.remove("stale");
    row?.querySelector(".size")?.replaceChildren(...size(form.size ?? "—"));
    const text = form.text && element("code", "", form.text);
    const note = element("span", "faint", form.bound ? "at most; looking for a shorter one…" : form.note);
    row?.querySelector(".result")?.replaceChildren(bar, text ?? "", note);
    if (form.bound) {
      return;
    }

    const panel = [...part("derivations").children].find((each) => each.getAttribute("data-form") === form.name);
    const lines = (form.derivation ?? []).map((line) => element("li", "", element("code", "", line)));
    if (form.cut || lines.length === 0) {
      lines.push(element("li", "faint", form.cut ? "and so on" : "It is too long to show."));
    }
    panel?.classList.remove("stale");
    panel?.querySelector("ol")?.replaceChildren(...lines);
  }

  private drawRecords(all: BiggestRecord[]): void {
    const rows = all.map(({ n, exact, digits = "", witness }) => {
      const show = () => {
        this.open(witness);
        part("flatten-form").scrollIntoView({ block: "center" });
      };
      const length =
        exact.length > 12 && digits.length < 12 && element("small", "faint", count(Number(digits), "digit"));
      return element(
        "tr",
        "",
        element("th", "", String(n)),
        element("td", "", element("code", "", ...powers(exact)), length),
        element("td", "", button("line", element("code", "", witness), show, `Flatten ${witness}`)),
      );
    });
    part("records").replaceChildren(...rows);
  }
}

/** Sets a size such as 65569, 1.5177e82 or 10^4.6e81 in type. */
function size(text: string): (Node | string)[] {
  if (/^\d+$/.test(text)) {
    return [BigInt(text).toLocaleString("en")];
  }
  if (text.startsWith("10^")) {
    return ["10", element("sup", "", text.slice("10^".length))];
  }
  const [, digits, exponent = ""] = /^(\d(?:\.\d)?)\d*e(\d{1,12})$/.exec(text) ?? [];
  return digits ? [`${digits} × 10`, element("sup", "", exponent)] : [text];
}

/** Raises the exponents in a text such as 2^65569 + 131139. */
function powers(text: string): (Node | string)[] {
  return text.split(/\^(\w+)/).map((piece, i) => (i % 2 === 1 ? element("sup", "", piece) : piece));
}
