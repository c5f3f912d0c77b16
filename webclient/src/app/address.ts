import { ApiError } from "../api";
import { offerPersonalLink } from "../people/OpenedLink";
import { usePreferences } from "../preferences";
import { rememberRoom } from "../rooms";
import { enterKey } from "../serverKey";
import { takeTeamLink } from "../team/opened";
import { toast } from "../ui";
import { strings } from "./strings";

/** The room that a path names. Ids are base58. */
export function roomOfPath(path: string): string | undefined {
  return /^\/r\/([1-9A-HJ-NP-Za-km-z]{20,48})\/?$/.exec(path)?.[1];
}

/** Moves a link's secret out of the address bar, where it would show in a shared screen or a copied address. */
export function takeSecretsFromAddress(): void {
  const fragment = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  const key = fragment.get("key");
  const offered = fragment.get("token");
  const person = fragment.get("person");
  const team = fragment.get("team");
  const id = roomOfPath(location.pathname);
  if (key) takeKey(key);
  if (offered && id) rememberRoom(id, { offered, unshared: undefined });
  if (person) offerPersonalLink(person);
  if (team !== null) takeTeamLink(team);
  if (key || offered || person || team !== null) history.replaceState(null, "", location.pathname + location.search);
}

/** A first key is stored at once. One that would replace another must first be accepted by the server. */
function takeKey(key: string): void {
  if (!usePreferences.getState().key) usePreferences.setState({ key });
  enterKey(key).catch((error: unknown) => {
    const { language, key: stored } = usePreferences.getState();
    const t = strings[language];
    if (error instanceof ApiError && error.status === 401) toast(stored === key ? t.badKeyLink : t.keptKey);
    else if (stored !== key) toast(t.unreachable);
  });
}
