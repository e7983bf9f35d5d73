import { part } from "./dom";

/** Shows one view at a time. Each is the id of a section, which has a tab with the id ID-tab. */
export class Tabs<View extends string> {
  private readonly names: View[];

  /** Each view's function is called as it comes to be shown. */
  constructor(private readonly enter: Record<View, () => void>) {
    this.names = Object.keys(enter) as View[];
    for (const [i, name] of this.names.entries()) {
      const tab = part(`${name}-tab`);
      tab.onclick = () => this.show(name);
      tab.onkeydown = ({ key }) => {
        const to = { ArrowLeft: i - 1, ArrowRight: (i + 1) % this.names.length, Home: 0, End: -1 }[key];
        const next = to === undefined ? undefined : this.names.at(to);
        if (next) {
          this.show(next);
          part(`${next}-tab`).focus();
        }
      };
    }
  }

  /** Returns the view that was shown before a reload, if any. */
  remembered(): View | undefined {
    return this.names.find((name) => name === history.state);
  }

  show(view: View): void {
    for (const name of this.names) {
      const tab = part(`${name}-tab`);
      part(name).hidden = name !== view;
      tab.tabIndex = name === view ? 0 : -1;
      tab.setAttribute("aria-selected", String(name === view));
    }
    history.replaceState(view, "");
    scrollTo(0, 0);
    this.enter[view]();
  }
}
