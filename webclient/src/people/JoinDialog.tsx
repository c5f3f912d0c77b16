import { Undo2 } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { Review } from "../core";
import { useStrings } from "../i18n";
import { useReview } from "../reviews/useReview";
import { useRoom, useView } from "../room/useRoom";
import { useSession } from "../room/useSession";
import { Button, Dialog, Field } from "../ui";
import { shownAs } from "./members";
import { strings } from "./strings";

/** Gives a function that names a member as they would be shown if they were joined to nobody. */
function useOwnName(): (member: string) => string {
  const t = useStrings(strings);
  const { me } = useRoom();
  const { document } = useSession();
  const members = useView((snapshot) => snapshot.members);
  return (id) => {
    const member = members.get(id);
    const name = (member?.joinedTo ? document.memberName(id) : member?.name) ?? id;
    return id === me ? `${name} (${t.you})` : member?.verified ? name : `${name} (${t.unverified})`;
  };
}

/** Joins two members, which is also how a transcript's speaker is claimed, and lists the joins so far. */
export function JoinDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { me } = useRoom();
  const review = useReview();
  const nameOf = useOwnName();
  const { members, reviews } = useView((snapshot) => snapshot);
  const [chosen, setChosen] = useState({ member: "", into: shownAs(members, me) });
  const [refusal, setRefusal] = useState<string>();

  const apart = [...members.values()].filter(({ joinedTo }) => !joinedTo).sort((a, b) => a.name.localeCompare(b.name));
  const options = apart.map(({ id }) => (
    <option key={id} value={id}>
      {nameOf(id)}
    </option>
  ));
  const joins = new Map<string, Review[]>();
  for (const ask of reviews.filter(({ action, undone }) => action === "join" && !undone)) {
    const pair = JSON.stringify([ask.member, ask.into]);
    joins.set(pair, [...(joins.get(pair) ?? []), ask]);
  }

  async function join(): Promise<void> {
    setRefusal(undefined);
    const { member, into } = chosen;
    const verified = (id: string): boolean => !!members.get(id)?.verified;
    if (verified(member) && (!verified(into) || (member !== me && into !== me))) return setRefusal(t.bothMustAsk);
    if (member === into) return setRefusal(t.twoMembers);
    if (await review({ action: "join", member, into }, setRefusal)) setChosen({ member: "", into });
  }

  return (
    <Dialog title={t.joinMembers} onClose={onClose}>
      <p className="text-muted">{t.joinWhy}</p>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          void join();
        }}
      >
        <Field label={t.showMember}>
          <select
            required
            data-autofocus
            value={chosen.member}
            onChange={({ target }) => setChosen({ ...chosen, member: target.value })}
          >
            <option value="">{t.choose}</option>
            {options}
          </select>
        </Field>
        <Field label={t.asMember}>
          <select required value={chosen.into} onChange={({ target }) => setChosen({ ...chosen, into: target.value })}>
            {options}
          </select>
        </Field>
        {refusal && (
          <p role="alert" className="text-danger">
            {refusal}
          </p>
        )}
        <Button type="submit" variant="primary" className="self-end">
          {t.joinThem}
        </Button>
      </form>
      <ul aria-live="polite" className="flex flex-col gap-3 border-t pt-4 empty:hidden">
        {[...joins].map(([pair, asks]) => (
          <JoinLine key={pair} asks={asks} onRefused={setRefusal} />
        ))}
      </ul>
    </Dialog>
  );
}

/** `asks` are all the standing reviews that join one member to one other. */
function JoinLine({ asks, onRefused }: { asks: Review[]; onRefused: (why: string) => void }): ReactNode {
  const t = useStrings(strings);
  const { me } = useRoom();
  const review = useReview();
  const nameOf = useOwnName();
  const sentence = useId();
  const members = useView((snapshot) => snapshot.members);
  const { member = "", into = "" } = asks[0] ?? {};
  const askers = [...new Set(asks.map(({ author }) => author))];
  const inForce = shownAs(members, member) === shownAs(members, into);
  const awaited = members.get(member)?.verified ? [member, into].filter((id) => !askers.includes(id)) : [];
  if (!inForce && awaited.length === 0) return null;

  const undoable = asks.filter(({ personal, author }) => !personal || author === me);
  async function undo(): Promise<void> {
    for (const { id } of undoable) await review({ action: "undo", review: id }, onRefused);
  }

  return (
    <li className="flex items-start gap-2">
      <p id={sentence} className="min-w-0 grow wrap-anywhere">
        {(inForce ? t.isShownAs : t.wouldBeShownAs)(nameOf(member), nameOf(into))}{" "}
        <span className="text-muted">{t.askedBy(askers.map(nameOf).join(", "))}</span>
      </p>
      {!inForce && awaited.includes(me) && (
        <Button
          size="sm"
          aria-describedby={sentence}
          onClick={() => void review({ action: "join", member, into }, onRefused)}
        >
          {t.agree}
        </Button>
      )}
      {undoable.length > 0 && (
        <Button size="sm" variant="ghost" icon={Undo2} aria-describedby={sentence} onClick={() => void undo()}>
          {t.undo}
        </Button>
      )}
    </li>
  );
}
