import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useStrings } from "../i18n";
import { useSession } from "../room/useSession";
import { strings } from "./strings";

/** Keeps its height when nobody types, so that the chat above it does not jump. */
export function Typing(): ReactNode {
  const t = useStrings(strings);
  const names = useStore(useSession().presence.people).flatMap(({ name, typing }) => (typing ? name : []));
  return (
    <p className="h-5 shrink-0 truncate px-4 text-xs leading-5 text-muted">{names.length > 0 && t.typing(names)}</p>
  );
}
