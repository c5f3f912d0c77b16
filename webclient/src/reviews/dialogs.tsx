import { useState, type KeyboardEvent, type ReactNode } from "react";
import { CiteDialog } from "../across/CiteDialog";
import {
  canJoin,
  EDGE_TYPES,
  LIMITS,
  NODE_TYPES,
  type GraphEdge,
  type GraphNode,
  type NodeType,
  type ReviewAction,
  type Task,
  type WritableEdgeType,
  type WritableNodeType,
} from "../core";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { Field, isComposing } from "../ui";
import { AssignDialog, BlockDialog, DescribeDialog, RequestDialog } from "./decisionDialogs";
import { NodePicker } from "./NodePicker";
import { type Closable, type NodeDialogProps, ReviewDialog } from "./ReviewDialog";
import { strings } from "./strings";

const NODE_CHOICES = NODE_TYPES.filter((type) => type !== "Person");
const EDGE_CHOICES = EDGE_TYPES.filter((type) => type !== "PROPOSED_BY");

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
  merge: MergeDialog,
  link: LinkDialog,
  move: MoveDialog,
  object: ObjectDialog,
  supersede: SupersedeDialog,
  cite: CiteDialog,
  request: RequestDialog,
  block: BlockDialog,
  describe: DescribeDialog,
};

export type DialogName = keyof typeof NODE_DIALOGS | "rename" | "retype" | "assign";

export function ItemDialog({
  name,
  item,
  onClose,
}: Closable & { name: DialogName; item: GraphNode | GraphEdge | Task }): ReactNode {
  if (name === "rename") return !("from" in item) && <RenameDialog item={item} onClose={onClose} />;
  if (name === "assign") return "text" in item && <AssignDialog task={item} onClose={onClose} />;
  if (name === "retype") return "type" in item && <RetypeDialog item={item} onClose={onClose} />;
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

function RenameDialog({ item, onClose }: Closable & { item: GraphNode | Task }): ReactNode {
  const t = useStrings(strings);
  const wording = "name" in item ? item.name : item.text;
  return (
    <ReviewDialog
      title={t.rename}
      action={t.rename}
      subject={wording}
      onClose={onClose}
      compose={(field) => ({ action: "rename", item: item.id, name: field("name") })}
    >
      <Wording initial={wording} />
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

/** Puts a node under another: it makes the new edge, and rejects the one that held the node in its old place. */
function MoveDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const { view } = useRoom();
  const [{ nodes, edges }] = useState(view.getSnapshot);
  const places = [...edges.values()].filter(
    (edge) => edge.from === node.id && edge.status !== "rejected" && !edge.aside,
  );
  const types = EDGE_CHOICES.filter((type) => NODE_CHOICES.some((other) => canJoin(type, node.type, other)));
  const [type, setType] = useState(types.find((type) => type === places[0]?.type) ?? types[0]!);
  function compose(field: (name: string) => string): ReviewAction[] {
    const old = edges.get(field("old"));
    const link: ReviewAction = { action: "link", edge: { type, from: node.id, to: field("other") } };
    return !old || (old.type === type && old.to === field("other"))
      ? [link]
      : [link, { action: "reject", item: old.id }];
  }
  return (
    <ReviewDialog title={t.moveTitle} action={t.move} subject={node.name} onClose={onClose} compose={compose}>
      {places.length > 0 && (
        <Field label={t.oldPlace}>
          <select name="old">
            {places.map((edge) => (
              <option key={edge.id} value={edge.id}>
                {words.edge[edge.type]} {nodes.get(edge.to)?.name}
              </option>
            ))}
          </select>
        </Field>
      )}
      <Field label={t.newPlace}>
        <select value={type} onChange={({ target }) => setType(target.value as WritableEdgeType)}>
          {types.map((type) => (
            <option key={type} value={type}>
              {words.edge[type]}
            </option>
          ))}
        </select>
      </Field>
      <NodePicker beside={node} fits={(other) => canJoin(type, node.type, other.type)} />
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
