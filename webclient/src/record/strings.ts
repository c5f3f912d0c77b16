import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    preview: "Preview of the record",
    open: "Draft",
    openHint: "It follows the chat until the room is closed.",
    closedBy: "Closed by",
    close: "Close the room",
    closeTitle: "Close the room?",
    closeText:
      "Closing marks the record as final and asks the agent for a synthesis. Whatever is written afterwards is flagged as late. You can reopen the room at any time.",
    stillUnread: (count: number) =>
      `The agent has not yet read ${count === 1 ? "1 message" : `${count} messages`}. The record will say so until it has.`,
    reopen: "Reopen",
    awaitingSynthesis: "The synthesis will appear when the agent has written it. The record is complete without it.",
    copy: "Copy",
    print: "Print",
    download: "Download",
    otherFormats: "Other formats",
    formats: {
      md: "Markdown (.md)",
      transcript: "Markdown with the transcript",
      madr: "MADR, a file for each decision (.zip)",
      json: "JSON",
      argdown: "Argdown",
      mermaid: "Mermaid diagram",
      automerge: "The whole room (.automerge)",
    },
    diagram: "Diagram of the core argument",
    diagramSource: "Mermaid source",
    failed: (reason: string) => `The record could not be made (${reason}). Reload the page to try again.`,
  },
  {
    preview: "Vista previa del acta",
    open: "Borrador",
    openHint: "Sigue al chat hasta que se cierre la sala.",
    closedBy: "Cerrada por",
    close: "Cerrar la sala",
    closeTitle: "¿Cerrar la sala?",
    closeText:
      "Al cerrar, el acta queda como definitiva y se pide una síntesis al agente. Lo que se escriba después se marca como tardío. Puedes reabrir la sala cuando quieras.",
    stillUnread: (count) =>
      `El agente aún no ha leído ${count === 1 ? "1 mensaje" : `${count} mensajes`}. El acta lo dirá mientras sea así.`,
    reopen: "Reabrir",
    awaitingSynthesis: "La síntesis aparecerá cuando el agente la haya escrito. El acta está completa sin ella.",
    copy: "Copiar",
    print: "Imprimir",
    download: "Descargar",
    otherFormats: "Otros formatos",
    formats: {
      md: "Markdown (.md)",
      transcript: "Markdown con la transcripción",
      madr: "MADR, un archivo por decisión (.zip)",
      json: "JSON",
      argdown: "Argdown",
      mermaid: "Diagrama Mermaid",
      automerge: "Toda la sala (.automerge)",
    },
    diagram: "Diagrama del argumento central",
    diagramSource: "Código Mermaid",
    failed: (reason) => `No se pudo generar el acta (${reason}). Recarga la página para intentarlo de nuevo.`,
  },
);
