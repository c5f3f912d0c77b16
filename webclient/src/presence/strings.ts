import { defineStrings } from "../i18n";

const isToday = (date: Date): boolean => date.toDateString() === new Date().toDateString();
const DAY_AND_TIME = { dateStyle: "medium", timeStyle: "short" } as const;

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
      looking: "taking a second look…",
      skipped: "skipped a batch, will retry",
      waiting: "waiting for the rate limit",
      misconfigured: "misconfigured",
    },
    until: (end: Date, locale?: string) =>
      `until ${isToday(end) ? end.toLocaleTimeString(locale) : end.toLocaleString(locale, DAY_AND_TIME)}`,
    progress: (done: number, total: number) => `${done} of ${total}`,
    problems: {
      bad_key: "The provider does not accept the model’s API key. Whoever runs the server must replace it.",
      no_model: "The provider does not have this model. Whoever runs the server must choose another.",
      no_credit: "The account with the provider is out of credit, or has reached its spending limit.",
      redirect: "The provider’s address redirects elsewhere. Whoever runs the server must correct it.",
      no_json: "This model can’t answer in JSON. Whoever runs the server must choose another.",
      bad_effort: "This model refuses --llm-reasoning-effort. Whoever runs the server must change that flag.",
      timeout: "The model did not answer in time.",
      unreachable: "The model’s provider can’t be reached.",
      server_error: "The model’s provider failed.",
      bad_reply: "The provider’s reply was not a model’s answer.",
      bad_answer: "The model’s answer was malformed or cut short.",
      too_large: "The request was too large for the model.",
      refused: "The provider refused the request.",
    },
    slow: "The model is slow",
    slowWhy: "The model keeps timing out. Whoever runs the server can give it longer with --llm-timeout.",
    readsHere: "The built-in extractor reads the chat. No text goes to a model.",
    readsThere: (provider: string) => `The chat is sent to ${provider} to be read.`,
    readsLater: "No agent is here. What is said will be read when one connects.",
    readsUnknown: "The agent can’t be seen while you are offline. What you write will reach it when you reconnect.",
    othersUnknown: "Others, who may be here",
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
      looking: "releyendo…",
      skipped: "omitió un lote, reintentará",
      waiting: "esperando por el límite de uso",
      misconfigured: "mal configurado",
    },
    until: (end, locale) =>
      isToday(end)
        ? `hasta las ${end.toLocaleTimeString(locale)}`
        : `hasta el ${end.toLocaleString(locale, DAY_AND_TIME)}`,
    progress: (done, total) => `${done} de ${total}`,
    problems: {
      bad_key: "El proveedor no acepta la clave de API del modelo. Quien administra el servidor debe cambiarla.",
      no_model: "El proveedor no tiene este modelo. Quien administra el servidor debe elegir otro.",
      no_credit: "La cuenta del proveedor no tiene saldo o ha llegado a su límite de gasto.",
      redirect: "La dirección del proveedor redirige a otra. Quien administra el servidor debe corregirla.",
      no_json: "Este modelo no sabe responder en JSON. Quien administra el servidor debe elegir otro.",
      bad_effort: "Este modelo rechaza --llm-reasoning-effort. Quien administra el servidor debe cambiar esa opción.",
      timeout: "El modelo no respondió a tiempo.",
      unreachable: "No se puede contactar con el proveedor del modelo.",
      server_error: "El proveedor del modelo ha fallado.",
      bad_reply: "Lo que devolvió el proveedor no era la respuesta de un modelo.",
      bad_answer: "La respuesta del modelo estaba mal formada o incompleta.",
      too_large: "La petición era demasiado grande para el modelo.",
      refused: "El proveedor rechazó la petición.",
    },
    slow: "El modelo va lento",
    slowWhy:
      "El modelo agota el tiempo de espera a menudo. Quien administra el servidor puede ampliarlo con --llm-timeout.",
    readsHere: "El extractor integrado lee el chat. Ningún texto se envía a un modelo.",
    readsThere: (provider) => `El chat se envía a ${provider} para leerlo.`,
    readsLater: "No hay ningún agente. Lo que se diga se leerá cuando se conecte uno.",
    readsUnknown: "Sin conexión no se puede ver al agente. Lo que escribas le llegará cuando vuelvas a conectarte.",
    othersUnknown: "Los demás, que quizá estén aquí",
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
