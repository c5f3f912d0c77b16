import { type ReactNode, useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { useAccess } from "../access";
import { api } from "../api";
import type { Latest } from "../core";
import { Attention } from "../inbox/Attention";
import { MessageDialogs } from "../people/MessageDialogs";
import { type KnownRoom, rememberRoom } from "../rooms";
import { snapshotOf } from "../sync/latest";
import { spreadColors, usePhone } from "../ui";
import { Header } from "./Header";
import { createNavigation } from "./navigation";
import { Panels } from "./Panels";
import { RoomBanners } from "./RoomBanners";
import { Upkeep } from "./Upkeep";
import { type Room, RoomContext, useRoom, useView } from "./useRoom";
import { type OpenRoom, SessionContext, useSession } from "./useSession";

interface RoomScreenProps {
  id: string;
  open: OpenRoom;
  known: KnownRoom;
  /** What to show while the room loads. It is unset once the room has loaded. */
  latest?: Latest;
}

export function RoomScreen({ id, open, known, latest }: RoomScreenProps): ReactNode {
  const { session } = open;
  const phone = usePhone();
  const view = useMemo(() => {
    const early = latest && snapshotOf(latest);
    return early ? { ...session.view, getSnapshot: () => early } : session.view;
  }, [latest, session]);
  const [navigation] = useState(() => createNavigation(phone));
  const access = useAccess(known);
  const role = known.ended ? "view" : (access?.role ?? "view");
  const room = useMemo<Room>(
    () => ({
      ...navigation,
      id,
      me: session.me,
      role,
      view,
      review: (action) => session.review(action),
      cursors: session.presence.cursors,
      moveCursor: session.presence.moveCursor,
      heads: () => session.document.heads(),
      save: () => session.document.save(),
    }),
    [id, role, navigation, session, view],
  );
  return (
    <SessionContext value={session}>
      <RoomContext value={room}>
        {!latest && (
          <>
            <ListTitle unlisted={known.unlistedTitle} token={access?.token} />
            <Attention />
            <Upkeep />
          </>
        )}
        <SpreadColors speakers={latest?.speakers} />
        <Header known={known} />
        <RoomBanners open={open} known={known} />
        <Panels place={navigation.place} />
        <MessageDialogs />
      </RoomContext>
    </SessionContext>
  );
}

/**
 * The title is an entry that editors can change. This copies it to the two lists of rooms, which do not read
 * documents: this browser's, and the server's, which a rename made here reaches once there is a connection.
 */
function ListTitle({ unlisted, token }: { unlisted?: string; token?: string }): null {
  const { id } = useRoom();
  const title = useView((snapshot) => snapshot.room.title);
  const online = useStore(useSession().connection, ({ state }) => state === "online");
  useEffect(() => rememberRoom(id, { title }), [id, title]);
  useEffect(() => {
    if (!unlisted || !token || !online) return;
    let current = true;
    api.setTitle(id, token, unlisted).then(
      () => current && rememberRoom(id, { unlistedTitle: undefined }),
      () => undefined, // The next connection tries again.
    );
    return () => void (current = false);
  }, [id, unlisted, token, online]);
  return null;
}

/** `speakers` stands in for the messages while only the latest are known. */
function SpreadColors({ speakers }: { speakers?: readonly string[] }): null {
  const messages = useView((snapshot) => snapshot.messages);
  const members = useView((snapshot) => snapshot.members);
  const moved = JSON.stringify(
    useMemo(
      () => spreadColors(speakers?.map((author) => ({ author })) ?? messages, members),
      [speakers, messages, members],
    ),
  );
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    const properties = Object.entries(JSON.parse(moved) as Record<string, string>);
    for (const [name, value] of properties) style.setProperty(name, value);
    return () => properties.forEach(([name]) => style.removeProperty(name));
  }, [moved]);
  return null;
}
