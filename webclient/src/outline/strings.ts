import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    outline: "Outline of the argument",
    find: "Find in the outline",
    nothingFound: "Nothing in the outline has those words.",
    collapse: "Collapse all",
    expand: "Expand all",
    emptyTitle: "No outline yet",
    emptyText:
      "Questions appear here as they are asked, each with its options, the points for and against, and the decision.",
    role: { option: "Option", for: "For", against: "Against", detail: "Detail", decision: "Decision" },
    repeat: "Also elsewhere",
    ended: "No longer stands",
  },
  {
    outline: "Esquema del debate",
    find: "Buscar en el esquema",
    nothingFound: "Nada en el esquema tiene esas palabras.",
    collapse: "Contraer todo",
    expand: "Desplegar todo",
    emptyTitle: "Aún no hay esquema",
    emptyText:
      "Las preguntas aparecen aquí a medida que se hacen, cada una con sus opciones, lo que hay a favor y en contra, y la decisión.",
    role: { option: "Opción", for: "A favor", against: "En contra", detail: "Detalle", decision: "Decisión" },
    repeat: "También en otro lugar",
    ended: "Ya no se mantiene",
  },
);
