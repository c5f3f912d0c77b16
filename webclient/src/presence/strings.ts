import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    connection: { connecting: "Connecting…", online: "Online", offline: "Offline" },
    unsent: (count: number) => `${count} to send`,
    version: (version: number) => `Graph v${version}`,
    agent: "Agent",
    builtin: "built-in",
    absent: "not connected",
    unknown: "out of reach",
    states: {
      idle: "listening",
      thinking: "thinking…",
      skipped: "skipped a batch, will retry",
      waiting: "waiting for the rate limit",
      misconfigured: "misconfigured",
    },
    until: (time: string) => `until ${time}`,
    readsHere: "The built-in extractor reads the chat. No text goes to a model.",
    readsThere: (provider: string) => `The chat is sent to ${provider} to be read.`,
    readsLater: "No agent is here. What is said will be read when one connects.",
    roster: "People",
    rosterButton: (count: number) => `People: ${count} here`,
    here: "Here now",
    away: "Away",
    more: (count: number) => `and ${count} more`,
    you: "you",
    typing: (names: string[]) =>
      names.length > 2
        ? "Several people are typing…"
        : `${names.join(" and ")} ${names.length > 1 ? "are" : "is"} typing…`,
  },
  {
    connection: { connecting: "Conectando…", online: "En línea", offline: "Sin conexión" },
    unsent: (count) => `${count} por enviar`,
    version: (version) => `Grafo v${version}`,
    agent: "Agente",
    builtin: "integrado",
    absent: "no conectado",
    unknown: "fuera de alcance",
    states: {
      idle: "a la escucha",
      thinking: "pensando…",
      skipped: "omitió un lote, reintentará",
      waiting: "esperando por el límite de uso",
      misconfigured: "mal configurado",
    },
    until: (time) => `hasta las ${time}`,
    readsHere: "El extractor integrado lee el chat. Ningún texto se envía a un modelo.",
    readsThere: (provider) => `El chat se envía a ${provider} para leerlo.`,
    readsLater: "No hay ningún agente. Lo que se diga se leerá cuando se conecte uno.",
    roster: "Personas",
    rosterButton: (count) => `Personas: ${count} aquí`,
    here: "Aquí ahora",
    away: "Ausentes",
    more: (count) => `y ${count} más`,
    you: "tú",
    typing: (names) =>
      names.length > 2
        ? "Varias personas están escribiendo…"
        : `${names.join(" y ")} ${names.length > 1 ? "están" : "está"} escribiendo…`,
  },
);
