import type { ComponentProps, ReactNode } from "react";

/** A text box of one to eight lines. An unseen copy of its text sets its height: measuring it would force a layout. */
export function GrowingBox(props: ComponentProps<"textarea"> & { value: string }): ReactNode {
  return (
    <div className="relative min-w-0 grow text-base leading-6 sm:text-sm sm:leading-6">
      <div
        aria-hidden
        className="invisible max-h-54 overflow-hidden p-3 wrap-break-word whitespace-pre-wrap before:content-[attr(data-text)]"
        data-text={props.value + " "}
      />
      <textarea {...props} className="absolute inset-0 size-full resize-none p-3 outline-none" />
    </div>
  );
}
