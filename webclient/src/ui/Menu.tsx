import {
  Menu as Root,
  MenuButton,
  MenuItem as Item,
  MenuItems,
  MenuSeparator as Separator,
  Portal,
} from "@headlessui/react";
import { clsx } from "clsx";
import { Check, type LucideIcon } from "lucide-react";
import { Fragment, type ReactElement, type ReactNode } from "react";

/** Menus and popovers share these classes. */
export const floating = "z-40 rounded-xl border bg-raised text-sm text-ink shadow-float outline-none";

/** Menus open inside the page's main landmark, where no panel clips them and a screen reader finds them. */
const MAIN = {
  get current(): HTMLElement | null {
    return document.querySelector("main");
  },
};

/** A menu opened by `button`, a Button or IconButton. It is drawn under any Dialog, so keep it out of those. */
export function Menu({ button, children }: { button: ReactElement; children: ReactNode }): ReactNode {
  return (
    <Root>
      <MenuButton as={Fragment}>{button}</MenuButton>
      <Portal.Group target={MAIN}>
        <MenuItems
          modal={false}
          anchor={{ to: "bottom end", gap: 6, padding: 8 }}
          className={clsx(floating, "min-w-48 p-1")}
        >
          {children}
        </MenuItems>
      </Portal.Group>
    </Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  onSelect: () => void;
  danger?: boolean;
  disabled?: boolean;
  /** Marks the current one of several choices. */
  current?: boolean;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, onSelect, danger, disabled, current, children }: MenuItemProps): ReactNode {
  return (
    <Item
      as="button"
      disabled={disabled}
      aria-current={current}
      onClick={onSelect}
      className={clsx(
        "flex min-h-9 w-full items-center gap-2.5 rounded-lg px-2.5 text-left data-disabled:opacity-45 data-focus:bg-sunken",
        danger && "text-danger",
      )}
    >
      {Icon && <Icon aria-hidden size={16} className={clsx("shrink-0", !danger && "text-muted")} />}
      <span className="grow">{children}</span>
      {current && <Check aria-hidden size={15} className="text-accent" />}
    </Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <Separator className="my-1 border-t" />;
}
