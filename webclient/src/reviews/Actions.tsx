import {
  Check,
  CheckCheck,
  Ellipsis,
  ExternalLink,
  Hand,
  Link2,
  Merge,
  NotebookPen,
  Pencil,
  Replace,
  Shapes,
  Undo2,
  Users,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { GraphEdge, GraphNode } from "../core";
import { useStrings } from "../i18n";
import { useIsMe } from "../people/members";
import { Button, IconButton, Menu, MenuItem } from "../ui";
import { hasDeciders } from "./decisions";
import { decisionStrings } from "./decisionStrings";
import type { DialogName } from "./dialogs";
import { strings } from "./strings";
import { useReview } from "./useReview";

/** The reviews that can be made of one item. `onOpen` asks for the dialog of one that needs more than a click. */
export function Actions({
  item,
  onOpen,
}: {
  item: GraphNode | GraphEdge;
  onOpen: (dialog: DialogName) => void;
}): ReactNode {
  const t = useStrings(strings);
  const isMe = useIsMe();
  const signing = useStrings(decisionStrings);
  const make = useReview();
  const node = "name" in item ? item : undefined;
  const decision = node?.type === "Decision";
  const accepted = node?.acceptances?.some(({ author, outdated }) => isMe(author) && !outdated);
  // Where there are deciders, their answers take the place of Accept.
  const signed = !!node && hasDeciders(node);
  const rejected = item.status === "rejected";
  const proposed = item.status === "proposed";
  const run = (action: "confirm" | "reject" | "accept") => (): void => void make({ action, item: item.id });

  // Confirm stays once it is done, and Reject turns into Restore, so that no other button slides under the pointer
  // and the keyboard's focus is not lost.
  return (
    <div className="flex flex-wrap gap-1.5">
      {decision && !rejected && !signed && (
        <div className="grid w-full grid-cols-2 gap-1.5">
          <Button
            variant={accepted ? "secondary" : "primary"}
            icon={CheckCheck}
            aria-disabled={accepted}
            onClick={accepted ? undefined : run("accept")}
          >
            {t.accept}
          </Button>
          <Button icon={Hand} onClick={() => onOpen("object")}>
            {t.object}
          </Button>
        </div>
      )}
      <Button size="sm" icon={Check} aria-disabled={!proposed} onClick={proposed ? run("confirm") : undefined}>
        {t.confirm}
      </Button>
      <Button size="sm" icon={rejected ? Undo2 : X} onClick={run(rejected ? "confirm" : "reject")}>
        {rejected ? t.restore : t.reject}
      </Button>
      {!rejected && !node && (
        <Button size="sm" icon={Shapes} onClick={() => onOpen("retype")}>
          {t.retype}
        </Button>
      )}
      {!rejected && node && (
        <>
          <Button size="sm" icon={Pencil} onClick={() => onOpen("rename")}>
            {t.rename}
          </Button>
          <Menu button={<IconButton size="sm" variant="secondary" icon={Ellipsis} label={t.more} />}>
            <MenuItem icon={Link2} onSelect={() => onOpen("link")}>
              {t.link}
            </MenuItem>
            <MenuItem icon={Shapes} onSelect={() => onOpen("retype")}>
              {t.retype}
            </MenuItem>
            <MenuItem icon={Merge} onSelect={() => onOpen("merge")}>
              {t.merge}
            </MenuItem>
            {decision && (
              <>
                <MenuItem icon={Users} onSelect={() => onOpen("request")}>
                  {signed ? signing.changeRequest : signing.request}
                </MenuItem>
                <MenuItem icon={NotebookPen} onSelect={() => onOpen("describe")}>
                  {signing.describe}
                </MenuItem>
                {signed && (
                  <MenuItem icon={Hand} onSelect={() => onOpen("object")}>
                    {t.object}
                  </MenuItem>
                )}
                <MenuItem icon={Replace} onSelect={() => onOpen("supersede")}>
                  {t.supersede}
                </MenuItem>
                <MenuItem icon={ExternalLink} onSelect={() => onOpen("cite")}>
                  {t.cite}
                </MenuItem>
              </>
            )}
          </Menu>
        </>
      )}
    </div>
  );
}
