import { Popover as Root, PopoverButton, PopoverPanel } from "@headlessui/react";
import { clsx } from "clsx";
import { Fragment, type ReactElement, type ReactNode } from "react";
import { floating } from "./Menu";

interface PopoverProps {
  button: ReactElement;
  label: string;
  anchor?: `${"top" | "bottom"} ${"start" | "end"}`;
  children: ReactNode;
}

/** Free content that floats by the button that opens it. */
export function Popover({ button, label, anchor = "bottom end", children }: PopoverProps): ReactNode {
  return (
    <Root className="flex min-w-0">
      <PopoverButton as={Fragment}>{button}</PopoverButton>
      <PopoverPanel
        role="dialog"
        aria-label={label}
        anchor={{ to: anchor, gap: 6, padding: 8 }}
        className={clsx(floating, "p-3")}
      >
        {children}
      </PopoverPanel>
    </Root>
  );
}
