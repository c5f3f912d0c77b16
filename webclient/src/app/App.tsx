import { Compass } from "lucide-react";
import { lazy, type ReactNode, Suspense, useLayoutEffect } from "react";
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
import { AppBanners } from "./AppBanners";
import { Crashed } from "./Crashed";
import { Explanation } from "./Explanation";
import { strings } from "./strings";

// A link into a room is the commonest first visit, so the other pages load only when they are shown.
const Home = lazy(async () => ({ default: (await import("../home/Home")).Home }));
const LogPage = lazy(async () => ({ default: (await import("../team/LogPage")).LogPage }));
const DecisionPage = lazy(async () => ({ default: (await import("../team/DecisionPage")).DecisionPage }));
const TeamLinksPage = lazy(async () => ({ default: (await import("../team/TeamLinksPage")).TeamLinksPage }));

export function App(): ReactNode {
  const [path] = useLocation();
  useAppearance();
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

function useAppearance(): void {
  const language = useLanguage();
  const theme = usePreferences((preferences) => preferences.theme);
  const system = useMedia("(prefers-color-scheme: dark)") ? "dark" : "light";
  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = theme === "system" ? system : theme;
  }, [language, theme, system]);
}
