import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

/** What a panel shows while it has nothing to show. */
export function Empty({ icon: Icon, title, children }: EmptyProps): ReactNode {
  return (
    <div className="flex h-full flex-col items-center justify-center gap-2 p-8 text-center">
      <span className="mb-1 grid size-12 place-items-center rounded-2xl bg-accent-soft text-accent">
        <Icon aria-hidden size={22} />
      </span>
      <p className="text-base font-semibold">{title}</p>
      <div className="max-w-xs text-pretty text-muted">{children}</div>
    </div>
  );
}
