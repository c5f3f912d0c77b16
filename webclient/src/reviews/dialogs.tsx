import { useState, type KeyboardEvent, type ReactNode } from "react";
import {
  canJoin,
  EDGE_TYPES,
  LIMITS,
  NODE_TYPES,
  type GraphEdge,
  type GraphNode,
  type NodeType,
  type ReviewAction,
  type WritableEdgeType,
  type WritableNodeType,
} from "../core";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { Field, FormDialog, fieldText, isComposing } from "../ui";
import { NodePicker } from "./NodePicker";
import { strings } from "./strings";
import { useReview } from "./useReview";

const NODE_CHOICES = NODE_TYPES.filter((type) => type !== "Person");
const EDGE_CHOICES = EDGE_TYPES.filter((type) => type !== "PROPOSED_BY");

interface Closable {
  onClose: () => void;
}

interface NodeDialogProps extends Closable {
  node: GraphNode;
}

interface ReviewDialogProps extends Closable {
  title: string;
  action: string;
  /** The name of the node under review. */
  subject?: string;
  /** Builds the review from the form's fields, which `field` reads by name. */
  compose: (field: (name: string) => string) => ReviewAction;
  onDone?: (review: string) => void;
  children: ReactNode;
}

/** A form that makes one review. If the core refuses it, the form stays, with the reason and the person's words. */
function ReviewDialog({ subject, compose, onDone, children, ...dialog }: ReviewDialogProps): ReactNode {
  const t = useStrings(strings);
  const make = useReview();
  const [firstSubject] = useState(subject);
  const [refusal, setRefusal] = useState("");
  const [busy, setBusy] = useState(false);
  async function submit(form: FormData): Promise<void> {
    setBusy(true);
    const review = await make(
      compose((name) => fieldText(form, name)),
      setRefusal,
    );
    setBusy(false);
    if (review === undefined) return;
    dialog.onClose();
    onDone?.(review);
  }
  return (
    <FormDialog {...dialog} disabled={busy} onSubmit={(form) => void submit(form)}>
      {subject && (
        <p dir="auto" className="rounded-lg bg-sunken px-3 py-2 wrap-anywhere">
          {subject}
        </p>
      )}
      {subject !== firstSubject && (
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

function Wording({ initial }: { initial?: string }): ReactNode {
  const t = useStrings(strings);
  // A name is one line, however many it takes to show.
  const submitOnEnter = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  };
  return (
    <Field label={t.wording}>
      <textarea
        name="name"
        dir="auto"
        rows={3}
        required
        maxLength={LIMITS.nodeName}
        defaultValue={initial}
        data-autofocus
        onKeyDown={submitOnEnter}
      />
    </Field>
  );
}

function TypeChoice({ item }: { item?: GraphNode | GraphEdge }): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const nodes = useView((snapshot) => snapshot.nodes);
  const fits = (type: WritableEdgeType, edge: GraphEdge): boolean => {
    const [from, to] = [nodes.get(edge.from), nodes.get(edge.to)];
    return !!from && !!to && canJoin(type, from.type, to.type);
  };
  const choices =
    item && "from" in item
      ? EDGE_CHOICES.filter((type) => fits(type, item)).map((type) => [type, words.edge[type]])
      : NODE_CHOICES.map((type) => [type, words.node[type]]);
  return (
    <Field label={t.type}>
      <select name="type" defaultValue={item?.type} data-autofocus>
        {choices.map(([type, name]) => (
          <option key={type} value={type}>
            {name}
          </option>
        ))}
      </select>
    </Field>
  );
}

const NODE_DIALOGS = {
  rename: RenameDialog,
  merge: MergeDialog,
  link: LinkDialog,
  object: ObjectDialog,
  supersede: SupersedeDialog,
};

export type DialogName = keyof typeof NODE_DIALOGS | "retype";

export function ItemDialog({
  name,
  item,
  onClose,
}: Closable & { name: DialogName; item: GraphNode | GraphEdge }): ReactNode {
  if (name === "retype") return <RetypeDialog item={item} onClose={onClose} />;
  const NodeDialog = NODE_DIALOGS[name];
  return "name" in item && <NodeDialog node={item} onClose={onClose} />;
}

export function AddDialog({ onClose }: Closable): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  return (
    <ReviewDialog
      title={t.addTitle}
      action={t.add}
      onClose={onClose}
      compose={(field) => ({ action: "add", node: { type: field("type") as WritableNodeType, name: field("name") } })}
      onDone={(review) => room.select({ item: room.view.getSnapshot().reviews.find(({ id }) => id === review)?.item })}
    >
      <Wording />
      <TypeChoice />
    </ReviewDialog>
  );
}

function RenameDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(strings);
  return (
    <ReviewDialog
      title={t.renameTitle}
      action={t.rename}
      subject={node.name}
      onClose={onClose}
      compose={(field) => ({ action: "rename", item: node.id, name: field("name") })}
    >
      <Wording initial={node.name} />
    </ReviewDialog>
  );
}

