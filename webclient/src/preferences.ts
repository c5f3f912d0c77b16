import { nanoid } from "nanoid";
import { rememberedStore } from "./remembered";

export type Language = "en" | "es";
export type Theme = "system" | "light" | "dark";

interface Preferences {
  /** This browser's member id, the same in every room. */
  member: string;
  name: string;
  language: Language;
  theme: Theme;
  /** The server key, where this browser has been given it. */
  key: string;
}

export const usePreferences = rememberedStore<Preferences>("synapse.preferences", {
  member: nanoid(16),
  name: "",
  language: navigator.language.startsWith("es") ? "es" : "en",
  theme: "system",
  key: "",
});
