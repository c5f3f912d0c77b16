import type { ReactNode } from "react";
import type { Message } from "../core";
import { useStrings } from "../i18n";
import { strings } from "./strings";

/** Shows a message's words, which are `children`, as their author has left them: edited, withdrawn or redacted. */
export function MessageWords({ message, children }: { message: Message; children: ReactNode }): ReactNode {
  const t = useStrings(strings);
  if (message.redacted) return <span className="text-muted italic">{t.redacted}</span>;
  const note = message.withdrawn ? t.withdrawn : message.edited && t.edited;
  return (
    <>
      {message.withdrawn ? <s className="text-muted">{children}</s> : children}
      {note && <span className="text-xs text-muted"> ({note})</span>}
    </>
  );
}
