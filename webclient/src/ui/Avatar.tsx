import type { ReactNode } from "react";

const MEMBER_COLORS = 10;
const graphemes = new Intl.Segmenter();

/** A member's CSS colour: the same on every screen, and readable as text in both themes. */
export function memberColor(member: string): string {
  let sum = 0;
  for (let i = 0; i < member.length; i++) sum = (sum * 31 + member.charCodeAt(i)) % 1_000_003;
  return `var(--color-member-${sum % MEMBER_COLORS})`;
}

/** Decoration: the member's name must stand beside it. */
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
