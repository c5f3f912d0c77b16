import { FileUp } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useStrings } from "../../i18n";
import { teamTokenIn } from "../../team/link";
import { takeTeamLink } from "../../team/opened";
import { Button } from "../../ui";
import type { Source } from "./ImportDialog";
import { strings } from "./strings";

/**
 * Offers to import a file or text. It also takes what is pasted on the page, outside a field or a dialog,
 * where a team link is no transcript.
 */
export function ImportCard({ onSource }: { onSource: (source: Source) => void }): ReactNode {
  const t = useStrings(strings);
  const picker = useRef<HTMLInputElement>(null);

  useEffect(() => {
    function paste(event: ClipboardEvent): void {
      const { target, clipboardData } = event;
      if (document.querySelector("dialog[open]") || (target instanceof Element && target.closest("input"))) return;
      // Word puts a picture of the selection beside its text, so text comes first.
      const text = clipboardData?.getData("text/plain");
      const source = text?.trim() ? { text } : clipboardData?.files[0];
      if (!source) return;
      // Otherwise the text would be pasted again, into the dialog that opens.
      event.preventDefault();
      if (text && teamTokenIn(text)) takeTeamLink(text);
      else onSource(source);
    }
    document.addEventListener("paste", paste);
    return () => document.removeEventListener("paste", paste);
  }, [onSource]);

  return (
    <section className="flex gap-4 rounded-2xl border border-dashed border-line-strong p-5">
      <FileUp aria-hidden size={22} className="mt-0.5 shrink-0 text-accent" />
      <div>
        <h2 className="font-semibold">{t.heading}</h2>
        <p className="mt-1 mb-3 text-muted">{t.hint}</p>
        <div className="flex flex-wrap gap-2">
          <Button onClick={() => picker.current?.click()}>{t.chooseFile}</Button>
          <Button onClick={() => onSource({ text: "" })}>{t.pasteText}</Button>
        </div>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            if (target.files?.[0]) onSource(target.files[0]);
            target.value = "";
          }}
        />
      </div>
    </section>
  );
}
