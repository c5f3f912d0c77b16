import type { ComponentProps, ReactNode } from "react";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { type Button, CopyButton } from "../ui";
import { addressOf } from "./address";
import { strings } from "./strings";

/** Copies the permanent address of a decision in this room. */
export function CopyAddress({ item, ...button }: { item: string } & ComponentProps<typeof Button>): ReactNode {
  const t = useStrings(strings);
  const { id: room } = useRoom();
  return (
    <CopyButton size="sm" variant="ghost" title={t.addressHint} text={addressOf({ room, id: item })} {...button}>
      {t.copyAddress}
    </CopyButton>
  );
}
