import { useState, type ReactNode } from "react";
import type { GraphNode, ReviewAction } from "../core";
import { useStrings } from "../i18n";
import { FormDialog, fieldText } from "../ui";
import { strings } from "./strings";
import { useReview } from "./useReview";

export interface Closable {
  onClose: () => void;
}

export interface NodeDialogProps extends Closable {
  node: GraphNode;
}

interface ReviewDialogProps extends Closable {
  title: string;
  action: string;
  /** The name of the item under review. */
  subject?: string;
  /** The reviews that the form asks for, from a reader of its fields. */
  compose: (field: (name: string) => string) => ReviewAction | ReviewAction[];
  onDone?: (review: string) => void;
  /** True while the form lacks something. */
  incomplete?: boolean;
  children: ReactNode;
}

/** A form that makes reviews. If the core refuses one, the form stays, with the reason and the person's words. */
export function ReviewDialog(props: ReviewDialogProps): ReactNode {
  const { subject, compose, onDone, incomplete, children, ...dialog } = props;
  const t = useStrings(strings);
  const make = useReview();
  const [firstSubject] = useState(subject);
  const [refusal, setRefusal] = useState("");
  const [busy, setBusy] = useState(false);
  async function submit(form: FormData): Promise<void> {
    const actions = [compose((name) => fieldText(form, name))].flat();
    if (actions.length === 0) return dialog.onClose();
    setBusy(true);
    const review = await make(actions, setRefusal);
    setBusy(false);
    if (review === undefined) return;
    dialog.onClose();
    onDone?.(review);
  }
  return (
    <FormDialog {...dialog} disabled={busy || incomplete} onSubmit={(form) => void submit(form)}>
      {subject && (
        <p dir="auto" className="rounded-lg bg-sunken px-3 py-2 wrap-anywhere">
          {subject}
        </p>
      )}
      {subject !== firstSubject && !busy && (
        <p role="status" className="wrap-anywhere text-warn">
          {t.subjectChanged(firstSubject ?? "")}
        </p>
      )}
      {children}
      {refusal && (
        <p role="alert" className="wrap-anywhere text-danger">
          {refusal}
        </p>
      )}
    </FormDialog>
  );
}
