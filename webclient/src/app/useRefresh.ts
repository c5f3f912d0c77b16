import { useEffect, useEffectEvent } from "react";

/** Calls `refresh` when the person comes back to the page or the network does, and at an interval while the page shows. */
export function useRefresh(refresh: () => void, everyMs: number): void {
  const run = useEffectEvent(() => document.hidden || refresh());
  useEffect(() => {
    const stopped = new AbortController();
    for (const event of ["focus", "online"]) addEventListener(event, () => run(), { signal: stopped.signal });
    const timer = setInterval(() => run(), everyMs);
    return () => {
      stopped.abort();
      clearInterval(timer);
    };
  }, [everyMs]);
}
