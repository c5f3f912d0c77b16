import type { ReactNode } from "react";
import { memberColor } from "./colors";

const graphemes = new Intl.Segmenter();

/** An avatar is only decoration, so the member's name must stand beside it. */
export function Avatar({ member, name, size = 32 }: { member: string; name: string; size?: number }): ReactNode {
  return (
    <span
      aria-hidden
      data-initial={graphemes.segment(name.trim()).containing(0)?.segment ?? "?"}
      className="inline-grid shrink-0 place-items-center overflow-hidden rounded-full font-semibold text-on-accent uppercase before:content-[attr(data-initial)]"
      style={{ width: size, height: size, fontSize: size * 0.44, background: memberColor(member) }}
    />
  );
}
