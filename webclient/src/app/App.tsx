import { Compass } from "lucide-react";
import { lazy, type ReactNode, Suspense, useLayoutEffect } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useLocation } from "wouter";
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

// A link into a room is the commonest first visit, so the other pages load only when they are shown.
const Home = lazy(async () => ({ default: (await import("../home/Home")).Home }));

export function App(): ReactNode {
  const t = useStrings(strings);
  const [path] = useLocation();
  const room = roomOfPath(path);
  useAppearance();
  return (
    <div className="flex h-dvh flex-col print:block print:h-auto">
      <AppBanners />
      <ErrorBoundary FallbackComponent={Crashed} resetKeys={[path]}>
        <Suspense>
          {room ? (
            <RoomPage key={room} id={room} />
          ) : path === "/" ? (
            <Home />
          ) : (
            <Explanation icon={Compass} title={t.notFound} text={t.notFoundWhy} />
          )}
        </Suspense>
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
