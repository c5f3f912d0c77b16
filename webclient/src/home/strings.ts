import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    settings: "Settings",
    headline: "Argue it out. Keep the record.",
    pitch:
      "Talk a decision through in chat. A graph of the argument grows beside it, and you leave with a record of " +
      "what was decided, what is disputed and what is still open.",
    newRoom: "New room",
    title: "What are you deciding?",
    titleExample: "Which database should we use?",
    language: "Language",
    linkOrKey: "Team link or server key",
    linkOrKeyHint:
      "Ask whoever runs this server for a team link, and open it or paste it here. If that is you, " +
      "“synapse link --team” prints one.",
    wrongLinkOrKey:
      "The server does not accept that key or team link. Check that you have all of it, and that it has not been revoked.",
    inviteTeam: "Manage team links",
    search: "Search rooms, decisions and actions",
    onDevice: "On this device",
    roomsFound: (count: number) =>
      count === 0 ? "No room matches." : count === 1 ? "1 room matches." : `${count} rooms match.`,
    stillReading: (count: number) => `Still reading ${count === 1 ? "one room" : `${count} rooms`}…`,
    action: "Action",
    inLog: "In the decision log",
    logNeedsLink: "With a team link, this also searches what the team’s other rooms have decided.",
    logOffline: "The log is kept on the server, so only this device was searched.",
    logByKey: "The server key searches unlisted rooms too.",
    seeAll: (things: string) => `See all ${things}`,
    key: "Server key",
    keyHint:
      "Paste the link that “synapse link” prints on the server, or “go run ./cmd/synapse link” if you run it from " +
      "source. It opens every room, so it is for whoever runs the server.",
    wrongKey: "The server does not accept that key. Check that you have all of it, and that it is this server’s.",
    enterKey: "Enter the server key",
    useKey: "Use the key",
    forgetKey: "Forget the server key",
    forget: "Forget",
    forgetKeyWhy: (count: number) =>
      `${count === 1 ? "The room" : `The ${count} rooms`} that you opened with the key, and have no link to, ` +
      "will be removed from this browser. Nothing changes on the server.",
    forgetUnsent: (count: number) =>
      `${count === 1 ? "One thing that you wrote there has" : `${count} things that you wrote there have`} not reached the server, and will be lost.`,
    create: "Create room",
    drop: "Drop the file to make a room of it",
    yourRooms: "Your rooms",
    noRooms: "Rooms that you create or are invited to will be here, offline too.",
    serverRooms: "Other rooms on this server",
    serverRoomsHint: "The server key opens them, with an owner’s rights.",
    byKey: "With the server key",
    showAll: (count: number) => `Show all ${count}`,
    roles: { owner: "Owner", edit: "Can edit", view: "Can view" },
    ended: { revoked: "Link revoked", deleted: "Deleted", missing: "Not on the server" },
    states: { open: "Under discussion", signing: "Awaiting sign-off", decided: "Decided", closed: "Closed" },
    unread: (count: number) => `${count} unread`,
    waiting: {
      request: (count: number) => `${count} to sign off`,
      task: (count: number) => (count === 1 ? "1 action" : `${count} actions`),
      mention: (count: number) => (count === 1 ? "1 mention" : `${count} mentions`),
      notice: (count: number) => (count === 1 ? "1 objection" : `${count} objections`),
    },
    unsent: (count: number) => `${count} unsent`,
  },
  {
    settings: "Ajustes",
    headline: "Debate a fondo. Quédate con el acta.",
    pitch:
      "Discute una decisión en el chat. A su lado crece un grafo del debate, y al final tienes un acta con lo " +
      "decidido, lo que está en disputa y lo que sigue abierto.",
    newRoom: "Sala nueva",
    title: "¿Qué hay que decidir?",
    titleExample: "¿Qué base de datos usamos?",
    language: "Idioma",
    linkOrKey: "Enlace de equipo o clave del servidor",
    linkOrKeyHint:
      "Pide un enlace de equipo a quien administra este servidor, y ábrelo o pégalo aquí. Si eres tú, " +
      "«synapse link --team» muestra uno.",
    wrongLinkOrKey:
      "El servidor no acepta esa clave o ese enlace de equipo. Comprueba que esté completo y que no se haya revocado.",
    inviteTeam: "Gestionar los enlaces de equipo",
    search: "Buscar salas, decisiones y tareas",
    onDevice: "En este dispositivo",
    roomsFound: (count) =>
      count === 0 ? "No coincide ninguna sala." : count === 1 ? "Coincide 1 sala." : `Coinciden ${count} salas.`,
    stillReading: (count) => `${count === 1 ? "Queda una sala" : `Quedan ${count} salas`} por leer…`,
    action: "Tarea",
    inLog: "En el registro de decisiones",
    logNeedsLink: "Con un enlace de equipo, también se busca en lo que han decidido las demás salas del equipo.",
    logOffline: "El registro está en el servidor, así que solo se ha buscado en este dispositivo.",
    logByKey: "La clave del servidor busca también en las salas no incluidas.",
    seeAll: (things) => `Ver las ${things}`,
    key: "Clave del servidor",
    keyHint:
      "Pega el enlace que muestra «synapse link» en el servidor, o «go run ./cmd/synapse link» si lo usas desde el " +
      "código fuente. Abre todas las salas, así que es para quien administra el servidor.",
    wrongKey: "El servidor no acepta esa clave. Comprueba que esté completa y que sea la de este servidor.",
    enterKey: "Introducir la clave del servidor",
    useKey: "Usar la clave",
    forgetKey: "Olvidar la clave del servidor",
    forget: "Olvidar",
    forgetKeyWhy: (count) =>
      `${count === 1 ? "Se quitará de este navegador la sala" : `Se quitarán de este navegador las ${count} salas`} ` +
      "que abriste con la clave y sin enlace. En el servidor no cambia nada.",
    forgetUnsent: (count) =>
      count === 1
        ? "Una cosa que escribiste allí no ha llegado al servidor y se perderá."
        : `${count} cosas que escribiste allí no han llegado al servidor y se perderán.`,
    create: "Crear sala",
    drop: "Suelta el archivo para convertirlo en una sala",
    yourRooms: "Tus salas",
    noRooms: "Aquí estarán las salas que crees o a las que te inviten, también sin conexión.",
    serverRooms: "Otras salas de este servidor",
    serverRoomsHint: "La clave del servidor las abre, con permisos de propietario.",
    byKey: "Con la clave del servidor",
    showAll: (count) => `Mostrar las ${count}`,
    roles: { owner: "Propietario", edit: "Puede editar", view: "Puede ver" },
    ended: { revoked: "Enlace revocado", deleted: "Eliminada", missing: "No está en el servidor" },
    states: { open: "En debate", signing: "Falta el visto bueno", decided: "Decidida", closed: "Cerrada" },
    unread: (count) => `${count} sin leer`,
    waiting: {
      request: (count) => `${count} para tu visto bueno`,
      task: (count) => (count === 1 ? "1 tarea" : `${count} tareas`),
      mention: (count) => (count === 1 ? "1 mención" : `${count} menciones`),
      notice: (count) => (count === 1 ? "1 objeción" : `${count} objeciones`),
    },
    unsent: (count) => `${count} sin enviar`,
  },
);
