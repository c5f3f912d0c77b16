import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    home: "Synapse home",
    toHome: "Go to your rooms",
    untitled: "Untitled room",
    reload: "Reload",
    themes: { system: "System theme", light: "Light", dark: "Dark" },
    update: "A new version of Synapse is ready. Your draft will be kept.",
    storage:
      "This browser’s storage is blocked or full. You can carry on while you are online, " +
      "but rooms may not open offline.",
    notFound: "There is no page here",
    notFoundWhy: "If you followed a link, check that you have all of it.",
    crashed: "Something went wrong on this screen",
    crashedWhy: "What you wrote is kept. Reloading should bring it back.",
    badKeyLink: "The server does not accept the key in that link. Check that you have all of it.",
    keptKey: "The server does not accept the key in that link, so this browser has kept the one that it had.",
    tookTeamLink: "This browser has your team link. You can create rooms and read the decision log.",
    badTeamLink: "The server does not accept that team link. It may have been revoked, or be incomplete.",
    keptTeamLink: "The server does not accept that team link, so this browser has kept the one that it had.",
    failed: (reason: string) => `The server said: ${reason}`,
    unreachable: "The server can’t be reached. Check your connection and try again.",
  },
  {
    home: "Inicio de Synapse",
    toHome: "Ir a tus salas",
    untitled: "Sala sin título",
    reload: "Recargar",
    themes: { system: "Tema del sistema", light: "Claro", dark: "Oscuro" },
    update: "Hay una versión nueva de Synapse. Tu borrador se conserva.",
    storage:
      "El almacenamiento de este navegador está bloqueado o lleno. Puedes seguir mientras tengas conexión, " +
      "pero quizá las salas no se abran sin ella.",
    notFound: "Aquí no hay ninguna página",
    notFoundWhy: "Si has seguido un enlace, comprueba que esté completo.",
    crashed: "Algo ha fallado en esta pantalla",
    crashedWhy: "Lo que escribiste se conserva. Recarga para volver.",
    badKeyLink: "El servidor no acepta la clave de ese enlace. Comprueba que esté completo.",
    keptKey: "El servidor no acepta la clave de ese enlace, así que este navegador conserva la que tenía.",
    tookTeamLink: "Este navegador ya tiene tu enlace de equipo. Puedes crear salas y leer el registro de decisiones.",
    badTeamLink: "El servidor no acepta ese enlace de equipo. Puede que esté revocado o incompleto.",
    keptTeamLink: "El servidor no acepta ese enlace de equipo, así que este navegador conserva el que tenía.",
    failed: (reason) => `El servidor ha dicho: ${reason}`,
    unreachable: "No se puede contactar con el servidor. Comprueba la conexión e inténtalo de nuevo.",
  },
);
