import { button, byId, count, element, onExample, part } from "./dom";
import { type Engine, latest } from "./engine";
import { Fault } from "./fault";
import { Field } from "./field";
import type { Frame, Move } from "./protocol";

/** How many redexes get a button at first. */
const maxButtons = 6;
/** A tree shrinks this far to fit, and then scrolls. */
const leastScale = 0.55;

/** The view in which the user steers a reduction. */
export class StepView {
  private readonly field: Field;
  private readonly stage = part("stage");
  private readonly strategy = byId("strategy", HTMLSelectElement);
  private readonly beta = byId("beta", HTMLInputElement);
  private moves: Move[] = [];
  private frame?: Frame;
  /** Says that the frame is that of the present term and moves, so that its redexes may be picked. */
  private current = false;
  private playing?: object;

  constructor(private readonly engine: Engine) {
    const restart = () => this.go([]);
    this.field = new Field(part("step-form"), { engine, desk: "notebook", submit: () => this.step(), change: restart });
    onExample(part("step"), (text, data) => {
      this.field.text = text;
      this.beta.checked = "beta" in data;
      restart();
    });
    part("restart").onclick = restart;
    part("back").onclick = () => this.back();
    part("forward").onclick = () => this.step();
    part("play").onclick = () => (this.playing ? this.pause() : this.play());
    this.beta.onchange = restart;
    this.strategy.onchange = () => this.refresh();
    this.stage.onclick = (event) => this.pick(redexOf(event));
    this.stage.onpointerover = (event) => this.highlight(redexOf(event));
    this.stage.addEventListener("focusin", (event) => this.highlight(redexOf(event)));
    this.stage.onpointerleave = () => this.highlight(undefined);
    part("step").onkeydown = (event) => this.press(event);
  }

  /** The names may have changed since the view was last shown. */
  enter(): void {
    this.refresh();
  }

  private press(event: KeyboardEvent): void {
    if (event.target instanceof Element && !event.target.matches("textarea, select, #tree") && !event.altKey) {
      if (event.key === "ArrowRight") {
        this.step();
      } else if (event.key === "ArrowLeft") {
        this.back();
      }
    }
  }

  private go(moves: Move[]): void {
    this.pause();
    this.moves = moves;
    this.refresh();
  }

  private step(): void {
    this.go([...this.moves, { strategy: this.strategy.value }]);
  }

  private back(): void {
    this.go(this.moves.slice(0, -1));
  }

  private pick(redex: number | undefined): void {
    if (redex !== undefined && this.current) {
      this.go([...this.moves, { redex }]);
    }
  }

  /** Takes step after step, slowly at first. */
  private async play(): Promise<void> {
    const turn = {};
    this.playing = turn;
    part("play").textContent = "Pause";
    for (let delay = 700; this.playing === turn; delay = Math.max(40, delay * 0.93)) {
      this.moves = [...this.moves, { strategy: this.strategy.value }];
      await this.refresh();
      if (!this.frame?.next) {
        this.pause();
      }
      await new Promise((wake) => setTimeout(wake, delay));
    }
  }

  pause(): void {
    this.playing = undefined;
    part("play").textContent = "Play";
  }

  private refresh(): Promise<void> {
    this.current = false;
    return this.fetch();
  }

  private readonly fetch = latest(async () => {
    const { moves } = this;
    const step = { text: this.field.text, beta: this.beta.checked, strategy: this.strategy.value, moves };
    const fault = new Fault(step.text);
    let frame: Frame | undefined;
    const ending = await this.engine.request({ step }, (reply) => {
      fault.hear(reply);
      frame ??= reply.frame;
    });
    if (fault.show(part("step-fault"), ending)) {
      this.pause();
    }
    if (moves === this.moves) {
      this.moves = moves.slice(0, frame?.steps ?? Math.max(0, moves.length - 1));
      this.current = frame !== undefined;
    }
    this.stage.classList.toggle("stale", !frame);
    if (frame) {
      this.draw(frame);
    }
  });

