import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { NewRoom } from "../api";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { rememberRoom } from "../rooms";
import { useWorkingKey, withKey } from "../serverKey";
import { Field, fieldText } from "../ui";
import { strings } from "./strings";

/** Asks for the server key, unless this browser has one that works. */
export function KeyField(): ReactNode {
  const t = useStrings(strings);
  if (useWorkingKey()) return null;
  return (
    <Field label={t.key} hint={t.keyHint}>
      <input name="key" type="password" required autoComplete="off" data-autofocus />
    </Field>
  );
}

/** Makes a room with the form's key or else the stored one, and enters it. */
export async function enterNewRoom(form: FormData, make: (key: string) => Promise<NewRoom>): Promise<void> {
  const { id, title, tokens } = await withKey(fieldText(form, "key"), make);
  const visitedAt = usePreferences.getState().name ? Date.now() : undefined;
  rememberRoom(id, { title, token: tokens.owner, role: "owner", visitedAt });
  navigate(`/r/${id}`);
}
