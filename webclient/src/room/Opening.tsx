import { LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useState, useSyncExternalStore } from "react";
import { Link } from "wouter";
import { strings as appStrings } from "../app/strings";
import { useStrings } from "../i18n";
import type { Session } from "../sync/session";
import { strings } from "./strings";

const SLOW_AFTER_MS = 4000;

const never = () => (): void => undefined;

interface OpeningProps {
  as: "h1" | "h2";
  session?: Session;
  /** Leaves out the explanation, where there is room for one line only. */
  brief?: boolean;
}

/** Stands in for what cannot be shown until the room has loaded. */
export function Opening({ as: Heading, session, brief }: OpeningProps): ReactNode {
  const t = useStrings(strings);
  const { toHome } = useStrings(appStrings);
  const [late, setLate] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLate(true), SLOW_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  // A long room may take a while to load even though the server has answered.
  const online = useSyncExternalStore(
    session?.connection.subscribe ?? never,
    () => session?.connection.getState().state === "online",
  );
  const slow = late && !online;
  return (
    <div className="flex h-full flex-col items-center justify-center gap-2 px-6 text-center text-muted">
      <div className="flex items-center gap-2.5">
        <LoaderCircle aria-hidden size={18} className="animate-spin" />
        <Heading aria-live="polite">{slow ? t.slow : t.opening}</Heading>
      </div>
      {slow && !brief && <p className="max-w-sm leading-relaxed">{t.slowWhy}</p>}
      {slow && Heading === "h1" && (
        <Link href="/" className="font-medium text-accent hover:underline">
          {toHome}
        </Link>
      )}
    </div>
  );
}
