import { defineStrings } from "../i18n";

export const strings = defineStrings(
  {
    dismiss: "Dismiss",
    cancel: "Cancel",
    copied: "Copied",
    copyFailed: "Could not copy. Select the text and copy it.",
  },
  {
    dismiss: "Descartar",
    cancel: "Cancelar",
    copied: "Copiado",
    copyFailed: "No se pudo copiar. Selecciona el texto y cópialo.",
  },
);
