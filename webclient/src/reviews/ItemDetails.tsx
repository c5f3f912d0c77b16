import { X } from "lucide-react";
import { useEffect, useRef, useState, type ComponentProps, type ReactNode } from "react";
import { CopyAddress } from "../across/CopyAddress";
import type { GraphEdge, GraphNode, Snapshot } from "../core";
import { EdgeSample, NodeSample } from "../graph/symbols";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { useRoom, useSelection, useView } from "../room/useRoom";
import { IconButton } from "../ui";
import { Actions } from "./Actions";
import { Author, Quote, StatusBadges } from "./attribution";
import { nodeNamed } from "./decisions";
import { type DialogName, ItemDialog } from "./dialogs";
import { List, NodeButton, Section } from "./parts";
import { Mentions, Proposals, Relations } from "./related";
import { ReviewLine, itemReviews } from "./ReviewLine";
import { SignOff } from "./SignOff";
import { Standing } from "./Standing";
import { strings } from "./strings";

/** The selected item: where it came from, what it is joined to, and its reviews. It holds the focus while it is open. */
export function ItemDetails(): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const { item: id = "" } = useSelection();
  const present = useView((snapshot) => itemNamed(snapshot, id));
  // A later reading may take the item away while someone is typing a review of it.
  const [item, setItem] = useState(present);
  if (present && present !== item) setItem(present);
  // The dialog is held here, so that what is typed in it outlives a merge of its item into another.
  const [dialog, setDialog] = useState<DialogName>();
  const panel = useRef<HTMLElement>(null);

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | SVGElement | null;
    return () => void (document.activeElement === document.body && opener?.focus({ preventScroll: true }));
  }, []);
  useEffect(() => {
    // It also opens as someone arrows through the tabs, and changes when another person merges its item.
    if (!document.activeElement?.matches("[role=tab], textarea")) panel.current?.focus({ preventScroll: true });
  }, [id]);
  // A merge moves the selection on.
  useEffect(() => {
    if (present && present.id !== id) room.select({ item: present.id });
    else if (!present && item?.id !== id) room.select({});
  }, [room, id, present, item]);

  return (
    item && (
      <section
        ref={panel}
        tabIndex={-1}
        aria-label={t.details}
        className="flex flex-col gap-3 p-4 outline-none"
        onKeyDown={({ key, target, defaultPrevented }) => {
          if (key === "Escape" && !defaultPrevented && !(target as Element).closest("dialog")) room.select({});
        }}
      >
        {!present && (
          <p role="status" className="rounded-lg bg-warn-soft px-3 py-2 text-warn">
            {t.gone}
          </p>
        )}
        <Contents key={item.id} item={item} onOpen={setDialog} />
        {dialog && <ItemDialog name={dialog} item={item} onClose={() => setDialog(undefined)} />}
      </section>
    )
  );
}

function itemNamed(snapshot: Snapshot, id: string): GraphNode | GraphEdge | undefined {
  return snapshot.edges.get(id) ?? nodeNamed(snapshot, id);
}

function Contents({ item, onOpen }: ComponentProps<typeof Actions>): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const room = useRoom();
  const reviews = useView((snapshot) => snapshot.reviews);
  const own = itemReviews(reviews).filter(
    ({ id, item: about, into }) => about === item.id || into === item.id || item.reviews?.includes(id),
  );
  const isNode = "name" in item;
  const isPerson = item.type === "Person";
  const reworded = isNode && item.reworded;

  return (
    <>
      <div className="flex items-start gap-2">
        <div className="flex min-h-7 grow flex-wrap items-center gap-x-2 gap-y-1">
          {isNode ? <NodeSample type={item.type} /> : <EdgeSample type={item.type} />}
          <span data-type={item.type} className="text-xs font-semibold">
            {isNode ? words.node[item.type] : t.aRelation}
          </span>
          <StatusBadges item={item} />
        </div>
        <IconButton icon={X} size="sm" label={t.closeDetails} onClick={() => room.select({})} />
      </div>
      {isNode ? <NodeHeading node={item} /> : <EdgeHeading edge={item} />}
      {reworded && (
        <div className="flex flex-col gap-2">
          <p className="text-xs text-muted">{t.reworded}</p>
          <List items={item.sources} first={2}>
            {(source) => <Quote source={source} />}
          </List>
        </div>
      )}
      {room.role !== "view" && !isPerson && <Actions item={item} onOpen={onOpen} />}
      {isNode && <SignOff node={item} onOpen={onOpen} />}
      {isNode && <Standing node={item} />}
      {!isPerson && !reworded && (
        <Section title={t.quotes} items={item.sources}>
          {(source) => <Quote source={source} />}
        </Section>
      )}
      {!isNode && item.endedBy && (
        <Section title={item.withdrawn ? t.withdrawn : t.ended} items={[item.endedBy]}>
          {(source) => <Quote source={source} />}
        </Section>
      )}
      {isNode && (isPerson ? <Proposals member={item.member} /> : <Relations node={item} />)}
      {isNode && item.type === "Concept" && <Mentions concept={item} />}
      <Section title={t.history} items={own}>
        {(review) => <ReviewLine review={review} about={item.id} />}
      </Section>
    </>
  );
}

function NodeHeading({ node }: { node: GraphNode }): ReactNode {
  const t = useStrings(strings);
  return (
    <div>
      <h2 dir="auto" className="text-base/snug font-semibold wrap-anywhere">
        {node.name}
      </h2>
      {node.proposedBy && (
        <div className="mt-1 flex flex-wrap items-center justify-between gap-x-2">
          <p className="text-xs text-muted">
            {node.assistant ? t.fromWordsOf : t.proposedBy} <Author member={node.proposedBy} />
          </p>
          {node.type === "Decision" && node.status !== "rejected" && !node.aside && (
            <CopyAddress item={node.id} className="-my-1 -mr-2" />
          )}
        </div>
      )}
    </div>
  );
}

function EdgeHeading({ edge }: { edge: GraphEdge }): ReactNode {
  const words = useStrings(vocabulary);
  return (
    <div>
      <NodeButton id={edge.from} />
      <h2 data-type={edge.type} className="pl-5 text-base font-semibold">
        {words.edge[edge.type]}
      </h2>
      <NodeButton id={edge.to} />
    </div>
  );
}
