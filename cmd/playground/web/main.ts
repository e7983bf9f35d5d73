import { showWork } from "./busy";
import { CourseView } from "./course";
import { notify, part } from "./dom";
import { latest } from "./engine";
import { FilesDialog } from "./files";
import { FlattenView } from "./flatten";
import { History } from "./history";
import { fromFragment, isLink, toFragment } from "./link";
import { Notebook } from "./notebook";
import { offerSharing } from "./share";
import { StepView } from "./step";
import { Store } from "./store";
import { Tabs } from "./tabs";
import { Workspace } from "./workspace";

// A link is someone else's text. The page that opens one never touches storage,
// so nothing in the link can read or replace what the visitor has.
const isGuest = isLink(location.hash);
const store = isGuest ? new Store() : Store.open();

const workspace = new Workspace(store);
const { engine } = workspace;
const typed = new History(store);
const notebook = new Notebook(workspace, typed);
const step = new StepView(engine);
const flatten = new FlattenView(engine);
const course = new CourseView(workspace, typed);

const paused = (enter: () => void) => () => {
  step.pause();
  enter();
};
const tabs = new Tabs({
  notebook: paused(() => notebook.reveal()),
  step: paused(() => step.enter()),
  flatten: paused(() => flatten.enter()),
  learn: paused(() => course.enter()),
});

new FilesDialog(workspace, {
  run(text) {
    tabs.show("notebook");
    notebook.run(text);
  },
  learn(name) {
    tabs.show("learn");
    course.openSheet(name);
  },
  source: () => notebook.source(),
});
offerSharing(notebook);
showWork(engine, () => step.pause());
engine.onFailure = (why) => notify("engine", why);

async function openLink(): Promise<void> {
  part("guest").hidden = false;
  part("leave-link").onclick = () => location.assign(location.href.split("#")[0] ?? "");
  try {
    notebook.open(await fromFragment(location.hash));
  } catch (error) {
    notify("link", `This link cannot be opened: ${error instanceof Error ? error.message : error}.`);
    return;
  }
  // The address follows the notebook, so that a reload loses nothing here either.
  notebook.onChange = latest(async () => {
    history.replaceState(history.state, "", await toFragment(await notebook.shared()));
    await new Promise((wake) => setTimeout(wake, 400)); // Safari allows only so many in a second
  });
}

tabs.show(tabs.remembered() ?? "notebook");
if (isGuest) {
  openLink();
} else if (matchMedia("(hover: hover)").matches) {
  notebook.field.edit(notebook.field.text);
}
addEventListener("hashchange", () => (isGuest || isLink(location.hash)) && location.reload());

// The program is at the end of the file, so that the page shows and takes input while that is read.
addEventListener("DOMContentLoaded", () => {
  const program = part("program");
  engine.start(program.textContent);
  program.remove();
});
