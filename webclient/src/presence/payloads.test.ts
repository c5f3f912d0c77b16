import { expect, test } from "vitest";
import { readPayload } from "./payloads";

test.each([null, 7, "presence", [], { kind: "presence" }, { kind: "presence", member: "m", name: {} }])(
  "%j is ignored",
  (value) => expect(readPayload("peer", value)).toBeUndefined(),
);

test("only an agent's peer id can give the agent's status", () => {
  const status = { kind: "agent", reader: "Groq", state: "waiting", until: 1_800_000_000_000n };
  expect(readPayload("browser-1", status)).toBeUndefined();
  expect(readPayload("synapse-agent-1", status)).toMatchObject({ state: "waiting", until: 1_800_000_000_000 });
});

test("a cursor that is nowhere is dropped, and a long name is cut", () => {
  const sent = { kind: "presence", member: "m", name: "n".repeat(5000), cursor: { x: NaN, y: 1 } };
  expect(readPayload("peer", sent)).toEqual({ kind: "presence", member: "m", name: "n".repeat(100), typing: false });
});
