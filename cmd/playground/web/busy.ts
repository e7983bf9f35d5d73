import { part } from "./dom";
import type { Engine } from "./engine";

/** Work that ends sooner than this, in milliseconds, is not worth showing. */
const patience = 250;

/** Shows long work, and has the Stop button and Escape end it. */
export function showWork(engine: Engine, onStop: () => void): void {
  const bar = part("busy");
  let timer: number | undefined;
  let steps = 0;
  const tick = (since: number) => {
    const seconds = Math.floor((performance.now() - since) / 1000);
    const facts = [
      "Working",
      seconds > 0 && `${seconds} s`,
      steps >= 1e6 && `${Math.floor(steps / 1e6)} million steps`,
    ];
    part("busy-text").textContent = facts.filter(Boolean).join(" · ");
    bar.hidden = false;
  };
  engine.onWork = (working, stepsSoFar) => {
    steps = stepsSoFar ?? steps;
    if (working) {
      timer ??= setInterval(tick, patience, performance.now());
    } else {
      clearInterval(timer);
      timer = undefined;
      steps = 0;
      bar.hidden = true;
    }
  };
  const stop = () => {
    onStop();
    engine.stop();
  };
  part("stop").onclick = stop;
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !document.querySelector("dialog[open]")) {
      stop();
    }
  });
}
