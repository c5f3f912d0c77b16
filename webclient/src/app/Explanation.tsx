import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useStrings } from "../i18n";
import { strings } from "./strings";

/** A page with one card in the middle of it. */
export function CardPage({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="dotted grid min-h-0 grow place-items-center overflow-auto p-4">
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-2xl border bg-surface p-7 shadow-float">
        {children}
      </div>
    </main>
  );
}

interface ExplanationProps {
  icon: LucideIcon;
  title: string;
  text: string;
  /** What the person can do about it. */
  children?: ReactNode;
}

/** A whole page that says why there is nothing else to show. */
export function Explanation({ icon: Icon, title, text, children }: ExplanationProps): ReactNode {
  const t = useStrings(strings);
  return (
    <CardPage>
      <span className="grid size-11 place-items-center rounded-xl bg-accent-soft text-accent">
        <Icon aria-hidden size={22} />
      </span>
      <div role="status">
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        <p className="mt-1.5 leading-relaxed text-muted">{text}</p>
      </div>
      {children}
      <Link href="/" className="self-start font-medium text-accent hover:underline">
        {t.toHome}
      </Link>
    </CardPage>
  );
}
