import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { api, ApiError, type Choice } from "../../api";
import { useRequest } from "../../app/useRequest";
import { LIMITS } from "../../core/types";
import { useStrings } from "../../i18n";
import { useLogToken, withTeamLinkOrKey } from "../../team/credentials";
import { Field, fieldText, FormDialog, isComposing, usePhone } from "../../ui";
import { enterNewRoom, LinkOrKeyField, ListedField } from "../newRoom";
import { strings as homeStrings } from "../strings";
import { Contents, Overview } from "./Contents";
import { type Correction, importFile, type Options, type Preview, previewFile } from "./requests";
import { Speakers } from "./Speakers";
import { strings } from "./strings";

/** What is to be imported. Pasted text can still be edited. */
export type Source = File | { text: string };

const NO_OPTIONS: Options = { corrections: new Map() };

/** Shows how the server reads a file, takes corrections, and only then makes a room of it. */
export function ImportDialog({ source, onClose }: { source: Source; onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const { wrongLinkOrKey } = useStrings(homeStrings);
  const [reading, importing] = [useRequest(wrongLinkOrKey), useRequest(wrongLinkOrKey)];
  const phone = usePhone();
  const mayImport = !!useLogToken().token;
  const [text, setText] = useState(source instanceof File ? "" : source.text);
  const [questions, setQuestions] = useState<Choice[]>([]);
  const [options, setOptions] = useState(NO_OPTIONS);
  const [previews, setPreviews] = useState<{ uncorrected: Preview; latest: Preview }>();
  // The latest request is given up when another starts, or when the dialog closes.
  const request = useRef<AbortController>(undefined);
  const file = (): File => (source instanceof File ? source : new File([text], ""));

  function nextRequest(): AbortSignal {
    request.current?.abort();
    request.current = new AbortController();
    return request.current.signal;
  }

  function read(next: Options, given = ""): void {
    const signal = nextRequest();
    setOptions(next);
    reading.run(() =>
      withTeamLinkOrKey(given, async (token) => {
        try {
          const latest = await previewFile(token, file(), next, signal);
          if (!signal.aborted) setPreviews((before) => ({ uncorrected: before?.uncorrected ?? latest, latest }));
        } catch (error) {
          if (signal.aborted) return;
          const choice = error instanceof ApiError ? error.choice : undefined;
          if (!choice || next[choice.option]) throw error;
          setQuestions((asked) => [...asked.filter(({ option }) => option !== choice.option), choice]);
        }
      }),
    );
  }

  function answer(option: Choice["option"], value: string): void {
    setPreviews(undefined);
    read({ ...options, ...NO_OPTIONS, [option]: value });
  }

  function correct(name: string, correction?: Correction): void {
    const corrections = new Map(options.corrections);
    if (correction) corrections.set(name, correction);
    else corrections.delete(name);
    read({ ...options, corrections });
  }

  function edit(edited: string): void {
    request.current?.abort();
    setText(edited);
    setPreviews(undefined);
    setQuestions([]);
    setOptions(NO_OPTIONS);
  }

  function submit(form: FormData): void {
    if (!previews) return read(options, fieldText(form, "key"));
    const { uncorrected, latest } = previews;
    // A doubtful name that was shown and left alone is a speaker.
    const confirmed = [uncorrected, latest]
      .flatMap(({ summary }) => summary?.speakers ?? [])
      .flatMap(({ name, doubtful }) => (doubtful ? [[name, "speaker"] as const] : []));
    const corrections = new Map<string, Correction>([...confirmed, ...options.corrections]);
    const final = { ...options, corrections, title: fieldText(form, "title") };
    const signal = nextRequest();
    importing.run(() =>
      enterNewRoom(form, async (token, listed) => {
        // Hanging up cannot tell whether the room was made, so a cancelled import runs on and is then deleted. A saved
        // room is the exception: deleting it would end the copies that browsers hold, so there we only hang up.
        const room = await importFile(token, file(), { ...final, listed }, latest.summary ? undefined : signal);
        if (signal.aborted && latest.summary) await api.deleteRoom(room.id, room.tokens.owner);
        signal.throwIfAborted();
        return room;
      }),
    );
  }

  const start = useEffectEvent(() => mayImport && (source instanceof File || text) && read(NO_OPTIONS));
  const stop = useEffectEvent(() => request.current?.abort());
  useEffect(() => {
    start();
    return () => stop();
  }, []);

  const summary = previews?.latest.summary;
  return (
    <FormDialog
      title={source instanceof File ? t.importing(source.name) : t.importingText}
      action={previews ? t.importAction : t.preview}
      disabled={importing.busy}
      onSubmit={submit}
      onClose={onClose}
    >
      <fieldset
        disabled={importing.busy}
        // The fields scroll by themselves, so that the buttons and any error stay in view.
        className="-mx-5 -my-1 flex max-h-[max(12rem,100dvh-12rem)] min-w-0 flex-col gap-4 overflow-y-auto px-5 py-1"
        // Enter that picks an input method's candidate must not submit the form.
        onKeyDown={(event) => event.key === "Enter" && isComposing(event) && event.preventDefault()}
      >
        {!(source instanceof File) && (
          <Field label={t.text}>
            <textarea
              required
              rows={previews ? 2 : 8}
              dir="auto"
              placeholder={t.textExample}
              value={text}
              onChange={({ target }) => edit(target.value)}
              data-autofocus
            />
          </Field>
        )}
        <LinkOrKeyField />
        {questions.map(({ option, choices }) => (
          <Field key={option} label={t[option]}>
            <select
              required
              autoFocus
              value={options[option] ?? ""}
              onChange={({ target }) => answer(option, target.value)}
            >
              <option value="" disabled>
                {t.choose}
              </option>
              {choices.map((choice) => (
                <option key={choice} value={choice}>
                  {option === "dates" && (choice === "dmy" || choice === "mdy") ? t[choice] : choice}
                </option>
              ))}
            </select>
          </Field>
        ))}
        <p role="status" className="empty:sr-only">
          {summary ? <Overview summary={summary} /> : previews ? t.savedRoom : reading.busy && t.reading}
        </p>
        {previews && (
          <Field label={t.title}>
            <input
              name="title"
              defaultValue={previews.uncorrected.title}
              maxLength={LIMITS.title}
              autoComplete="off"
              // On a phone, the keyboard would cover the preview.
              autoFocus={questions.length === 0 && !phone}
            />
          </Field>
        )}
        {previews && <ListedField />}
        {previews?.uncorrected.summary && (
          <Speakers summary={previews.uncorrected.summary} corrections={options.corrections} onCorrect={correct} />
        )}
        {summary && <Contents summary={summary} />}
      </fieldset>
      {importing.busy && <p role="status">{t.making}</p>}
      {reading.failure ?? importing.failure}
    </FormDialog>
  );
}