function RetypeDialog({ item, onClose }: Closable & { item: GraphNode | GraphEdge }): ReactNode {
  const t = useStrings(strings);
  return (
    <ReviewDialog
      title={t.retype}
      action={t.retype}
      subject={"name" in item ? item.name : undefined}
      onClose={onClose}
      compose={(field) => ({
        action: "retype",
        item: item.id,
        type: field("type"),
      })}
    >
      <TypeChoice item={item} />
    </ReviewDialog>
  );
}

function MergeDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(strings);
  return (
    <ReviewDialog
      title={t.mergeTitle}
      action={t.merge}
      subject={node.name}
      onClose={onClose}
      compose={(field) => ({ action: "merge", item: node.id, into: field("other") })}
    >
      <NodePicker beside={node} />
      <p className="text-xs text-muted">{t.mergeHint}</p>
    </ReviewDialog>
  );
}

/** An edge's type, read from the node under review: that node "supports" another or, backwards, is "supported by" it. */
const RELATIONS = [false, true].flatMap((backwards) => EDGE_CHOICES.map((type) => ({ type, backwards })));

function LinkDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const [chosen, setChosen] = useState(0);
  const fits = ({ type, backwards }: (typeof RELATIONS)[number], other: NodeType): boolean =>
    backwards ? canJoin(type, other, node.type) : canJoin(type, node.type, other);
  const relation = RELATIONS[chosen]!;
  const compose = (field: (name: string) => string): ReviewAction => {
    const [from, to] = relation.backwards ? [field("other"), node.id] : [node.id, field("other")];
    return { action: "link", edge: { type: relation.type, from, to } };
  };
  return (
    <ReviewDialog title={t.linkTitle} action={t.link} subject={node.name} onClose={onClose} compose={compose}>
      <Field label={t.relation}>
        <select value={chosen} onChange={({ target }) => setChosen(Number(target.value))}>
          {RELATIONS.map(
            (each, index) =>
              NODE_CHOICES.some((other) => fits(each, other)) && (
                <option key={index} value={index}>
                  {(each.backwards ? words.edgeBackwards : words.edge)[each.type]}
                </option>
              ),
          )}
        </select>
      </Field>
      <NodePicker beside={node} fits={(other) => fits(relation, other.type)} />
    </ReviewDialog>
  );
}

function ObjectDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(strings);
  return (
    <ReviewDialog
      title={t.objectTitle}
      action={t.object}
      subject={node.name}
      onClose={onClose}
      compose={(field) => ({ action: "object", item: node.id, reason: field("reason") })}
    >
      <Field label={t.reason} hint={t.reasonHint}>
        <textarea name="reason" dir="auto" rows={3} required maxLength={LIMITS.reason} data-autofocus />
      </Field>
    </ReviewDialog>
  );
}

function SupersedeDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(strings);
  return (
    <ReviewDialog
      title={t.supersedeTitle}
      action={t.supersede}
      subject={node.name}
      onClose={onClose}
      compose={(field) => ({ action: "supersede", item: node.id, by: field("other") })}
    >
      <NodePicker beside={node} fits={({ type }) => type === "Decision"} />
    </ReviewDialog>
  );
}
