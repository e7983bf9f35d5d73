// Text enters the document only through these, and so only ever as text.

type Child = Node | string | false | undefined;

/** Makes an element, with a class unless that is empty. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  if (className) {
    made.className = className;
  }
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** Makes a button. The label is what a screen reader says, if the content will not do. */
export function button(className: string, content: Child, act: () => void, label?: string): HTMLButtonElement {
  const made = element("button", className, content);
  made.type = "button";
  made.onclick = act;
  if (label) {
    made.setAttribute("aria-label", label);
  }
  return made;
}

/** Returns the element of page.html that has the id. */
export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no ${type.name} #${id}`);
  }
  return found;
}

export function part(id: string): HTMLElement {
  return byId(id, HTMLElement);
}

/** Has each button within an element that has a data-example call back with its text. */
export function onExample(within: HTMLElement, act: (text: string, data: DOMStringMap) => void): void {
  for (const example of within.querySelectorAll<HTMLElement>("[data-example]")) {
    example.onclick = () => act(example.dataset.example ?? "", example.dataset);
  }
}

export function count(n: number | string, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${String(n) === "1" ? "" : "s"}`;
}

/** Shows a message about the page itself, in place of the last on that subject. With no text it takes that away. */
export function notify(subject: string, text?: string): void {
  const notices = part("notices");
  notices.querySelector(`[data-subject=${subject}]`)?.remove();
  if (text) {
    const notice = element("p", "notice-bar", element("span", "", text));
    notice.dataset.subject = subject;
    notice.append(button("quiet", "×", () => notice.remove(), "Dismiss"));
    notices.append(notice);
  }
}

/** Hands a file to the browser to save. */
export function download(name: string, content: Blob): void {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
