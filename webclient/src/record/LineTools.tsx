import {
  Check,
  ExternalLink,
  Ellipsis,
  FolderInput,
  Hand,
  NotebookPen,
  Pencil,
  Shapes,
  UserRound,
  Users,
  X,
} from "lucide-react";
import { createContext, type KeyboardEvent, type ReactNode, use } from "react";
import { CopyAddress } from "../across/CopyAddress";
import { OtherRooms } from "../across/OtherRooms";
import { useStrings } from "../i18n";
import { useReview } from "../reviews";
import { hasDeciders, isInForce } from "../reviews/decisions";
import { decisionStrings } from "../reviews/decisionStrings";
import type { DialogName } from "../reviews/dialogs";
import { Answers, type DecisionProps } from "../reviews/SignOff";
import { strings as reviewStrings } from "../reviews/strings";
import { nodeOrTask, type OpenDialog } from "../reviews/useItemDialog";
import { useView } from "../room/useRoom";
import { Button, IconButton, Menu, MenuItem } from "../ui";
import { keepFocus } from "./keepFocus";
import { strings } from "./strings";

export const OpenDialogContext = createContext<OpenDialog>(() => undefined);

/**
 * The ways to correct one line of the record. Pointing at the line shows the first four. The menu has them all, and is
 * the line's only tab stop: each of the four has a key there.
 */
export function LineTools({ id }: { id: string }): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(reviewStrings);
  const signing = useStrings(decisionStrings);
  const open = use(OpenDialogContext);
  const make = useReview();
  const item = useView((snapshot) => nodeOrTask(snapshot, id));
  const node = item && "name" in item ? item : undefined;
  const dialog = (name: DialogName) => () => open(name, id);
  const review = (action: "confirm" | "reject") => () => void make({ action, item: id });

  const unconfirmed = item?.status === "proposed" || item?.status === "rejected";
  const quick = [
    { key: "c", icon: Check, label: words.confirm, run: review("confirm"), disabled: !unconfirmed },
    { key: "r", icon: Pencil, label: words.rename, run: dialog("rename") },
    node
      ? { key: "m", icon: FolderInput, label: words.move, run: dialog("move") }
      : { key: "o", icon: UserRound, label: signing.assign, run: dialog("assign") },
    { key: "x", icon: X, label: t.remove, run: review("reject"), disabled: item?.status === "rejected" },
  ];
  const more = node ? [{ icon: Shapes, label: words.retype, run: dialog("retype") }] : [];
  if (node && isInForce(node)) {
    more.push(
      { icon: NotebookPen, label: signing.describe, run: dialog("describe") },
      { icon: Users, label: hasDeciders(node) ? signing.changeRequest : signing.request, run: dialog("request") },
      { icon: Hand, label: words.object, run: dialog("object") },
      { icon: ExternalLink, label: words.cite, run: dialog("cite") },
    );
  }

  function press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const tool = quick.find(({ key, disabled }) => key === event.key && !disabled);
    if (!tool || !event.currentTarget.contains(event.target as Node)) return;
    event.preventDefault();
    tool.run();
  }

  if (!item) return null;
  return (
    <span ref={keepFocus} className="line-tools" onKeyDown={press}>
      {quick.map(({ key, icon, label, run, disabled }) => (
        <IconButton
          key={key}
          icon={icon}
          size="sm"
          label={label}
          title={`${label} (${key.toUpperCase()})`}
          tabIndex={-1}
          aria-disabled={disabled}
          className="quick"
          onClick={({ detail }) => detail < 2 && !disabled && run()}
        />
      ))}
      <Menu
        button={
          <IconButton
            icon={Ellipsis}
            size="sm"
            label={t.correct("name" in item ? item.name : item.text)}
            title={words.more}
            aria-keyshortcuts={quick.map(({ key }) => key.toUpperCase()).join(" ")}
          />
        }
      >
        {[...quick.filter(({ disabled }) => !disabled), ...more].map(({ icon, label, run }) => (
          <MenuItem key={label} icon={icon} onSelect={run}>
            {label}
          </MenuItem>
        ))}
      </Menu>
    </span>
  );
}

/** What a decision needs next: acceptance or deciders, or else the reader's own answer. */
export function NextSteps({ node, onOpen }: DecisionProps): ReactNode {
  const { accept } = useStrings(reviewStrings);
  const { request } = useStrings(decisionStrings);
  const make = useReview();
  if (hasDeciders(node)) return <Answers node={node} onOpen={onOpen} />;
  if (node.status === "accepted") return null;
  return (
    <div ref={keepFocus} className="flex flex-wrap gap-1.5">
      <Button size="sm" icon={Check} onClick={() => void make({ action: "accept", item: node.id })}>
        {accept}
      </Button>
      <Button size="sm" icon={Users} onClick={() => onOpen("request")}>
        {request}
      </Button>
    </div>
  );
}

/** The buttons under a decision's heading. */
export function DecisionTools({ id }: { id: string }): ReactNode {
  const { describe } = useStrings(decisionStrings);
  const open = use(OpenDialogContext);
  const node = useView((snapshot) => snapshot.nodes.get(id));
  if (node?.type !== "Decision") return null;
  return (
    <div className="my-2 flex flex-wrap gap-1.5 print:hidden">
      {isInForce(node) && <NextSteps node={node} onOpen={(dialog) => open(dialog, id)} />}
      {isInForce(node) && !node.descriptions && (
        <Button size="sm" variant="ghost" icon={NotebookPen} onClick={() => open("describe", id)}>
          {describe}
        </Button>
      )}
      <CopyAddress item={id} />
      <div className="other-rooms flex w-full flex-col gap-2 rounded-lg bg-sunken px-3 py-2 text-sm empty:hidden">
        <OtherRooms node={node} />
      </div>
    </div>
  );
}
