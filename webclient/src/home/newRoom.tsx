import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import type { NewRoom } from "../api";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { rememberRoom } from "../rooms";
import { useLogToken, withTeamLinkOrKey } from "../team/credentials";
import { strings as listingStrings } from "../team/listingStrings";
import { useSharing } from "../team/useSharing";
import { Field, fieldText } from "../ui";
import { Checkbox } from "../ui/Checkbox";
import { strings } from "./strings";

/** Asks for a team link or the server key, unless this browser has one that works. */
export function LinkOrKeyField(): ReactNode {
  const t = useStrings(strings);
  if (useLogToken().token) return null;
  return (
    <Field label={t.linkOrKey} hint={t.linkOrKeyHint}>
      <input name="key" type="password" required autoComplete="off" data-autofocus />
    </Field>
  );
}

/** Offers to list a new room. It starts unticked every time, so that no room is shared out of habit. */
export function ListedField(): ReactNode {
  return <Checkbox name="listed" label={useStrings(listingStrings).list} hint={useSharing()} />;
}

/** Makes a room with the form's team link or key, or else the stored one, and enters it. */
export async function enterNewRoom(
  form: FormData,
  make: (token: string, listed: boolean) => Promise<NewRoom>,
): Promise<void> {
  const { id, title, tokens } = await withTeamLinkOrKey(fieldText(form, "key"), (token) =>
    make(token, form.has("listed")),
  );
  const visitedAt = usePreferences.getState().name ? Date.now() : undefined;
  rememberRoom(id, { title, token: tokens.owner, role: "owner", visitedAt });
  navigate(`/r/${id}`);
}
