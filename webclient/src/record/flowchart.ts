import { EDGE_TYPES, type EdgeType, type NodeType } from "../core/types";

export interface Flowchart {
  nodes: { id: string; type: NodeType; name: string }[];
  edges: { id: string; type: EdgeType; from: string; to: string }[];
}

const SHAPES: Record<string, NodeType | undefined> = {
  "[": "Claim",
  "([": "Concept",
  "{{": "Question",
  "[/": "Evidence",
  "[[": "Decision",
};
const NODE = /^(n\d+)([[({/]+)"[^:"]+: ([^"]*)"[\])}/]+$/;
const EDGE = /^(n\d+) [-.=]+>\|([^|]+)\| (n\d+)$/;

/**
 * Reads the flowchart that graphcore/record/mermaid.go writes, and no other Mermaid: the real parser weighs
 * megabytes. `labels` are the words for edges, in each language that the record may be in.
 */
export function readFlowchart(source: string, labels: readonly Record<EdgeType, string>[]): Flowchart | undefined {
  const chart: Flowchart = { nodes: [], edges: [] };
  for (const line of source.trim().split(/\n */).slice(1)) {
    const [, id = "", shape = "", name = ""] = NODE.exec(line) ?? [];
    const [, from = "", label, to = ""] = EDGE.exec(line) ?? [];
    const nodeType = SHAPES[shape];
    const edgeType = EDGE_TYPES.find((type) => labels.some((words) => words[type] === label));
    if (nodeType)
      chart.nodes.push({
        id,
        type: nodeType,
        name: name.replace(/#(\d+);/g, (_, code) => String.fromCharCode(Number(code))),
      });
    else if (edgeType) chart.edges.push({ id: line, type: edgeType, from, to });
    else return undefined;
  }
  return chart;
}
