import { DatabaseZap, Sparkles } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useRegisterSW } from "virtual:pwa-register/react";
import { create } from "zustand";
import { useStrings } from "../i18n";
import { useStorageFailed } from "../remembered";
import { Banner, Button } from "../ui";
import { strings } from "./strings";

const UPDATE_CHECK_MS = 15 * 60_000;

export const usePageShown = create<boolean>(() => false);

/** Says that a page is showing. The service worker installs only then, so as not to slow a first visit. */
export function useMarkPageShown(): void {
  useEffect(() => usePageShown.setState(true), []);
}

/** What concerns every page: a waiting update, and storage that does not work. */
export function AppBanners(): ReactNode {
  const t = useStrings(strings);
  const pageShown = usePageShown();
  const storageFailed = useStorageFailed();
  const [seen, setSeen] = useState(false);
  return (
    <>
      {(pageShown || navigator.serviceWorker?.controller) && <Update />}
      {storageFailed && !seen && (
        <Banner tone="warn" icon={DatabaseZap} text={t.storage} onDismiss={() => setSeen(true)} />
      )}
    </>
  );
}

function Update(): ReactNode {
  const t = useStrings(strings);
  const { needRefresh, updateServiceWorker } = useRegisterSW({
    onRegisteredSW: (_, registration) => {
      setInterval(() => void registration?.update().catch(() => undefined), UPDATE_CHECK_MS);
    },
  });
  const [waiting, setWaiting] = needRefresh;
  if (!waiting) return null;
  return (
    <Banner tone="accent" icon={Sparkles} text={t.update} onDismiss={() => setWaiting(false)}>
      <Button size="sm" onClick={() => void updateServiceWorker()}>
        {t.reload}
      </Button>
    </Banner>
  );
}
