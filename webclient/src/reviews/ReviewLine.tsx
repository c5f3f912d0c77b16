import { clsx } from "clsx";
import { Undo2 } from "lucide-react";
import { Fragment, useId, type ReactNode } from "react";
import { DecisionLink } from "../across/OtherDecision";
import type { Review } from "../core";
import { vocabulary } from "../graph/vocabulary";
import { useStrings } from "../i18n";
import { useRoom, useView } from "../room/useRoom";
import { Button } from "../ui";
import { Author, Time } from "./attribution";
import { decisionStrings } from "./decisionStrings";
import { strings } from "./strings";
import { useReview } from "./useReview";

export type ItemReview = Review & { action: keyof typeof strings.en.did };

/** The reviews of an item, a message or a member, newest first. The rest are about the room, a notice or another review. */
export function itemReviews(reviews: readonly Review[]): ItemReview[] {
  return reviews.filter((review): review is ItemReview => Object.hasOwn(strings.en.did, review.action)).reverse();
}

/** Who did what, with a way to undo it. `about` is the item that the reader already has before them. */
export function ReviewLine({ review, about }: { review: ItemReview; about?: string }): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const signing = useStrings(decisionStrings);
  const room = useRoom();
  const make = useReview();
  const sentence = useId();
  const { nodes, edges, reviews, members, messageById } = useView((snapshot) => snapshot);

  /** Names an item in the wording that the reviewer saw, where the review has it. */
  function named(id = "", wording?: string): ReactNode {
    if (id === about) return t.it;
    const edge = edges.get(id);
    if (edge)
      return (
        <>
          {named(edge.from)} {words.edge[edge.type]} {named(edge.to)}
        </>
      );
    const name = wording || nodes.get(id)?.name;
    if (name) return <Wording>{name}</Wording>;
    return review.action === "link" ? t.someRelation : t.aCard;
  }

  const types: Record<string, string | undefined> = { ...words.node, ...words.edge };
  const labels = new Map(Object.entries({ ...t.kinds, ...signing.aspects, ...signing.positions }));
  const label = labels.get(review.type ?? "")?.toLowerCase();
  const item = named(review.item, review.name);
  const message = t.aMessage(messageById.get(review.message ?? "")?.turn);
  const due = review.due && ` (${signing.dueOn(review.due)})`;
  const elsewhere = review.room && review.by && (
    <DecisionLink room={review.room} id={review.by}>
      {t.inAnotherRoom}
    </DecisionLink>
  );
  const what: Partial<Record<ItemReview["action"], ReactNode>> = {
    rename: (
      <>
        {review.was ? <Wording>{review.was}</Wording> : about ? t.it : t.aCard} {t.to} <Wording>{review.name}</Wording>
      </>
    ),
    retype: (
      <>
        {item} {t.to} {types[review.type ?? ""]}
      </>
    ),
    merge: (
      <>
        {item} {t.into} {named(review.into)}
      </>
    ),
    supersede: (
      <>
        {item} {t.with} {elsewhere || named(review.by)}
      </>
    ),
    cite: (
      <>
        {item} {review.type === "supersedes" ? t.asSuccessorOf : t.citing} {elsewhere}
      </>
    ),
    mark: (
      <>
        {item} {t.as} {label}
      </>
    ),
    decline: message,
    assign: (
      <>
        {item} {t.to} {review.member ? <Author member={review.member} /> : signing.nobody.toLowerCase()}
        {due}
      </>
    ),
    describe: (
      <>
        {item}: {label}
      </>
    ),
    request: (
      <>
        {item} {t.from}{" "}
        {review.members?.map((member, index) => (
          <Fragment key={index}>
            {index > 0 && ", "}
            <Author member={member} />
          </Fragment>
        ))}
        {due}
      </>
    ),
    remove: (
      <>
        <Author member={review.member ?? ""} /> {t.fromDeciders} {item}
      </>
    ),
    answer: (
      <>
        {item}: {label}
      </>
    ),
    edit: message,
    withdraw: message,
    join: (
      <>
        <bdi>{members.get(review.member ?? "")?.name}</bdi> {t.and} <Author member={review.into ?? ""} />
      </>
    ),
  };
  const undo =
    review.undone &&
    reviews.findLast((other) => other.action === "undo" && other.review === review.id && !other.undone);
  const isFinal = review.action === "edit" || review.action === "withdraw";
  const mayUndo = !review.undone && !isFinal && room.role !== "view" && (!review.personal || review.author === room.me);

  return (
    <div className="flex items-start justify-between gap-2">
      <div className="min-w-0">
        <p id={sentence} className={clsx("wrap-anywhere", review.undone && "text-muted line-through")}>
          <Author member={review.author} /> {t.did[review.action]} {what[review.action] ?? item}
        </p>
        {/* An item's details already give the reason of each objection that stands. */}
        {review.reason && (!about || review.undone) && (
          <p dir="auto" className="wrap-anywhere whitespace-pre-line text-muted">
            {review.reason}
          </p>
        )}
        <p className="text-xs text-muted">
          <Time at={review.sentAt} />
          {undo && (
            <>
              {" "}
              · {t.undoneBy} <Author member={undo.author} />
            </>
          )}
        </p>
      </div>
      {mayUndo && (
        <Button
          size="sm"
          variant="ghost"
          icon={Undo2}
          aria-describedby={sentence}
          onClick={() => void make({ action: "undo", review: review.id })}
        >
          {t.undo}
        </Button>
      )}
    </div>
  );
}

function Wording({ children }: { children: ReactNode }): ReactNode {
  return (
    <q>
      <bdi>{children}</bdi>
    </q>
  );
}
