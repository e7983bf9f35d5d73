import { byId, count, part } from "./dom";
import { toFragment } from "./link";
import type { Notebook } from "./notebook";

/** Has the Share button show a link to the notebook, and say what is in it. */
export function offerSharing(notebook: Notebook): void {
  const field = byId("link", HTMLInputElement);
  const copy = byId("copy-link", HTMLButtonElement);
  const about = part("link-about");
  part("show-share").onclick = async () => {
    const shared = await notebook.shared();
    const fragment = await toFragment(shared);
    const holds = [count(shared.cells.length, "input"), ...shared.files.map((file) => `the file ${file.name}`)];
    if (shared.start.definitions) {
      holds.push("your earlier definitions");
    }
    field.value = fragment ? location.href.split("#")[0] + fragment : "";
    about.textContent = fragment
      ? `It holds ${new Intl.ListFormat("en").format(holds)}.`
      : "This notebook is too big for a link. Save it from Files.";
    copy.disabled = !fragment;
    copy.textContent = "Copy";
    part("link-local").hidden = location.protocol !== "file:";
    byId("share", HTMLDialogElement).showModal();
    field.select();
  };
  copy.onclick = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      copy.textContent = "Copied";
    } catch {
      about.textContent = "This browser does not let the page copy. The link is selected, for you to copy it.";
    }
  };
}
