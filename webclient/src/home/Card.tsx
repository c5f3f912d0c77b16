import { type ReactNode, useId } from "react";

/** A titled list on a page outside a room. Its children pad themselves, so that a row can light up to the edge. */
export function Card({ heading, children }: { heading: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className="rounded-2xl border bg-surface p-2 shadow-card">
      <h2 id={id} className="px-3 pt-3 pb-2 text-base font-semibold">
        {heading}
      </h2>
      {children}
    </section>
  );
}
