import { useStore } from "zustand";
import { useKeepOutcomes } from "../home/search/outcomes";
import { useFollowListing } from "../team/listing";
import { useAskedItem } from "./useAskedItem";
import { useRoom } from "./useRoom";
import { useSession } from "./useSession";

/** Ties an open room to the pages outside it: the log, the search at home, and their links to an item. It draws nothing. */
export function Upkeep(): null {
  const { id, view } = useRoom();
  const online = useStore(useSession().connection, ({ state }) => state === "online");
  useFollowListing(id, online);
  useKeepOutcomes(id, view);
  useAskedItem();
  return null;
}
