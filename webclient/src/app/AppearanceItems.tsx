import { Languages, Monitor, Moon, Sun } from "lucide-react";
import type { ReactNode } from "react";
import { LANGUAGE_NAMES, useStrings } from "../i18n";
import { type Language, type Theme, usePreferences } from "../preferences";
import { MenuItem, MenuSeparator } from "../ui";
import { strings } from "./strings";

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };

/** The menu items that choose the theme and the language of the screens. */
export function AppearanceItems(): ReactNode {
  const t = useStrings(strings);
  const chosen = usePreferences();
  return (
    <>
      {(Object.keys(THEME_ICONS) as Theme[]).map((theme) => (
        <MenuItem
          key={theme}
          icon={THEME_ICONS[theme]}
          current={theme === chosen.theme}
          onSelect={() => usePreferences.setState({ theme })}
        >
          {t.themes[theme]}
        </MenuItem>
      ))}
      <MenuSeparator />
      {(Object.keys(LANGUAGE_NAMES) as Language[]).map((language) => (
        <MenuItem
          key={language}
          icon={Languages}
          current={language === chosen.language}
          onSelect={() => usePreferences.setState({ language })}
        >
          <span lang={language}>{LANGUAGE_NAMES[language]}</span>
        </MenuItem>
      ))}
    </>
  );
}
