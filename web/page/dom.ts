// Small helpers for the document. Strings always enter it as text, never as markup.

type Child = Node | string;

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The first column is words, and the others are figures. */
export function table(titles: string[], rows: Child[][]): HTMLTableElement {
  const row = (tag: "th" | "td", cells: Child[]): HTMLTableRowElement =>
    element("tr", {}, ...cells.map((cell, column) => element(tag, { className: column === 0 ? "name" : "" }, cell)));
  return element("table", { className: "list" }, row("th", titles), ...rows.map((cells) => row("td", cells)));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows a message in an element, or hides the element if there is none. */
export function tell(id: string, message: string): void {
  Object.assign(byId(id), { textContent: message, hidden: message === "" });
}

export function download(name: string, text: string): void {
  // Typed as bytes, so that no browser adds .txt to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
