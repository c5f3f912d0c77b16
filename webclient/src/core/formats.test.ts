import { ArgdownApplication, DataPlugin, type IArgdownResponse, ModelPlugin, ParserPlugin } from "@argdown/core";
import mermaid from "mermaid";
import { expect, test } from "vitest";
import { exportText, openView, statement } from "./testRoom";
import type { RoomView } from "./types";

const SYNTAX = [
  `"] --> evil["x`,
  "end; click n1 call alert()",
  "%%{init: {'theme':'dark'}}%% %% comment",
  "<img src=x onerror=alert(1)> &lt; #quot; #35;",
  "`**bold**` _it_ $$x^2$$ fa:fa-car",
  "style n1 fill:#f00; classDef a b:#c;",
  "a | b }} ]] /] ]) @{ shape: x } \\n \\",
  "direction TB ``` accTitle: x",
  "[Claim 1]: <Argument>: @[x] @<y> #tag #(a tag)",
  "// comment /* open <!-- open",
  "- dash",
  "+ plus",
  "1. one (1) ----",
  "=== {a: 1} } { '",
  ".A. .v. .->. :+1: [link](http://x.test) ends.",
  "¿año? 数据 🚀 it's 50%, (really)!",
];

/** A debate in which everyone's name, the title and all that is said is `text`. */
async function debateOf(text: string, language: string): Promise<RoomView> {
  const view = await openView();
  const said = (clock: number) => ({ author: "ana", clock, text });
  await view.add([
    { section: "room", text: JSON.stringify({ title: text, language }) },
    { section: "members", key: "ana", text: JSON.stringify({ name: text }) },
    ...statement(said(1), { id: `q${text}`, type: "Question" }),
    ...statement(said(2), { id: "a", type: "Claim" }, ["ANSWERS", `q${text}`]),
    ...statement(said(3), { id: "e", type: "Evidence" }, ["CONTRADICTS", "a"]),
    ...statement(said(4), { id: "d", type: "Decision" }, ["RESOLVES", `q${text}`], ["SUPPORTS", "a"]),
    ...statement(said(5), { id: "c", type: "Concept" }, ["ELABORATES", "d"]),
  ]);
  await view.add([await view.composeReview("ana", { action: "object", item: "d", reason: text })]);
  return view;
}

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&" };

/** Labels wrap where Mermaid likes. */
const unspaced = (text: string): string => text.replace(/\s/g, "");

/** The text of each node, and the number of edges, as Mermaid draws them. */
async function draw(source: string): Promise<{ labels: string[]; edges: number }> {
  const { svg } = await mermaid.render("diagram", source);
  const labels = [...svg.matchAll(/<g class="node [^]*?<\/g>/g)].map(([node]) =>
    unspaced(node.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity)),
  );
  return { labels, edges: svg.match(/<g class="edge /g)?.length ?? 0 };
}

function parseArgdown(input: string): IArgdownResponse {
  const app = new ArgdownApplication();
  app.addPlugin(new ParserPlugin(), "parse");
  app.addPlugin(new DataPlugin(), "model");
  app.addPlugin(new ModelPlugin(), "model");
  const response = app.run({ input, process: ["parse", "model"], logLevel: "none" });
  expect([response.lexerErrors, response.parserErrors, response.exceptions]).toEqual([[], [], []]);
  return response;
}

test.each(SYNTAX)("Mermaid and Argdown read %j as text", async (text) => {
  const view = await debateOf(text, text.length % 2 ? "en" : "es");

  const diagram = await exportText(view, "mermaid");
  const { labels, edges } = await draw(diagram);
  expect(labels.map((label) => label.replace(/^[^:]+:/, ""))).toEqual(Array(5).fill(unspaced(text)));
  expect(edges).toBe(5);
  expect(await exportText(view, "md")).toContain("```mermaid\n" + diagram + "```\n");

  const argdown = parseArgdown(await exportText(view, "argdown"));
  const statements = Object.values(argdown.statements ?? {});
  expect(argdown.frontMatter).toMatchObject({ title: text });
  expect(statements.map((s) => s.members.find((member) => member.text)?.text?.replace(/ #\w+ *$/, ""))).toEqual(
    Array(6).fill(text),
  );
  expect(statements).toMatchObject(Array(6).fill({ tags: [expect.any(String)], data: { author: text } }));
  expect(argdown.relations?.map((relation) => relation.relationType).sort()).toEqual(["attack", "attack", "support"]);
});

test("an empty room gives a diagram and a map that parse", async () => {
  const view = await openView();
  expect(await draw(await exportText(view, "mermaid"))).toEqual({ labels: ["Nothingyet"], edges: 0 });
  expect(parseArgdown(await exportText(view, "argdown")).relations).toEqual([]);
});
