import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./Button";

const SHOWN_MS = 6000;

interface Toast {
  text: string;
  action?: { label: string; run: () => void };
}

const useToast = create<{ current?: Toast }>(() => ({}));

/** Says in passing that something was done, with perhaps a way to undo it. A new toast replaces the last. */
export function toast(text: string, action?: Toast["action"]): void {
  const current = { text, action };
  useToast.setState({ current });
  setTimeout(
    () => useToast.setState((state) => (state.current === current ? { current: undefined } : state)),
    SHOWN_MS,
  );
}

export function Toasts(): ReactNode {
  const { current } = useToast();
  return (
    <div
      role="status"
      className="pointer-events-none fixed inset-x-3 bottom-24 max-md:bottom-36 z-50 flex justify-center print:hidden"
    >
      {current && (
        <div className="pointer-events-auto flex min-h-11 max-w-md animate-appear items-center gap-3 rounded-xl bg-ink px-4 py-2 text-surface shadow-float">
          <span className="min-w-0 wrap-anywhere">{current.text}</span>
          {current.action && (
            <Button
              size="sm"
              onClick={() => {
                useToast.setState({ current: undefined });
                current.action?.run();
              }}
            >
              {current.action.label}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
