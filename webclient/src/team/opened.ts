import { isRefusal } from "../api";
import { strings } from "../app/strings";
import { usePreferences } from "../preferences";
import { toast } from "../ui";
import { enterTeamToken, teamToken, teamTokenIn, useTeamLink } from "./link";

/**
 * Takes in a team link that was opened or pasted. A first one is stored at once, so that it is not lost if the server is
 * out of reach. One that would replace another must first be accepted by the server.
 */
export function takeTeamLink(given: string): void {
  const t = strings[usePreferences.getState().language];
  const token = teamTokenIn(given);
  const refuse = (): void => toast(teamToken() ? t.keptTeamLink : t.badTeamLink);
  if (!token) return refuse();
  if (!useTeamLink.getState().token) useTeamLink.setState({ token }, true);
  enterTeamToken(token).then(
    () => toast(t.tookTeamLink),
    (error: unknown) => {
      // Where the stored link is the one that was refused, the page itself says so.
      if (token === useTeamLink.getState().token) return;
      if (isRefusal(error)) refuse();
      else toast(t.unreachable);
    },
  );
}
