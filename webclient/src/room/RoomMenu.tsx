import { BookOpenText, Ellipsis, KeyRound, LogOut, PenLine, Trash2, UserPen, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { navigate } from "wouter/use-browser-location";
import { setByKey } from "../access";
import { api } from "../api";
import { AppearanceItems } from "../app/AppearanceItems";
import { useRequest } from "../app/useRequest";
import { LIMITS } from "../core";
import { useStrings } from "../i18n";
import { JoinDialog } from "../people/JoinDialog";
import { PersonalLinkItem } from "../people/PersonalLink";
import { strings as peopleStrings } from "../people/strings";
import { forgetRoom, type KnownRoom, rememberRoom } from "../rooms";
import { useWorkingKey } from "../serverKey";
import { countUnsent } from "../sync/outbox";
import { strings as listingStrings } from "../team/listingStrings";
import { ListingDialog } from "../team/RoomListing";
import { Field, fieldText, FormDialog, IconButton, Menu, MenuItem, MenuSeparator } from "../ui";
import { NameField, saveName } from "./Join";
import { strings } from "./strings";
import { useRoom, useView } from "./useRoom";
import { useSession } from "./useSession";

interface Closable {
  onClose: () => void;
}

/** `token` is unset once it has stopped working. */
export function RoomMenu({ known, token }: { known: KnownRoom; token?: string }): ReactNode {
  const t = useStrings(strings);
  const { id, role } = useRoom();
  const { joinMembers } = useStrings(peopleStrings);
  const { menu: listing } = useStrings(listingStrings);
  const key = useWorkingKey();
  const [dialog, setDialog] = useState<"rename" | "join" | "retitle" | "listing" | "leave" | "delete">();
  const close = (): void => setDialog(undefined);
  function rename(form: FormData): void {
    saveName(form);
    close();
  }
  return (
    <>
      <Menu button={<IconButton icon={Ellipsis} label={t.menu} />}>
        <MenuItem icon={UserPen} onSelect={() => setDialog("rename")}>
          {t.rename}
        </MenuItem>
        <PersonalLinkItem />
        {role !== "view" && (
          <MenuItem icon={Users} onSelect={() => setDialog("join")}>
            {joinMembers}
          </MenuItem>
        )}
        {role !== "view" && (
          <MenuItem icon={PenLine} onSelect={() => setDialog("retitle")}>
            {t.retitle}
          </MenuItem>
        )}
        {token && (
          <MenuItem icon={BookOpenText} onSelect={() => setDialog("listing")}>
            {listing}
          </MenuItem>
        )}
        {key && token && role !== "owner" && (
          <MenuItem icon={KeyRound} onSelect={() => setByKey(id, true)}>
            {t.useKey}
          </MenuItem>
        )}
        {known.byKey && known.token && (
          <MenuItem icon={KeyRound} onSelect={() => setByKey(id, false)}>
            {t.stopUsingKey}
          </MenuItem>
        )}
        <MenuSeparator />
        <AppearanceItems />
        <MenuSeparator />
        <MenuItem icon={LogOut} onSelect={() => setDialog("leave")}>
          {t.leave}
        </MenuItem>
        {role === "owner" && (
          <MenuItem icon={Trash2} danger onSelect={() => setDialog("delete")}>
            {t.delete}
          </MenuItem>
        )}
      </Menu>
      {dialog === "rename" && (
        <FormDialog title={t.rename} action={t.save} onClose={close} onSubmit={rename}>
          <NameField />
        </FormDialog>
      )}
      {dialog === "retitle" && role !== "view" && <TitleDialog onClose={close} />}
      {dialog === "join" && role !== "view" && <JoinDialog onClose={close} />}
      {dialog === "listing" && <ListingDialog onClose={close} />}
      {dialog === "leave" && <LeaveDialog onClose={close} />}
      {dialog === "delete" && token && <DeleteDialog token={token} onClose={close} />}
    </>
  );
}

function TitleDialog({ onClose }: Closable): ReactNode {
  const t = useStrings(strings);
  const { id } = useRoom();
  const session = useSession();
  const title = useView((snapshot) => snapshot.room.title);
  function submit(form: FormData): void {
    const unlistedTitle = fieldText(form, "title");
    session.setTitle(unlistedTitle);
    rememberRoom(id, { unlistedTitle });
    onClose();
  }
  return (
    <FormDialog title={t.retitle} action={t.save} onClose={onClose} onSubmit={submit}>
      <Field label={t.title} hint={t.titleHint}>
        <input
          name="title"
          dir="auto"
          defaultValue={title}
          required
          pattern=".*\S.*"
          maxLength={LIMITS.title}
          autoComplete="off"
          data-autofocus
        />
      </Field>
    </FormDialog>
  );
}

/** The room's screens are unmounted first, so that none of them stores anything after the room is erased. */
function leave(id: string): void {
  flushSync(() => navigate("/"));
  void forgetRoom(id);
}

export function LeaveDialog({ onClose }: Closable): ReactNode {
  const t = useStrings(strings);
  const { id, role } = useRoom();
  const unsent = countUnsent(id);
  return (
    <FormDialog title={t.leaveTitle} action={t.leave} danger onClose={onClose} onSubmit={() => leave(id)}>
      <p className="text-muted">{t.leaveWhy}</p>
      {role === "owner" && <p className="text-muted">{t.leaveOwner}</p>}
      {unsent > 0 && <p className="font-medium text-danger">{t.leaveUnsent(unsent)}</p>}
    </FormDialog>
  );
}

function DeleteDialog({ token, onClose }: Closable & { token: string }): ReactNode {
  const t = useStrings(strings);
  const { id } = useRoom();
  const { busy, failure, run } = useRequest(t.revoked);
  const submit = (): void => run(() => api.deleteRoom(id, token).then(() => leave(id)));
  return (
    <FormDialog title={t.deleteTitle} action={t.delete} danger disabled={busy} onClose={onClose} onSubmit={submit}>
      <p className="text-muted">{t.deleteWhy}</p>
      {failure}
    </FormDialog>
  );
}
