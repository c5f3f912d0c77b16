// The team link that this browser holds. It creates rooms and reads the decision log, and opens no room by itself.
import { api, isRefusal } from "../api";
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

/** Makes a request, and notes whether the server still accepts the team link, if that is what `token` is. */
export async function noteRefusal<T>(token: string, request: Promise<T>): Promise<T> {
  try {
    return await request;
  } catch (error) {
    if (isRefusal(error) && token === useTeamLink.getState().token) useTeamLink.setState({ refused: true });
    throw error;
  }
}

/** Asks the server whether the stored link works, and what it is called. */
export async function checkTeamLink(): Promise<void> {
  const { token } = useTeamLink.getState();
  if (!token) return;
  const { name } = await noteRefusal(token, api.team(token));
  if (token === useTeamLink.getState().token) useTeamLink.setState({ name, refused: false });
}
