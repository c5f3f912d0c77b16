import { useCallback, useSyncExternalStore } from "react";

/** Whether a CSS media query holds now. */
export function useMedia(query: string): boolean {
  const subscribe = useCallback(
    (changed: () => void) => {
      const media = matchMedia(query);
      media.addEventListener("change", changed);
      return () => media.removeEventListener("change", changed);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}

/** Whether the screen is too narrow for the chat and a panel side by side. It matches Tailwind's `md`. Paper never counts. */
export function usePhone(): boolean {
  return useMedia("screen and (width < 48rem)");
}
