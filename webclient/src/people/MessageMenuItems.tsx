import { Eraser, Pencil, Strikethrough } from "lucide-react";
import type { ReactNode } from "react";
import type { Message } from "../core";
import { useStrings } from "../i18n";
import { useReview } from "../reviews/useReview";
import { useRoom } from "../room/useRoom";
import { MenuItem, toast } from "../ui";
import { useMessageDialog } from "./MessageDialogs";
import { strings } from "./strings";

/** Whether `MessageMenuItems` has anything to offer for a message. */
export function useMayTakeBack(message: Message): boolean {
  const { me, role } = useRoom();
  return !message.redacted && (role === "owner" || (role === "edit" && message.author === me));
}

/** The items of a message's menu that take its words back. */
export function MessageMenuItems({ message }: { message: Message }): ReactNode {
  const t = useStrings(strings);
  const { me } = useRoom();
  const review = useReview();
  const { id, text, withdrawn } = message;
  if (!useMayTakeBack(message)) return null;

  const restore = (): void => void review({ action: "edit", message: id, text });
  async function withdraw(): Promise<void> {
    if (await review({ action: "withdraw", message: id })) toast(t.wasWithdrawn, { label: t.restore, run: restore });
  }

  return (
    <>
      {message.author === me && (
        <>
          <MenuItem icon={Pencil} onSelect={() => useMessageDialog.setState({ kind: "edit", message: id, text })}>
            {t.edit}
          </MenuItem>
          <MenuItem icon={Strikethrough} onSelect={withdrawn ? restore : () => void withdraw()}>
            {withdrawn ? t.restore : t.withdraw}
          </MenuItem>
        </>
      )}
      <MenuItem icon={Eraser} danger onSelect={() => useMessageDialog.setState({ kind: "redact", message: id })}>
        {t.redact}
      </MenuItem>
    </>
  );
}
