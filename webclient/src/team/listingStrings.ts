import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    list: "List in the decision log",
    shares:
      "Everyone with a team link can read its title, its decisions and its open actions, with people’s names and " +
      "quotes from the chat. They can’t read the rest of the chat or enter the room.",
    announces:
      "The server also announces its decisions, requests to sign off, missed dates, mentions and closing to an " +
      "outside service, such as the team’s chat.",
    mayAnnounce:
      "If the server is set up to announce rooms, it also tells an outside service, such as the team’s chat.",
    menu: "Listing",
    badge: "Listed",
    badgeWhy: "Listed in the team’s decision log",
    isListed: "This room is listed in the team’s decision log",
    isUnlisted: "This room is not listed",
    unknown: "The server has not yet said whether this room is listed.",
    unlistedWhy: "Only people with a link to it, and whoever has the server key, can read what it decides.",
    onceListed: "Once it is listed:",
    unlistWhy:
      "Unlisting takes it out of the log at once. It can’t take back what has been read, exported or announced.",
    ownerOnly: "Only the room’s owner can change this.",
    doList: "List the room",
    doUnlist: "Unlist the room",
    revoked: "Your link to this room no longer works.",
    openLog: "Open the decision log",
    becameListed: "This room is now listed in the team’s decision log.",
    becameUnlisted: "This room is no longer listed in the team’s decision log.",
    announced: "Listed and announced",
  },
  {
    list: "Incluir en el registro de decisiones",
    shares:
      "Quien tenga un enlace de equipo puede leer su título, sus decisiones y sus tareas pendientes, con nombres y " +
      "citas del chat. No puede leer el resto del chat ni entrar en la sala.",
    announces:
      "Además, el servidor anuncia sus decisiones, peticiones de visto bueno, fechas vencidas, menciones y cierre a un " +
      "servicio externo, como el chat del equipo.",
    mayAnnounce:
      "Si el servidor está configurado para anunciar salas, también avisa a un servicio externo, como el chat del equipo.",
    menu: "Inclusión en el registro",
    badge: "En el registro",
    badgeWhy: "En el registro de decisiones del equipo",
    isListed: "Esta sala está en el registro de decisiones del equipo",
    isUnlisted: "Esta sala no está en el registro",
    unknown: "El servidor aún no ha dicho si esta sala está en el registro.",
    unlistedWhy: "Solo quienes tengan un enlace a ella, o la clave del servidor, pueden leer lo que decide.",
    onceListed: "Una vez incluida:",
    unlistWhy: "Si la retiras, sale del registro al momento. No se recupera lo ya leído, exportado o anunciado.",
    ownerOnly: "Solo quien sea propietario de la sala puede cambiarlo.",
    doList: "Incluir la sala",
    doUnlist: "Retirar la sala",
    revoked: "Tu enlace a esta sala ya no funciona.",
    openLog: "Abrir el registro de decisiones",
    becameListed: "Esta sala se ha incluido en el registro de decisiones del equipo.",
    becameUnlisted: "Esta sala se ha retirado del registro de decisiones del equipo.",
    announced: "En el registro y anunciada",
  },
);
