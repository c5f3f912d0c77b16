import type { NodeType, WritableEdgeType } from "./types";

/** Whether a screen should offer "from TYPE to". A test holds this to what graphcore takes. */
export function canJoin(type: WritableEdgeType, from: NodeType, to: NodeType): boolean {
  return (type !== "ANSWERS" || to === "Question") && (type !== "RESOLVES" || from === "Decision");
}
