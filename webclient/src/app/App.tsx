import { Compass } from "lucide-react";
import { type FunctionComponent, lazy, type ReactNode, Suspense, useEffect, useLayoutEffect } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useLocation } from "wouter";
import { readAddress } from "../across/address";
import { Errands } from "../across/entry";
import { useLanguage, useStrings } from "../i18n";
import { OpenedLinkDialog } from "../people/OpenedLink";
import { PersonalLinkDialog } from "../people/PersonalLink";
import { usePreferences } from "../preferences";
import { RoomPage } from "../room/RoomPage";
import { Toasts, useMedia } from "../ui";
import { roomOfPath } from "./address";
import { AppBanners, usePageShown } from "./AppBanners";
import { Crashed } from "./Crashed";
import { Explanation } from "./Explanation";
import { strings } from "./strings";

// A link into a room is the commonest first visit, so the other pages stay out of its first load.
const loadHome = async (): Promise<{ default: FunctionComponent }> => ({
  default: (await import("../home/Home")).Home,
});
const loadLog = async (): Promise<{ default: FunctionComponent }> => ({
  default: (await import("../team/LogPage")).LogPage,
});
const Home = lazy(loadHome);
const LogPage = lazy(loadLog);
const DecisionPage = lazy(async () => ({ default: (await import("../team/DecisionPage")).DecisionPage }));
const TeamLinksPage = lazy(async () => ({ default: (await import("../team/TeamLinksPage")).TeamLinksPage }));

export function App(): ReactNode {
  const [path] = useLocation();
  useAppearance();
  useLoadAhead();
  return (
    <div className="flex h-dvh flex-col print:block print:h-auto">
      <AppBanners />
      <ErrorBoundary FallbackComponent={Crashed} resetKeys={[path]}>
        <Suspense>
          <Page path={path} />
        </Suspense>
      </ErrorBoundary>
      <PersonalLinkDialog />
      <OpenedLinkDialog />
      <Errands />
      <Toasts />
    </div>
  );
}

function Page({ path }: { path: string }): ReactNode {
  const t = useStrings(strings);
  const room = roomOfPath(path);
  const decision = readAddress(location.href);
  if (room) return <RoomPage key={room} id={room} />;
  if (decision) return <DecisionPage key={path} room={decision.room} id={decision.id} />;
  if (path === "/") return <Home />;
  if (path === "/log") return <LogPage />;
  if (path === "/team") return <TeamLinksPage />;
  return <Explanation icon={Compass} title={t.notFound} text={t.notFoundWhy} />;
}

/** Plain HTTP has no service worker, so the pages that are one click away are loaded before the connection can drop. */
function useLoadAhead(): void {
  const shown = usePageShown();
  useEffect(() => void (shown && Promise.allSettled([loadHome(), loadLog()])), [shown]);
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
