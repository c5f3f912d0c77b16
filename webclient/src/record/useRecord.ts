import { useEffect, useState } from "react";
import { useRoom } from "../room/useRoom";

/** The record is made no more often than this, since a lively room changes faster than anyone reads. */
const REFRESH_MS = 250;

export interface RecordText {
  markdown?: string;
  failure?: string;
}

/** The record as markdown, kept up to date as the room changes. For someone who can edit, its lines have anchors. */
export function useRecord(): RecordText {
  const room = useRoom();
  const [record, setRecord] = useState<RecordText>({});

  useEffect(() => {
    let [wanted, stale, working] = [true, false, false];
    async function refresh(): Promise<void> {
      stale = true;
      if (working) return;
      working = true;
      while (wanted && stale) {
        stale = false;
        const next = await room.view.export("md", { heads: room.heads(), anchors: room.role !== "view" }).then(
          ({ bytes }) => ({ markdown: new TextDecoder().decode(bytes) }),
          (error: unknown) => ({ failure: String(error) }),
        );
        if (wanted) setRecord(next);
        await new Promise((resume) => setTimeout(resume, REFRESH_MS));
      }
      working = false;
    }
    void refresh();
    const unsubscribe = room.view.subscribe(() => void refresh());
    return () => {
      wanted = false;
      unsubscribe();
    };
  }, [room]);

  return record;
}
