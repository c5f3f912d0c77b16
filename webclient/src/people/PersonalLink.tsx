import { Smartphone } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { LoopbackNote } from "../room/InviteDialog";
import { useRooms } from "../rooms";
import { roomsByKeyAlone } from "../serverKey";
import { Button, CopyButton, Dialog, Field, MenuItem } from "../ui";
import { syncDevices } from "./devices";
import { usePerson } from "./identity";
import { QrCode } from "./QrCode";
import { strings } from "./strings";

const useOpen = create<boolean>(() => false);

export const personalLink = (secret: string): string => `${location.origin}/#person=${secret}`;

/** The menu item that opens `PersonalLinkDialog`. */
export function PersonalLinkItem(): ReactNode {
  const t = useStrings(strings);
  return (
    <MenuItem icon={Smartphone} onSelect={() => useOpen.setState(true)}>
      {t.otherDevice}
    </MenuItem>
  );
}

export function PersonalLinkDialog(): ReactNode {
  const t = useStrings(strings);
  return (
    useOpen() && (
      <Dialog title={t.otherDevice} onClose={() => useOpen.setState(false)}>
        <p className="text-muted">{t.linkWhy}</p>
        <p className="rounded-lg bg-warn-soft px-3 py-2 font-medium text-warn">{t.linkWarning}</p>
        <LinkOnRequest />
      </Dialog>
    )
  );
}

/** The link shows only once the person has read the warning, and the server has their rooms. */
function LinkOnRequest(): ReactNode {
  const t = useStrings(strings);
  const link = personalLink(usePerson((person) => person.secret));
  const hasRooms = useRooms(({ rooms }) => Object.values(rooms).some((room) => room?.token && !room.ended));
  const { busy, failure, run } = useRequest(t.noWorkingRoom);
  const [shown, setShown] = useState(false);
  if (!shown) {
    return (
      <>
        {failure}
        <Button variant="primary" disabled={busy} onClick={() => run(() => syncDevices().then(() => setShown(true)))}>
          {t.showLink}
        </Button>
      </>
    );
  }
  return (
    <>
      <QrCode text={link} label={t.qrCode} />
      <Field label={t.personalLink}>
        <input readOnly autoFocus value={link} onFocus={({ target }) => target.select()} />
      </Field>
      <CopyButton text={link} variant="primary">
        {t.copyLink}
      </CopyButton>
      {!hasRooms && <p className="text-xs text-muted">{t.noRoomsYet}</p>}
      {roomsByKeyAlone().length > 0 && <p className="text-xs text-muted">{t.notByKey}</p>}
      <LoopbackNote />
    </>
  );
}
