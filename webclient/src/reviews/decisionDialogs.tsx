import { useState, type ReactNode } from "react";
import { type Aspect, LIMITS, type Member, type ReviewAction, type Task } from "../core";
import { useStrings } from "../i18n";
import { shownAs } from "../people/members";
import { useView } from "../room/useRoom";
import { Field } from "../ui";
import { decisionStrings } from "./decisionStrings";
import { type Closable, type NodeDialogProps, ReviewDialog } from "./ReviewDialog";
import { strings } from "./strings";

const ASPECTS: Aspect[] = ["context", "consequences", "revisit"];

/** A room with more people than this has nobody ticked at first, since it seldom asks them all. */
const SMALL_ROOM = 8;

/** The room's members by name, less those who are shown as another. */
function usePeople(): Member[] {
  const members = useView((snapshot) => snapshot.members);
  return [...members.values()].filter(({ joinedTo }) => !joinedTo).sort((a, b) => a.name.localeCompare(b.name));
}

/** A date that was said in words, such as "by Friday", is edited as words. */
function DueField({ due = "", hint }: { due?: string; hint?: string }): ReactNode {
  const t = useStrings(decisionStrings);
  const type = /^(\d{4}-\d\d-\d\d)?$/.test(due) ? "date" : "text";
  return (
    <Field label={t.due} hint={hint}>
      <input name="due" type={type} defaultValue={due} maxLength={LIMITS.name} />
    </Field>
  );
}

export function RequestDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(decisionStrings);
  const people = usePeople().filter(({ verified }) => verified);
  const [before] = useState(node.signOff?.deciders ?? []);
  const [chosen, setChosen] = useState(
    before.length > 0 || people.length > SMALL_ROOM ? before : people.map(({ id }) => id),
  );
  const compose = (field: (name: string) => string): ReviewAction[] => [
    { action: "request", item: node.id, members: chosen, due: field("due") },
    ...before
      .filter((member) => !chosen.includes(member) && node.signOff?.deciders.includes(member))
      .map((member): ReviewAction => ({ action: "remove", item: node.id, member })),
  ];
  return (
    <ReviewDialog
      title={t.request}
      action={t.ask}
      subject={node.name}
      incomplete={chosen.length === 0}
      onClose={onClose}
      compose={compose}
    >
      <fieldset className="min-w-0">
        <legend className="font-medium">{t.deciders}</legend>
        <div className="my-1 grid max-h-56 overflow-y-auto sm:grid-cols-2">
          {people.map(({ id, name }, index) => (
            <label key={id} className="flex min-h-9 min-w-0 cursor-pointer items-center gap-2 px-1">
              <input
                type="checkbox"
                checked={chosen.includes(id)}
                data-autofocus={index === 0 || undefined}
                onChange={({ target }) =>
                  setChosen(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
                }
                className="size-4 shrink-0 accent-accent"
              />
              <bdi className="truncate">{name}</bdi>
            </label>
          ))}
        </div>
        <p className="text-xs text-muted">{chosen.length > 0 ? t.decidersHint : t.noDecider}</p>
      </fieldset>
      <DueField due={node.signOff?.due} hint={t.dueHint} />
    </ReviewDialog>
  );
}

export function BlockDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(decisionStrings);
  const { reason } = useStrings(strings);
  return (
    <ReviewDialog
      title={t.blockTitle}
      action={t.answers.block}
      subject={node.name}
      onClose={onClose}
      compose={(field) => ({ action: "answer", item: node.id, type: "block", reason: field("reason") })}
    >
      <Field label={reason} hint={t.blockHint}>
        <textarea name="reason" dir="auto" rows={3} required maxLength={LIMITS.reason} data-autofocus />
      </Field>
    </ReviewDialog>
  );
}

/** Only the fields that the person changes are written, so two people can describe different aspects at once. */
export function DescribeDialog({ node, onClose }: NodeDialogProps): ReactNode {
  const t = useStrings(decisionStrings);
  const [before] = useState(node.descriptions);
  const written = (aspect: Aspect): string => before?.find((each) => each.aspect === aspect)?.text ?? "";
  const compose = (field: (name: string) => string): ReviewAction[] =>
    ASPECTS.map((type) => ({ action: "describe" as const, item: node.id, type, text: field(type) })).filter(
      ({ type, text }) => text !== written(type),
    );
  return (
    <ReviewDialog title={t.describe} action={t.save} subject={node.name} onClose={onClose} compose={compose}>
      {ASPECTS.map((aspect) => (
        <Field key={aspect} label={t.aspects[aspect]}>
          <textarea
            name={aspect}
            dir="auto"
            rows={aspect === "revisit" ? 1 : 3}
            maxLength={LIMITS.message}
            defaultValue={written(aspect)}
            data-autofocus={aspect === "context" || undefined}
          />
        </Field>
      ))}
    </ReviewDialog>
  );
}

export function AssignDialog({ task, onClose }: Closable & { task: Task }): ReactNode {
  const t = useStrings(decisionStrings);
  const people = usePeople();
  const owner = useView(({ members }) => shownAs(members, task.ownerMember ?? ""));
  return (
    <ReviewDialog
      title={t.assign}
      action={t.save}
      subject={task.text}
      onClose={onClose}
      compose={(field) => ({ action: "assign", item: task.id, member: field("owner"), due: field("due") })}
    >
      <Field label={t.owner}>
        <select name="owner" defaultValue={owner} data-autofocus>
          <option value="">{t.nobody}</option>
          {people.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </Field>
      <DueField due={task.due} />
    </ReviewDialog>
  );
}
