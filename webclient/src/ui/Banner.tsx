import { clsx } from "clsx";
import { type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { useStrings } from "../i18n";
import { type Tone, tones } from "./Badge";
import { IconButton } from "./Button";
import { strings } from "./strings";

interface BannerProps {
  tone: Tone;
  icon: LucideIcon;
  text: string;
  onDismiss?: () => void;
  /** The buttons that follow the text. */
  children?: ReactNode;
}

/** A strip that says something until it stops being true or is dismissed. */
export function Banner({ tone, icon: Icon, text, onDismiss, children }: BannerProps): ReactNode {
  const t = useStrings(strings);
  return (
    <div
      role="alert"
      className={clsx("flex shrink-0 flex-wrap items-center gap-2 px-4 py-2 print:hidden", tones[tone])}
    >
      <Icon aria-hidden size={16} className="shrink-0" />
      <p className="min-w-0 flex-1 basis-52 wrap-anywhere">{text}</p>
      {children}
      {onDismiss && <IconButton icon={X} size="sm" label={t.dismiss} onClick={onDismiss} />}
    </div>
  );
}
