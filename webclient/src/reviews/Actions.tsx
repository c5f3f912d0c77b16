import { Check, CheckCheck, Ellipsis, Hand, Link2, Merge, Pencil, Replace, Shapes, Undo2, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { GraphEdge, GraphNode } from "../core";
import { useStrings } from "../i18n";
import { useRoom } from "../room/useRoom";
import { Button, IconButton, Menu, MenuItem } from "../ui";
import { LinkDialog, MergeDialog, ObjectDialog, RenameDialog, RetypeDialog, SupersedeDialog } from "./dialogs";
import { strings } from "./strings";
import { useReview } from "./useReview";

const NODE_DIALOGS = {
  rename: RenameDialog,
  merge: MergeDialog,
  link: LinkDialog,
  object: ObjectDialog,
  supersede: SupersedeDialog,
};

/** The reviews that can be made of one item. */
export function Actions({ item }: { item: GraphNode | GraphEdge }): ReactNode {
  const t = useStrings(strings);
  const { me } = useRoom();
  const make = useReview();
  const [open, setOpen] = useState<keyof typeof NODE_DIALOGS | "retype">();
  const close = (): void => setOpen(undefined);
  const node = "name" in item ? item : undefined;
  const decision = node?.type === "Decision";
  const accepted = node?.acceptances?.some(({ author, outdated }) => author === me && !outdated);
  const rejected = item.status === "rejected";
  const NodeDialog = open && open !== "retype" && NODE_DIALOGS[open];
  const run = (action: "confirm" | "reject" | "accept") => (): void => void make({ action, item: item.id });

  // One button keeps its place from Reject to Restore, so that the keyboard's focus is not lost.
  return (
    <div className="flex flex-wrap gap-1.5">
      {decision && !rejected && (
        <div className="grid w-full grid-cols-2 gap-1.5">
          <Button
            variant={accepted ? "secondary" : "primary"}
            icon={CheckCheck}
            aria-disabled={accepted}
            onClick={accepted ? undefined : run("accept")}
            className="aria-disabled:cursor-default aria-disabled:opacity-45"
          >
            {t.accept}
          </Button>
          <Button icon={Hand} onClick={() => setOpen("object")}>
            {t.object}
          </Button>
        </div>
      )}
      {item.status === "proposed" && (
        <Button size="sm" icon={Check} onClick={run("confirm")}>
          {t.confirm}
        </Button>
      )}
      <Button size="sm" icon={rejected ? Undo2 : X} onClick={run(rejected ? "confirm" : "reject")}>
        {rejected ? t.restore : t.reject}
      </Button>
      {!rejected && !node && (
        <Button size="sm" icon={Shapes} onClick={() => setOpen("retype")}>
          {t.retype}
        </Button>
      )}
      {!rejected && node && (
        <>
          <Button size="sm" icon={Pencil} onClick={() => setOpen("rename")}>
            {t.rename}
          </Button>
          <Menu button={<IconButton size="sm" variant="secondary" icon={Ellipsis} label={t.more} />}>
            <MenuItem icon={Link2} onSelect={() => setOpen("link")}>
              {t.link}
            </MenuItem>
            <MenuItem icon={Shapes} onSelect={() => setOpen("retype")}>
              {t.retype}
            </MenuItem>
            <MenuItem icon={Merge} onSelect={() => setOpen("merge")}>
              {t.merge}
            </MenuItem>
            {decision && (
              <MenuItem icon={Replace} onSelect={() => setOpen("supersede")}>
                {t.supersede}
              </MenuItem>
            )}
          </Menu>
        </>
      )}
      {open === "retype" && <RetypeDialog item={item} onClose={close} />}
      {node && NodeDialog && <NodeDialog node={node} onClose={close} />}
    </div>
  );
}
