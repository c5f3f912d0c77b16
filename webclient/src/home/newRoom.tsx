import type { ReactNode } from "react";
import { navigate } from "wouter/use-browser-location";
import { ApiError, type NewRoom } from "../api";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { rememberRoom } from "../rooms";
import { Field, fieldText } from "../ui";
import { strings } from "./strings";

/** Asks for the server key, unless this browser has it. */
export function KeyField(): ReactNode {
  const t = useStrings(strings);
  if (usePreferences((preferences) => preferences.key)) return null;
  return (
    <Field label={t.key} hint={t.keyHint}>
      <input name="key" type="password" required autoComplete="off" />
    </Field>
  );
}

/** Makes a room with the remembered key or the form's, and enters it. A key that the server refuses is forgotten. */
export async function enterNewRoom(form: FormData, make: (key: string) => Promise<NewRoom>): Promise<void> {
  const typed = fieldText(form, "key");
  const linked = /#key=(.+)$/.exec(typed)?.[1];
  const key = usePreferences.getState().key || (linked ? decodeURIComponent(linked) : typed);
  try {
    const { id, title, tokens } = await make(key);
    usePreferences.setState({ key });
    const visitedAt = usePreferences.getState().name ? Date.now() : undefined;
    rememberRoom(id, { title, token: tokens.owner, role: "owner", visitedAt });
    navigate(`/r/${id}`);
  } catch (error) {
    if (!(error instanceof ApiError) || ![401, 403].includes(error.status)) throw error;
    usePreferences.setState({ key: "" });
    throw new ApiError(401, error.message);
  }
}
