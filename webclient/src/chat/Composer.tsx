import { ArrowUp, CornerDownLeft, X } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactNode, type RefObject, useRef, useState } from "react";
import { type StoreApi, useStore } from "zustand";
import { LIMITS } from "../core";
import { useStrings } from "../i18n";
import { useStorageFailed } from "../remembered";
import { useSession } from "../room/useSession";
import { IconButton, isComposing, useMedia } from "../ui";
import { commandIn } from "./completions";
import type { Draft } from "./draft";
import { GrowingBox } from "./GrowingBox";
import { Quote } from "./Quote";
import { strings } from "./strings";
import { useCompletions } from "./useCompletions";

interface ComposerProps {
  box: RefObject<HTMLTextAreaElement | null>;
  draft: StoreApi<Draft>;
  onSend: () => void;
}

/** Keeps the focus, and with it a phone's keyboard, in the text box while a button is pressed. */
const keepFocus = (event: MouseEvent): void => event.preventDefault();

export function Composer({ box, draft, onSend }: ComposerProps): ReactNode {
  const t = useStrings(strings);
  const session = useSession();
  const { text, replyTo } = useStore(draft);
  const completions = useCompletions(box, text, change);
  const hasMouse = useMedia("(pointer: fine)");
  const storageFailed = useStorageFailed();
  const online = useStore(session.connection, ({ state }) => state === "online");
  /** The text that is on its way to being stored, and so is still at the start of the box. */
  const sending = useRef("");
  const [waiting, setWaiting] = useState(false);
  const length = text.length > LIMITS.message ? [...text.trim()].length : text.length;
  const tooLong = length > LIMITS.message;

  async function send(): Promise<void> {
    const typed = draft.getState().text;
    const fresh = typed.slice(sending.current.length).trim();
    const isBareCommand = commandIn(fresh) && !/\s/.test(fresh);
    if (!fresh || tooLong || isBareCommand) return;
    const stored = session.queue.add(fresh, replyTo);
    sending.current = typed;
    session.presence.setTyping(false);
    draft.setState({ replyTo: undefined });
    setWaiting(true);
    onSend();
    await stored;
    // The person may have typed on, or sent more, in the meantime.
    if (sending.current === typed) draft.setState((now) => ({ text: now.text.slice(typed.length) }));
    if (sending.current === typed) sending.current = "";
    setWaiting(sending.current !== "");
  }

  function change(next: string): void {
    if (!next.startsWith(sending.current)) sending.current = "";
    draft.setState({ text: next });
    session.presence.setTyping(next !== "");
  }

  function breakLine(): void {
    if (!box.current) return;
    box.current.setRangeText("\n", box.current.selectionStart, box.current.selectionEnd, "end");
    change(box.current.value);
  }

  function press(event: KeyboardEvent): void {
    if (isComposing(event) || completions.press(event)) return;
    if (event.key === "Escape") draft.setState({ replyTo: undefined });
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    void send();
  }

  const unstored = waiting && storageFailed && !online;
  const problem = tooLong ? t.tooLong(length, LIMITS.message) : unstored && t.notStored;
  return (
    <div className="mx-3 mb-3 shrink-0 rounded-xl border border-line-strong/60 bg-raised shadow-card has-[textarea:focus]:border-accent has-[textarea:focus]:ring-1 has-[textarea:focus]:ring-accent">
      {replyTo && (
        <div className="flex items-center gap-2 border-b py-1 pr-1.5 pl-3 text-xs">
          <span className="shrink-0 text-muted">{t.replyingTo}</span>
          <Quote message={replyTo} />
          <IconButton
            icon={X}
            size="sm"
            label={t.cancelReply}
            className="ml-auto"
            onClick={() => draft.setState({ replyTo: undefined })}
          />
        </div>
      )}
      {completions.hints}
      <div className="flex items-end gap-1 pr-1.5">
        <GrowingBox
          {...completions.boxProps}
          ref={box}
          aria-label={t.message}
          placeholder={t.placeholder}
          dir="auto"
          enterKeyHint="send"
          autoFocus={hasMouse}
          value={text}
          onChange={({ target }) => change(target.value)}
          onKeyDown={press}
        />
        {/* A phone's keyboard has no Shift+Enter. */}
        {!hasMouse && text !== "" && (
          <IconButton
            icon={CornerDownLeft}
            label={t.newLine}
            className="mb-1.5"
            onMouseDown={keepFocus}
            onClick={breakLine}
          />
        )}
        <IconButton
          icon={ArrowUp}
          variant="primary"
          label={t.send}
          className="mb-1.5"
          disabled={text.trim() === "" || tooLong}
          onMouseDown={keepFocus}
          onClick={() => void send()}
        />
      </div>
      {problem && (
        <p role="alert" className="px-3 pb-2 text-xs text-danger">
          {problem}
        </p>
      )}
    </div>
  );
}
