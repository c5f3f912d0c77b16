import { type Language, usePreferences } from "../preferences";

export const LANGUAGE_NAMES: Record<Language, string> = { en: "English", es: "Español" };

export type Strings<T> = Record<Language, T>;

/** Declares a folder's texts. A text that takes values is a function; Spanish must match English in shape. */
export function defineStrings<T>(en: T, es: NoInfer<T>): Strings<T> {
  return { en, es };
}

export function useLanguage(): Language {
  return usePreferences((preferences) => preferences.language);
}

export function useStrings<T>(strings: Strings<T>): T {
  return strings[useLanguage()];
}

/** For dates and times: the browser's own region where it speaks the chosen language. */
export function useLocale(): string | undefined {
  const language = useLanguage();
  return navigator.language.startsWith(language) ? undefined : language;
}
