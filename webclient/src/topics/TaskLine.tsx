import { clsx } from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Task } from "../core";
import { useStrings } from "../i18n";
import { useReview } from "../reviews";
import { strings as reviewStrings } from "../reviews/strings";
import { useRoom } from "../room/useRoom";
import { IconButton } from "../ui";
import { strings } from "./strings";

/** Who is to do a task, and by when. */
export function useTaskNote(): (task: Task) => string {
  const t = useStrings(strings);
  const { byAssistant } = useStrings(reviewStrings);
  return ({ owner, due, done, assistant }) =>
    [owner ?? t.noOwner, due && t.due(due), done && t.done, assistant && byAssistant].filter(Boolean).join(" · ");
}

/** A task that can be ticked off or removed. Its words lead to the message that they come from. */
export function TaskLine({ task }: { task: Task }): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const review = useReview();
  const note = useTaskNote();
  const canEdit = room.role !== "view";

  function tick(): void {
    if (!task.done) return void review({ action: "complete", item: task.id });
    for (const { id, action, item, undone } of room.view.getSnapshot().reviews) {
      if (action === "complete" && item === task.id && !undone) void review({ action: "undo", review: id });
    }
  }

  return (
    <div className="flex items-start gap-1">
      <label className="-ml-1 grid size-6 shrink-0 place-items-center">
        <input
          type="checkbox"
          aria-label={t.markDone(task.text)}
          checked={task.done}
          disabled={!canEdit}
          onChange={tick}
          className="size-4 accent-accent"
        />
      </label>
      <button
        type="button"
        onClick={() => room.jumpToMessage(task.sources[0]?.message ?? "")}
        className="min-h-6 min-w-0 grow rounded py-0.5 text-left wrap-anywhere hover:underline"
      >
        <bdi className={clsx(task.done && "text-muted line-through")}>{task.text}</bdi>{" "}
        <bdi className="text-xs text-muted">{note(task)}</bdi>
      </button>
      {canEdit && (
        <IconButton
          icon={X}
          size="sm"
          label={t.removeTask(task.text)}
          onClick={({ detail }) => detail < 2 && void review({ action: "reject", item: task.id })}
        />
      )}
    </div>
  );
}
