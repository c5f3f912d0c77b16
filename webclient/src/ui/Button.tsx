import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const variants = {
  primary: "bg-accent text-on-accent enabled:hover:brightness-110",
  secondary: "border bg-raised text-ink enabled:hover:bg-sunken",
  ghost: "text-muted enabled:hover:bg-sunken enabled:hover:text-ink",
  danger: "bg-danger text-on-accent enabled:hover:brightness-110",
};

const shared =
  "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-lg font-medium whitespace-nowrap " +
  "disabled:opacity-45 aria-disabled:cursor-default aria-disabled:opacity-45 aria-pressed:bg-accent-soft aria-pressed:text-accent";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof variants;
  size?: "sm" | "md" | "lg";
  icon?: LucideIcon;
}

/**
 * A button with a text. It ignores the second click of a double click, since the first may have changed what the
 * button does, or moved another one under the pointer.
 */
export function Button({ variant = "secondary", size = "md", icon: Icon, onClick, ...props }: ButtonProps): ReactNode {
  const sizes = { sm: "h-7 px-2 text-xs", md: "h-9 px-3 text-sm", lg: "h-10 px-4 text-sm" };
  return (
    <button
      type="button"
      {...props}
      onClick={(event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      className={clsx(shared, variants[variant], sizes[size], props.className)}
    >
      {Icon && <Icon aria-hidden size={size === "sm" ? 14 : 16} />}
      {props.children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  /** The accessible name, shown as a tooltip too. */
  label: string;
}

export function IconButton({
  variant = "ghost",
  size = "md",
  icon: Icon,
  label,
  ...props
}: IconButtonProps): ReactNode {
  const sizes = { sm: "size-7", md: "size-9", lg: "size-10" };
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...props}
      className={clsx(shared, variants[variant], sizes[size], props.className)}
    >
      <Icon aria-hidden size={size === "sm" ? 15 : 18} />
    </button>
  );
}