  private draw(frame: Frame): void {
    this.frame = frame;
    const focused = this.stage.contains(document.activeElement);
    if (this.strategy.length < frame.strategies.length) {
      this.strategy.replaceChildren(...frame.strategies.map((name) => new Option(name)));
    }
    for (const id of ["restart", "back"]) {
      part(id).setAttribute("aria-disabled", String(frame.steps === 0));
    }
    for (const id of ["forward", "play"]) {
      part(id).setAttribute("aria-disabled", String(!frame.next));
    }
    part("step-status").replaceChildren(...status(frame));
    const term = markedTerm(frame);
    part("step-term").replaceChildren(term);
    part("step-term").classList.toggle("long", term.textContent.length > 100);
    this.drawTree(frame);
    this.drawRedexes(frame, maxButtons);
    part("step-lines").replaceChildren(
      ...frame.lines.map((line) => {
        const text = element("code", "", line.text);
        const back = button("line", text, () => this.go(this.moves.slice(0, line.step)));
        back.title = "Go back to this line";
        return element(
          "li",
          "",
          element("span", "faint", String(line.step)),
          back,
          element("span", "faint", line.rules),
        );
      }),
    );
    if (focused && !this.stage.contains(document.activeElement)) {
      (part("redexes").querySelector("button") ?? part("back")).focus({ preventScroll: true });
    }
  }

  private drawTree(frame: Frame): void {
    // The engine has escaped the names in it.
    const svg = new DOMParser().parseFromString(frame.tree, "image/svg+xml").documentElement;
    svg.style.minWidth = `${Number(svg.getAttribute("width")) * leastScale}px`;
    svg.style.minHeight = `${Number(svg.getAttribute("height")) * leastScale}px`;
    svg.setAttribute("aria-hidden", "true");
    for (const band of svg.querySelectorAll("[data-redex]")) {
      band.classList.toggle("next", frame.redexes?.[Number(band.getAttribute("data-redex"))]?.next === true);
    }
    part("tree").replaceChildren(svg);
  }

  private drawRedexes(frame: Frame, most: number): void {
    const { redexes = [] } = frame;
    const list = part("redexes");
    list.replaceChildren();
    for (const [i, redex] of redexes.slice(0, most).entries()) {
      const choice = button(redex.next ? "chip next" : "chip", redex.text, () => {}, `Contract ${redex.text}`);
      choice.dataset.redex = String(i);
      choice.title = redex.rule;
      list.append(choice);
    }
    if (redexes.length > most) {
      const more = button("quiet", "More…", () => {
        this.drawRedexes(frame, redexes.length);
        list.querySelectorAll("button")[most]?.focus();
      });
      list.append(more);
    } else if (frame.more) {
      list.append(element("span", "faint", "and others, which a strategy can reach"));
    }
  }

  /** Lights up a redex in the text, the tree and the list at once. */
  private highlight(redex: number | undefined): void {
    for (const each of this.stage.querySelectorAll("[data-redex]")) {
      each.classList.toggle("lit", each.getAttribute("data-redex") === String(redex));
    }
  }
}

/** Returns the index of the innermost redex that an event is in. */
function redexOf({ target }: Event): number | undefined {
  const index = target instanceof Element ? target.closest("[data-redex]")?.getAttribute("data-redex") : undefined;
  return index ? Number(index) : undefined;
}

function status(frame: Frame): (Node | string)[] {
  const where = element("span", "", `Step ${frame.steps.toLocaleString("en")} · ${count(frame.size, "symbol")}`);
  if (frame.next) {
    return [where, " ", element("span", "", "Next rule: ", element("code", "", frame.next))];
  }
  return [where, " ", element("strong", "", frame.redexes ? "This strategy stops here" : "Normal form")];
}

function markedTerm(frame: Frame): HTMLElement {
  const whole = element("code", "");
  let within: HTMLElement = whole;
  for (const { text, open, close } of frame.pieces) {
    if (open !== undefined) {
      within = within.appendChild(element("span", frame.redexes?.[open]?.next ? "next" : ""));
      within.dataset.redex = String(open);
    } else if (close) {
      within = within.parentElement ?? whole;
    } else {
      within.append(text ?? "");
    }
  }
  return whole;
}
