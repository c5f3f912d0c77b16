import type { ReactNode } from "react";
import { encode } from "uqr";

/** It is black on white in both themes, since some cameras read no other. */
export function QrCode({ text, label }: { text: string; label: string }): ReactNode {
  const { size, data } = encode(text, { ecc: "M", border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-56 self-center rounded-lg bg-white"
    >
      <path d={squares} fill="black" />
    </svg>
  );
}
