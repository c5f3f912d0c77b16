import { type ReactNode, useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useSettle } from "../app/AppBanners";
import { usePreferences } from "../preferences";
import { type KnownRoom, rememberRoom } from "../rooms";
import { spreadColors, usePhone } from "../ui";
import { Header } from "./Header";
import { createNavigation } from "./navigation";
import { Panels } from "./Panels";
import { RoomBanners } from "./RoomBanners";
import { type Room, RoomContext, useRoom, useView } from "./useRoom";
import { type OpenRoom, SessionContext } from "./useSession";

export function RoomScreen({ id, open, known }: { id: string; open: OpenRoom; known: KnownRoom }): ReactNode {
  const { session } = open;
  const me = usePreferences((preferences) => preferences.member);
  const phone = usePhone();
  useSettle();
  const [navigation] = useState(() => createNavigation(phone));
  const role = known.ended ? "view" : (known.role ?? "view");
  const room = useMemo<Room>(
    () => ({
      ...navigation,
      id,
      me,
      role,
      view: session.view,
      review: (action) => session.review(action),
      cursors: session.presence.cursors,
      moveCursor: session.presence.moveCursor,
      heads: () => session.document.heads(),
      save: () => session.document.save(),
    }),
    [id, me, role, navigation, session],
  );
  return (
    <SessionContext value={session}>
      <RoomContext value={room}>
        <RememberTitle />
        <SpreadColors />
        <Header known={known} />
        <RoomBanners open={open} ended={known.ended} />
        <Panels place={navigation.place} />
      </RoomContext>
    </SessionContext>
  );
}

/** The title is an entry that editors can change, and the home page lists it offline. */
function RememberTitle(): null {
  const { id } = useRoom();
  const title = useView((snapshot) => snapshot.room.title);
  useEffect(() => rememberRoom(id, { title }), [id, title]);
  return null;
}

function SpreadColors(): null {
  const messages = useView((snapshot) => snapshot.messages);
  const moved = JSON.stringify(useMemo(() => spreadColors(messages), [messages]));
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    const properties = Object.entries(JSON.parse(moved) as Record<string, string>);
    for (const [name, value] of properties) style.setProperty(name, value);
    return () => properties.forEach(([name]) => style.removeProperty(name));
  }, [moved]);
  return null;
}
