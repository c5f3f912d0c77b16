import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    graph: "Argument graph",
    keys: "Arrow keys go from card to card, Enter opens one, and Shift with an arrow moves it. Plus and minus zoom, and F shows the whole graph.",
    emptyTitle: "The argument will take shape here",
    emptyText:
      "Ask a question, propose an answer or disagree in the chat. Each point becomes a card, linked to what it answers.",
    legend: "Legend",
    legendHint:
      "Untick a type to hide it. Faint cards are provisional. Grey ones are set aside, and a struck-out objection no longer stands.",
    cards: "Cards",
    links: "Links",
    people: "People",
    peopleHint: "Tick people to see only what they proposed.",
    showing: (shown: number, all: number) => `Showing ${shown} of ${all}`,
    showAll: "Show all",
    zoomIn: "Zoom in",
    zoomOut: "Zoom out",
    fit: "Fit to screen",
    follow: "Follow new cards",
    tidy: "Tidy up",
    tidied: "Cards rearranged on this device.",
    undo: "Undo",
  },
  {
    graph: "Grafo del debate",
    keys: "Las flechas van de tarjeta en tarjeta, Intro abre una y Mayús con una flecha la mueve. Más y menos acercan y alejan, y F muestra todo el grafo.",
    emptyTitle: "El debate tomará forma aquí",
    emptyText:
      "Haz una pregunta, propón una respuesta o discrepa en el chat. Cada idea se convierte en una tarjeta, unida a aquello que responde.",
    legend: "Leyenda",
    legendHint:
      "Desmarca un tipo para ocultarlo. Las tarjetas tenues son provisionales. Las grises están apartadas, y una objeción tachada ya no se mantiene.",
    cards: "Tarjetas",
    links: "Enlaces",
    people: "Personas",
    peopleHint: "Marca personas para ver solo lo que propusieron.",
    showing: (shown, all) => `Se ven ${shown} de ${all}`,
    showAll: "Ver todo",
    zoomIn: "Acercar",
    zoomOut: "Alejar",
    fit: "Ajustar a la pantalla",
    follow: "Seguir las tarjetas nuevas",
    tidy: "Ordenar",
    tidied: "Tarjetas reordenadas en este dispositivo.",
    undo: "Deshacer",
  },
);
