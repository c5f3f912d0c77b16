import { rememberedStore } from "./remembered";

export type Language = "en" | "es";
export type Theme = "system" | "light" | "dark";

interface Preferences {
  /** The unsigned member id that the first release gave this browser. */
  member?: string;
  name: string;
  language: Language;
  theme: Theme;
  /** The server key, where this browser has been given it. */
  key: string;
}

export const usePreferences = rememberedStore<Preferences>("synapse.preferences", {
  name: "",
  language: navigator.language.startsWith("es") ? "es" : "en",
  theme: "system",
  key: "",
});
