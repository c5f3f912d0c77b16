import { DatabaseZap, Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRegisterSW } from "virtual:pwa-register/react";
import { useStrings } from "../i18n";
import { useStorageFailed } from "../remembered";
import { Banner, Button } from "../ui";
import { strings } from "./strings";

const UPDATE_CHECK_MS = 15 * 60_000;

/** What concerns every page: a waiting update, and storage that does not work. */
export function AppBanners(): ReactNode {
  const t = useStrings(strings);
  const storageFailed = useStorageFailed();
  const [storageSeen, setStorageSeen] = useState(false);
  const { needRefresh, updateServiceWorker } = useRegisterSW({
    onRegisteredSW: (_, registration) => {
      setInterval(() => void registration?.update().catch(() => undefined), UPDATE_CHECK_MS);
    },
  });
  const [updateWaiting, setUpdateWaiting] = needRefresh;
  return (
    <>
      {updateWaiting && (
        <Banner tone="accent" icon={Sparkles} text={t.update} onDismiss={() => setUpdateWaiting(false)}>
          <Button size="sm" onClick={() => void updateServiceWorker()}>
            {t.reload}
          </Button>
        </Banner>
      )}
      {storageFailed && !storageSeen && (
        <Banner tone="warn" icon={DatabaseZap} text={t.storage} onDismiss={() => setStorageSeen(true)} />
      )}
    </>
  );
}
