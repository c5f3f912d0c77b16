import { defineStrings } from "../i18n";
import type { Refusal } from "../sync/socket";

/** The server words its refusals in English. */
const REFUSALS_ES: Partial<Record<string, string>> = {
  invalid: "el cambio no es válido",
  limit: "supera un límite del servidor",
  rate: "demasiados cambios seguidos",
  storage: "no puede escribir en su disco",
  damaged: "su copia de la sala está dañada",
  protocol: "no entiende a esta versión de Synapse",
};

export const strings = defineStrings(
  {
    invited: {
      owner: "Your room is ready",
      edit: "You’re invited to",
      view: "You’re invited to watch",
      key: "The server key lets you into",
    },
    yourName: "Your name",
    nameHint: "Others in the room will see it. No account is needed.",
    join: "Join",
    opening: "Opening the room…",
    slow: "Still waiting for the server",
    slowWhy:
      "The server is slow or out of reach, and this device has no copy of the room yet. " +
      "The room will open by itself when the server answers.",
    revoked: "This link no longer works",
    revokedWhy: "The owner has renewed it, or part of it is missing. Ask someone in the room for a new link.",
    deleted: "This room was deleted",
    deletedWhy: "Its owner deleted it from the server.",
    missing: "This server does not have this room",
    missingWhy:
      "It may have been started on another data folder, or the address may be wrong. " +
      "The room will open by itself if it comes back.",
    noLink: "You need a link to this room",
    noLinkWhy: "The address alone does not let you in. Ask someone in the room to send you a link from Invite.",
    keyRefused: "The server key no longer works",
    keyRefusedWhy: "Enter the new key on the home page, or open a link to this room.",
    useKey: "Use the server key",
    stopUsingKey: "Stop using the server key",
    keyBadge: "Server key",
    stranded: (count: number) =>
      `${count === 1 ? "One thing that you wrote has" : `${count} things that you wrote have`} not reached the server, ` +
      "and can’t be sent now. The text is still here, on this device only.",
    strandedAsViewer: "Your link only lets you read. Open an edit link to send it.",
    ownCopy: "What you see is this device’s copy, which you can still read and export.",
    forget: "Remove from this device",
    refusal: ({ message }: Refusal) => message,
    recovered: (reason: string) =>
      `The server refused a change from this device (${reason}). ` +
      "Synapse took a fresh copy of the room and kept what you wrote.",
    delayed: (reason: string) =>
      `The server is not saving changes just now (${reason}). They stay on this device, and will be sent again.`,
    held: (count: number) =>
      `The server would not take ${count === 1 ? "one thing" : `${count} things`} that you wrote. ` +
      "The text is still here, on this device only.",
    retry: "Try again",
    copyText: "Copy the text",
    discard: "Discard",
    discardTitle: "Discard what the server would not take?",
    discardWhy: "It exists nowhere else.",
    views: "Views",
    tabs: { chat: "Chat", graph: "Graph", outline: "Outline", inbox: "Inbox", record: "Record" },
    resize: "Resize the chat",
    closed: "Closed",
    viewOnly: "View only",
    menu: "Room menu",
    rename: "Change name",
    retitle: "Rename the room",
    title: "Title",
    titleHint: "Everyone will see it, and it heads the record.",
    save: "Save",
    leave: "Leave room",
    leaveTitle: "Leave this room?",
    leaveWhy: "It will be removed from this browser. What you wrote stays in the room, and a link lets you back in.",
    leaveOwner: "You own this room. Without the owner link or the server key, you will not be able to manage it again.",
    leaveUnsent: (count: number) =>
      `${count === 1 ? "One thing that you wrote has" : `${count} things that you wrote have`} not reached the server, and will be lost.`,
    delete: "Delete room",
    deleteTitle: "Delete this room for everyone?",
    deleteWhy:
      "Its chat, graph and record will be erased from the server, and its links will stop working. This can’t be undone.",
    invite: "Invite",
    inviteTitle: "Invite people",
    links: { edit: "Edit link", view: "View link", owner: "Owner link" },
    linkHints: {
      edit: "Anyone with it can write and review, under a name that they choose.",
      view: "Anyone with it can read and export.",
      owner: "Also renews links and deletes the room. Keep it to yourself.",
    },
    copy: "Copy",
    renew: "Renew",
    renewLink: (link: string) => `Renew the ${link.toLowerCase()}`,
    renewWhy:
      "The old link will stop working, and everyone who came by it will be disconnected until they get the new one.",
    renewEvery: "Renew all links",
    renewAll: "All three links will be renewed.",
    byKey:
      "You are using the server key, which can’t show the links that were given out. Open the owner link to see them, or renew them all to get new ones.",
    askOwner: "The room’s owner has the other links.",
    loopback:
      "At this address, links work only on this computer. To invite others, start the server with --listen on an address that they can reach, and open it there.",
  },
  {
    invited: {
      owner: "Tu sala está lista",
      edit: "Te han invitado a",
      view: "Te han invitado a ver",
      key: "La clave del servidor te da acceso a",
    },
    yourName: "Tu nombre",
    nameHint: "Lo verán los demás en la sala. No hace falta una cuenta.",
    join: "Entrar",
    opening: "Abriendo la sala…",
    slow: "Seguimos esperando al servidor",
    slowWhy:
      "El servidor va lento o no responde, y este dispositivo aún no tiene una copia de la sala. " +
      "La sala se abrirá sola cuando el servidor conteste.",
    revoked: "Este enlace ya no funciona",
    revokedWhy: "Su propietario lo ha renovado, o le falta una parte. Pide un enlace nuevo a alguien de la sala.",
    deleted: "Esta sala se ha eliminado",
    deletedWhy: "Su propietario la eliminó del servidor.",
    missing: "Este servidor no tiene esta sala",
    missingWhy:
      "Puede que se haya iniciado con otra carpeta de datos, o que la dirección esté mal. " +
      "La sala se abrirá sola si vuelve.",
    noLink: "Necesitas un enlace a esta sala",
    noLinkWhy: "La dirección no basta para entrar. Pide a alguien de la sala que te envíe un enlace desde Invitar.",
    keyRefused: "La clave del servidor ya no funciona",
    keyRefusedWhy: "Introduce la clave nueva en la página de inicio, o abre un enlace a esta sala.",
    useKey: "Usar la clave del servidor",
    stopUsingKey: "Dejar de usar la clave del servidor",
    keyBadge: "Clave del servidor",
    stranded: (count) =>
      (count === 1
        ? "Una cosa que escribiste no ha llegado al servidor y ahora no se puede enviar. "
        : `${count} cosas que escribiste no han llegado al servidor y ahora no se pueden enviar. `) +
      "El texto sigue aquí, solo en este dispositivo.",
    strandedAsViewer: "Tu enlace solo permite leer. Abre un enlace de edición para enviarlo.",
    ownCopy: "Lo que ves es la copia de este dispositivo, que aún puedes leer y exportar.",
    forget: "Quitar de este dispositivo",
    refusal: ({ code, message }) => REFUSALS_ES[code] ?? message,
    recovered: (reason) =>
      `El servidor rechazó un cambio de este dispositivo (${reason}). ` +
      "Synapse ha tomado una copia nueva de la sala y conserva lo que escribiste.",
    delayed: (reason) =>
      `El servidor no guarda cambios ahora mismo (${reason}). Siguen en este dispositivo y se enviarán de nuevo.`,
    held: (count) =>
      `El servidor no aceptó ${count === 1 ? "una cosa" : `${count} cosas`} que escribiste. ` +
      "El texto sigue aquí, solo en este dispositivo.",
    retry: "Reintentar",
    copyText: "Copiar el texto",
    discard: "Descartar",
    discardTitle: "¿Descartar lo que el servidor no aceptó?",
    discardWhy: "No existe en ningún otro sitio.",
    views: "Vistas",
    tabs: { chat: "Chat", graph: "Grafo", outline: "Esquema", inbox: "Avisos", record: "Acta" },
    resize: "Cambiar el ancho del chat",
    closed: "Cerrada",
    viewOnly: "Solo lectura",
    menu: "Menú de la sala",
    rename: "Cambiar de nombre",
    retitle: "Renombrar la sala",
    title: "Título",
    titleHint: "Lo verá todo el mundo, y encabeza el acta.",
    save: "Guardar",
    leave: "Salir de la sala",
    leaveTitle: "¿Salir de esta sala?",
    leaveWhy: "Se quitará de este navegador. Lo que escribiste sigue en la sala, y con un enlace puedes volver.",
    leaveOwner:
      "Esta sala es tuya. Sin el enlace de propietario o la clave del servidor, no podrás volver a gestionarla.",
    leaveUnsent: (count) =>
      count === 1
        ? "Una cosa que escribiste no ha llegado al servidor y se perderá."
        : `${count} cosas que escribiste no han llegado al servidor y se perderán.`,
    delete: "Eliminar la sala",
    deleteTitle: "¿Eliminar esta sala para todos?",
    deleteWhy:
      "Su chat, su grafo y su acta se borrarán del servidor, y sus enlaces dejarán de funcionar. No se puede deshacer.",
    invite: "Invitar",
    inviteTitle: "Invitar a otras personas",
    links: { edit: "Enlace de edición", view: "Enlace de lectura", owner: "Enlace de propietario" },
    linkHints: {
      edit: "Quien lo tenga puede escribir y revisar, con el nombre que elija.",
      view: "Quien lo tenga puede leer y exportar.",
      owner: "Además renueva enlaces y elimina la sala. No lo compartas.",
    },
    copy: "Copiar",
    renew: "Renovar",
    renewLink: (link) => `Renovar el ${link.toLowerCase()}`,
    renewWhy:
      "El enlace anterior dejará de funcionar, y quienes entraron con él se desconectarán hasta tener el nuevo.",
    renewEvery: "Renovar todos los enlaces",
    renewAll: "Se renovarán los tres enlaces.",
    byKey:
      "Usas la clave del servidor, que no puede mostrar los enlaces ya emitidos. Abre el enlace de propietario para verlos, o renuévalos todos para obtener otros.",
    askOwner: "El propietario de la sala tiene los demás enlaces.",
    loopback:
      "Con esta dirección, los enlaces solo funcionan en este equipo. Para invitar a otros, inicia el servidor con --listen en una dirección a la que lleguen y ábrelo desde ella.",
  },
);
