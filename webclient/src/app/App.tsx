import { Compass } from "lucide-react";
import { type ReactNode, useLayoutEffect } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useLocation } from "wouter";
import { Home } from "../home/Home";
import { useLanguage, useStrings } from "../i18n";
import { OpenedLinkDialog } from "../people/OpenedLink";
import { PersonalLinkDialog } from "../people/PersonalLink";
import { usePreferences } from "../preferences";
import { RoomPage } from "../room/RoomPage";
import { Toasts, useMedia } from "../ui";
import { roomOfPath } from "./address";
import { AppBanners } from "./AppBanners";
import { Crashed } from "./Crashed";
import { Explanation } from "./Explanation";
import { strings } from "./strings";

export function App(): ReactNode {
  const t = useStrings(strings);
  const [path] = useLocation();
  const room = roomOfPath(path);
  useAppearance();
  return (
    <div className="flex h-dvh flex-col print:block print:h-auto">
      <AppBanners />
      <ErrorBoundary FallbackComponent={Crashed} resetKeys={[path]}>
        {room ? (
          <RoomPage key={room} id={room} />
        ) : path === "/" ? (
          <Home />
        ) : (
          <Explanation icon={Compass} title={t.notFound} text={t.notFoundWhy} />
        )}
      </ErrorBoundary>
      <PersonalLinkDialog />
      <OpenedLinkDialog />
      <Toasts />
    </div>
  );
}

function useAppearance(): void {
  const language = useLanguage();
  const theme = usePreferences((preferences) => preferences.theme);
  const system = useMedia("(prefers-color-scheme: dark)") ? "dark" : "light";
  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = theme === "system" ? system : theme;
  }, [language, theme, system]);
}
