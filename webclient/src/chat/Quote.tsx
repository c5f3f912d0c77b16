import type { ReactNode } from "react";
import { useStrings } from "../i18n";
import { MessageWords } from "../people/MessageWords";
import { usePreferences } from "../preferences";
import { useRoom, useView } from "../room/useRoom";
import { memberColor } from "../ui";
import { strings } from "./strings";

export function useMemberName(member: string): string {
  const t = useStrings(strings);
  const { me } = useRoom();
  // A newcomer's first message shows before their name is in the room. Until then the view names them by their id.
  const ownName = usePreferences((preferences) => member === me && preferences.name);
  const name = useView((snapshot) => snapshot.members.get(member)?.name);
  return (name === member && ownName) || name || ownName || t.unknown;
}

/** One line of the message that is being answered. */
export function Quote({ message }: { message: string }): ReactNode {
  const t = useStrings(strings);
  const quoted = useView((snapshot) => snapshot.messageById.get(message));
  const name = useMemberName(quoted?.author ?? "");
  if (!quoted) return <span className="truncate text-muted italic">{t.missingReply}</span>;
  return (
    <span className="truncate text-muted">
      <bdi className="font-medium" style={{ color: memberColor(quoted.author) }}>
        {name}
      </bdi>{" "}
      <bdi>
        <MessageWords message={quoted}>{quoted.text.slice(0, 200)}</MessageWords>
      </bdi>
    </span>
  );
}
