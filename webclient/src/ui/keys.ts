import type { KeyboardEvent } from "react";

/** Whether a key belongs to an input method, where Enter picks a candidate. Safari reports that only by key code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.nativeEvent.isComposing || event.keyCode === 229;
}
