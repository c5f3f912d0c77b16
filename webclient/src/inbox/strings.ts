import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    emptyTitle: "Nothing for you",
    emptyText: "When someone contradicts a claim of yours, both quotes wait for you here, even if you were away.",
    unread: "Unread",
    read: "Read",
    contradicted: "contradicted your claim",
    show: "Show the claim",
    markRead: "Mark as read",
    markAllRead: "Mark all as read",
  },
  {
    emptyTitle: "Nada para ti",
    emptyText: "Cuando alguien contradiga una afirmación tuya, las dos citas te esperarán aquí, aunque no estuvieras.",
    unread: "Sin leer",
    read: "Leídos",
    contradicted: "contradijo tu afirmación",
    show: "Ver la afirmación",
    markRead: "Marcar como leído",
    markAllRead: "Marcar todo como leído",
  },
);
