// The team link that this browser holds. It creates rooms and reads the decision log, and opens no room by itself.
import { api, ApiError, isRefusal } from "../api";
import { rememberedStore } from "../remembered";

export interface TeamLink {
  token?: string;
  /** The name that the operator gave the link. It is unset until the server has accepted the token. */
  name?: string;
  /** True while the server refuses the token. It stays stored, since the server may only be on the wrong data folder. */
  refused?: boolean;
  /** When the person last opened or forgot a team link. Among their devices, the latest choice wins. */
  at?: number;
}

export const useTeamLink = rememberedStore<TeamLink>("synapse.team", {});

const working = ({ token, refused }: TeamLink): string | undefined => (refused ? undefined : token);

/** The token of this browser's team link, unless it has none or the server has refused it. */
export function teamToken(): string | undefined {
  return working(useTeamLink.getState());
}

export function useTeamToken(): string | undefined {
  return useTeamLink(working);
}

export const teamLinkOf = (token: string): string => `${location.origin}/#team=${token}`;

/** The token in a text that is a team link or its token. Nothing else is ever stored as one, least of all the key. */
export function teamTokenIn(text: string): string | undefined {
  return /^(?:\S*#team=)?(team\.\S*)$/.exec(text.trim())?.[1];
}

/** A time that is later than the person's last choice, even if another device's clock ran ahead. */
const afterLastChoice = (): number => Math.max(Date.now(), (useTeamLink.getState().at ?? 0) + 1);

/** Stores a token once the server has accepted it, so one that is revoked or cut short never replaces a good one. */
export async function enterTeamToken(token: string, at = afterLastChoice()): Promise<void> {
  const { role, name } = await noteRefusal(token, api.team(token));
  if (role !== "team") throw new ApiError(401, "that is not a team link");
  useTeamLink.setState({ token, name, at }, true);
}

export function forgetTeamLink(): void {
  useTeamLink.setState({ at: afterLastChoice() }, true);
}

/** Waits for a request, and notes it if the server refuses `token` and that is the stored team link. */
export async function noteRefusal<T>(token: string, request: Promise<T>): Promise<T> {
  try {
    return await request;
  } catch (error) {
    if (isRefusal(error) && token === useTeamLink.getState().token) useTeamLink.setState({ refused: true });
    throw error;
  }
}

/** Asks the server whether the stored link still works. If there is no answer, what is known of it stands. */
export async function checkTeamLink(): Promise<void> {
  const { token, at = Date.now() } = useTeamLink.getState();
  const team = token && (await noteRefusal(token, api.team(token)).catch(() => undefined));
  if (team && team.role === "team" && token === useTeamLink.getState().token)
    useTeamLink.setState({ token, name: team.name, at }, true);
}
