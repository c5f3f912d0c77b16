import copy from "copy-to-clipboard";
import { Check, Copy } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useStrings } from "../i18n";
import { Button } from "./Button";
import { strings } from "./strings";
import { toast } from "./Toasts";

/** Copies `text`, on plain HTTP too, and says for a moment that it has. */
export function CopyButton({ text, children, ...props }: { text: string } & ComponentProps<typeof Button>): ReactNode {
  const t = useStrings(strings);
  const [copied, setCopied] = useState(false);
  async function run(): Promise<void> {
    if (!(await copy(text))) return toast(t.copyFailed);
    setCopied(true);
    setTimeout(() => setCopied(false), 2000);
  }
  return (
    <Button icon={copied ? Check : Copy} aria-live="polite" onClick={() => void run()} {...props}>
      {copied ? t.copied : children}
    </Button>
  );
}
