import { hex } from "@scure/base";
import type { ExtraProps } from "react-markdown";

type Element = NonNullable<ExtraProps["node"]>;

/** What a line of the record is about. A suggestion's id is its kind, a space and its first message's id. */
export interface Anchor {
  kind: "item" | "suggestion";
  id: string;
}

/** People's text cannot hold one of these, since the core escapes it. */
export function anchorOf(href: unknown): Anchor | undefined {
  const [, kind, id] = /^#(item|suggestion)-((?:[0-9a-f]{2})*)$/.exec(String(href)) ?? [];
  if (id !== undefined) return { kind: kind as Anchor["kind"], id: new TextDecoder().decode(hex.decode(id)) };
}

/** The record as it is downloaded. */
export function withoutAnchors(markdown: string): string {
  return markdown.replace(/ \[\]\(#(?:item|suggestion)-[0-9a-f]*\)/g, "");
}

export function textOf(line: Element | undefined): string {
  return (line?.children ?? []).map((child) => (child.type === "element" ? textOf(child) : child.value)).join("");
}

/** The first anchor in a heading or a list item, but not in the lists under it. */
export function anchorIn(line: Element | undefined): Anchor | undefined {
  for (const child of line?.children ?? []) {
    if (child.type !== "element" || child.tagName === "ul") continue;
    const anchor = anchorOf(child.properties.href) ?? anchorIn(child);
    if (anchor) return anchor;
  }
}
