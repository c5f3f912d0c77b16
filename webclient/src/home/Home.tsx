import { clsx } from "clsx";
import { KeyRound, Settings2 } from "lucide-react";
import { type DragEvent, type ReactNode, useEffect, useState } from "react";
import { useMarkPageShown } from "../app/AppBanners";
import { AppearanceItems } from "../app/AppearanceItems";
import { useStrings } from "../i18n";
import { PersonalLinkItem } from "../people/PersonalLink";
import { usePreferences } from "../preferences";
import { useRooms } from "../rooms";
import { forgetKey, roomsByKeyAlone } from "../serverKey";
import { IconButton, Menu, MenuItem, MenuSeparator } from "../ui";
import { CreateRoom } from "./CreateRoom";
import { ImportCard } from "./import/ImportCard";
import { ImportDialog, type Source } from "./import/ImportDialog";
import { RoomList, ServerRooms } from "./RoomList";
import { ForgetKeyDialog } from "./ServerKey";
import { strings } from "./strings";

export function Home(): ReactNode {
  const t = useStrings(strings);
  const hasKey = usePreferences((preferences) => preferences.key !== "");
  const hasRooms = useRooms(({ rooms }) => Object.values(rooms).some((room) => room?.token || room?.byKey));
  useMarkPageShown();
  const [source, setSource] = useState<Source>();
  const [dragging, setDragging] = useState(false);
  const [forgetting, setForgetting] = useState(false);
  useEffect(() => void (document.title = "Synapse"), []);

  function forget(): void {
    if (roomsByKeyAlone().some(([, room]) => room.visitedAt)) setForgetting(true);
    else forgetKey();
  }

  function drag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop" && !source) setSource(event.dataTransfer.files[0]);
  }

  return (
    <div className="min-h-0 grow overflow-auto" onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <header className="mx-auto flex h-16 max-w-5xl items-center gap-2.5 px-5">
        <img src="/icon.svg" alt="" className="size-8" />
        <span className="grow text-lg font-semibold tracking-tight">Synapse</span>
        <Menu button={<IconButton icon={Settings2} label={t.settings} />}>
          <PersonalLinkItem />
          <MenuSeparator />
          <AppearanceItems />
          {hasKey && (
            <>
              <MenuSeparator />
              <MenuItem icon={KeyRound} onSelect={forget}>
                {t.forgetKey}
              </MenuItem>
            </>
          )}
        </Menu>
      </header>
      <main className="mx-auto grid max-w-5xl grid-cols-1 gap-x-6 gap-y-8 px-5 pt-4 pb-16 md:grid-cols-2 md:pt-12">
        <div className="md:col-span-2">
          <h1 className="text-3xl font-bold tracking-tight text-balance md:text-5xl">{t.headline}</h1>
          <p className="mt-4 max-w-2xl text-base leading-relaxed text-pretty text-muted md:text-lg">{t.pitch}</p>
        </div>
        <div className={clsx("flex flex-col gap-6", hasRooms && "max-md:order-last")}>
          <CreateRoom />
          <ImportCard onSource={setSource} />
        </div>
        <div className="flex flex-col gap-6">
          <RoomList />
          <ServerRooms />
        </div>
      </main>
      {dragging && (
        <p className="pointer-events-none fixed inset-3 grid place-items-center rounded-3xl border-2 border-dashed border-accent bg-accent-soft/90 text-xl font-semibold text-accent">
          {t.drop}
        </p>
      )}
      {forgetting && <ForgetKeyDialog onClose={() => setForgetting(false)} />}
      {source && <ImportDialog source={source} onClose={() => setSource(undefined)} />}
    </div>
  );
}
