import { useCallback } from "react";
import { api } from "../api";
import { useAnswer } from "../app/useAnswer";
import { useStrings } from "../i18n";
import { useLogToken } from "./credentials";
import { noteRefusal } from "./link";
import { strings } from "./listingStrings";

/** What listing a room would share. Only a team link or the server key can ask whether the server makes announcements. */
export function useSharing(): string {
  const t = useStrings(strings);
  const { token } = useLogToken();
  const ask = useCallback(
    async () => (token ? (await noteRefusal(token, api.team(token))).announces : undefined),
    [token],
  );
  const announces = useAnswer(ask).value;
  return announces === false ? t.shares : `${t.shares} ${announces ? t.announces : t.mayAnnounce}`;
}
