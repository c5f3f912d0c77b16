import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { useStrings } from "../i18n";
import { useItemDialog } from "../reviews/useItemDialog";
import { useView } from "../room/useRoom";
import { CopyButton, IconButton } from "../ui";
import { withoutAnchors } from "./anchors";
import { CloseButton, ClosingState } from "./Closing";
import { Downloads } from "./Downloads";
import { OpenDialogContext } from "./LineTools";
import { LookAgain } from "./LookAgain";
import { Preview } from "./Preview";
import { strings } from "./strings";
import { useRecord } from "./useRecord";

export function RecordPanel(): ReactNode {
  const t = useStrings(strings);
  const [dialog, open] = useItemDialog();
  const { markdown, failure } = useRecord();
  const language = useView((snapshot) => snapshot.room.language);
  return (
    <div className="flex h-full flex-col bg-surface print:block print:h-auto">
      <div className="flex flex-wrap items-center gap-2 border-b p-3 print:hidden">
        <Downloads />
        <CopyButton text={withoutAnchors(markdown ?? "")} disabled={markdown === undefined}>
          <span className="max-sm:sr-only">{t.copy}</span>
        </CopyButton>
        <IconButton
          icon={Printer}
          variant="secondary"
          label={t.print}
          disabled={markdown === undefined}
          onClick={() => print()}
        />
        <div className="flex grow basis-80 items-center justify-between gap-3 sm:pl-2">
          <ClosingState />
          <CloseButton onOpen={open} />
        </div>
      </div>
      <LookAgain />
      <section
        tabIndex={0}
        aria-label={t.preview}
        className="relative min-h-0 grow overflow-y-auto -outline-offset-2 print:overflow-visible"
      >
        {failure && (
          <p role="alert" className="p-6 text-danger">
            {t.failed(failure)}
          </p>
        )}
        <OpenDialogContext value={open}>
          {markdown !== undefined && <Preview markdown={markdown} language={language} />}
        </OpenDialogContext>
      </section>
      {dialog}
    </div>
  );
}
