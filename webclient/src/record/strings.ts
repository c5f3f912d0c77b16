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
    unlooked: (count: number) =>
      `The agent has not yet taken a second look at ${count === 1 ? "1 message" : `${count} messages`}.`,
    lookAgain: "Read again now",
    lookAsked: "Asked. The record will change when the agent has read them again.",
    checks: {
      suggestions: (count: number) => `${count || "No"} ${count === 1 ? "suggestion" : "suggestions"} to check`,
      decisions: (count: number) =>
        count > 1
          ? `${count} decisions wait for someone`
          : `${count || "No"} decision waits for ${count ? "someone" : "anyone"}`,
      disputes: (count: number) => (count > 1 ? `${count} objections stand` : `${count || "No"} objection stands`),
      tasks: (count: number) =>
        count > 1 ? `${count} actions lack an owner` : `${count || "No"} action lacks an owner`,
    },
    against: (name: string) => `Against “${name}”`,
    yes: "Yes",
    no: "No",
    correct: (name: string) => `Correct: ${name}`,
    remove: "Remove",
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
    noMADR: "MADR, once there is a decision",
    back: "Back to where you were",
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
    unlooked: (count) => `El agente aún no ha releído ${count === 1 ? "1 mensaje" : `${count} mensajes`}.`,
    lookAgain: "Releer ahora",
    lookAsked: "Pedido. El acta cambiará cuando el agente los haya releído.",
    checks: {
      suggestions: (count) =>
        `${count > 1 ? `${count} sugerencias` : `${count || "Ninguna"} sugerencia`} por comprobar`,
      decisions: (count) =>
        count > 1
          ? `${count} decisiones esperan a alguien`
          : `${count || "Ninguna"} decisión espera a ${count ? "alguien" : "nadie"}`,
      disputes: (count) =>
        count > 1 ? `${count} objeciones siguen en pie` : `${count || "Ninguna"} objeción sigue en pie`,
      tasks: (count) => `${count > 1 ? `${count} tareas` : `${count || "Ninguna"} tarea`} sin responsable`,
    },
    against: (name) => `Contra «${name}»`,
    yes: "Sí",
    no: "No",
    correct: (name) => `Corregir: ${name}`,
    remove: "Quitar",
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
    noMADR: "MADR, cuando haya una decisión",
    back: "Volver a donde estabas",
    diagram: "Diagrama del argumento central",
    diagramSource: "Código Mermaid",
    failed: (reason) => `No se pudo generar el acta (${reason}). Recarga la página para intentarlo de nuevo.`,
  },
);
