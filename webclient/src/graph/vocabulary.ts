import type { EdgeType, GraphNode, NodeType, Status } from "../core";
import { defineStrings } from "../i18n";
import { hasHeader } from "./face";

interface Vocabulary {
  node: Record<NodeType, string>;
  /** An edge reads as a sentence, from its source or, in `edgeBackwards`, from its target. */
  edge: Record<EdgeType, string>;
  edgeBackwards: Record<EdgeType, string>;
  status: Record<Status, string>;
  provisional: string;
  aside: string;
  objections: (count: number) => string;
  someone: string;
  assistant: string;
  byAssistant: string;
}

/** The words for the parts of a graph, on every screen. */
export const vocabulary = defineStrings<Vocabulary>(
  {
    node: {
      Claim: "Claim",
      Concept: "Concept",
      Question: "Question",
      Evidence: "Evidence",
      Person: "Person",
      Decision: "Decision",
    },
    edge: {
      SUPPORTS: "supports",
      CONTRADICTS: "contradicts",
      ELABORATES: "elaborates",
      ANSWERS: "answers",
      PROPOSED_BY: "proposed by",
      RESOLVES: "resolves",
    },
    edgeBackwards: {
      SUPPORTS: "supported by",
      CONTRADICTS: "contradicted by",
      ELABORATES: "elaborated by",
      ANSWERS: "answered by",
      PROPOSED_BY: "proposed",
      RESOLVES: "resolved by",
    },
    status: {
      proposed: "Proposed",
      confirmed: "Confirmed",
      rejected: "Rejected",
      accepted: "Accepted",
      superseded: "Superseded",
    },
    provisional: "Provisional",
    aside: "Set aside",
    objections: (count) => (count === 1 ? "1 objection" : `${count} objections`),
    someone: "Someone",
    assistant: "Assistant",
    byAssistant: "Proposed by an assistant",
  },
  {
    node: {
      Claim: "Afirmación",
      Concept: "Concepto",
      Question: "Pregunta",
      Evidence: "Evidencia",
      Person: "Persona",
      Decision: "Decisión",
    },
    edge: {
      SUPPORTS: "apoya",
      CONTRADICTS: "contradice",
      ELABORATES: "detalla",
      ANSWERS: "responde a",
      PROPOSED_BY: "propuesta de",
      RESOLVES: "resuelve",
    },
    edgeBackwards: {
      SUPPORTS: "la apoya",
      CONTRADICTS: "la contradice",
      ELABORATES: "la detalla",
      ANSWERS: "la responde",
      PROPOSED_BY: "propuso",
      RESOLVES: "la resuelve",
    },
    status: {
      proposed: "Propuesta",
      confirmed: "Confirmada",
      rejected: "Rechazada",
      accepted: "Aceptada",
      superseded: "Sustituida",
    },
    provisional: "Provisional",
    aside: "Apartada",
    objections: (count) => (count === 1 ? "1 objeción" : `${count} objeciones`),
    someone: "Alguien",
    assistant: "Asistente",
    byAssistant: "Propuesta de un asistente",
  },
);

/** What a card shows by its look alone, in words for a screen reader. */
export function describe(words: Vocabulary, node: GraphNode): string {
  const notes = [
    !hasHeader(node.type) && words.node[node.type],
    node.status !== "proposed" && words.status[node.status],
    node.objections?.length && words.objections(node.objections.length),
    node.provisional && words.provisional,
    node.assistant && words.byAssistant,
    node.aside && words.aside,
  ];
  return notes.filter(Boolean).join(", ");
}
