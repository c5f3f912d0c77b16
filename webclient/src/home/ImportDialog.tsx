import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { api, ApiError, type Choice } from "../api";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { Field, fieldText, FormDialog } from "../ui";
import { enterNewRoom, KeyField } from "./newRoom";
import { strings } from "./strings";

/** Makes a room of a file. It asks only what is missing: the server key, or what the file leaves ambiguous. */
export function ImportDialog({ file, onClose }: { file: File; onClose: () => void }): ReactNode {
  const t = useStrings(strings);
  const [questions, setQuestions] = useState<Choice[]>([]);
  const { busy, failure, run } = useRequest(t.wrongKey);

  function submit(form: FormData): void {
    const answers = Object.fromEntries(questions.map(({ option }) => [option, fieldText(form, option)]));
    run(async () => {
      try {
        await enterNewRoom(form, (key) => api.importRoom(key, file, answers));
      } catch (error) {
        if (!(error instanceof ApiError) || !error.choice || error.choice.option in answers) throw error;
        setQuestions([...questions, error.choice]);
      }
    });
  }

  const start = useEffectEvent(() => usePreferences.getState().key && submit(new FormData()));
  useEffect(() => void start(), []);

  return (
    <FormDialog
      title={t.importing(file.name)}
      action={t.importAction}
      disabled={busy}
      onSubmit={submit}
      onClose={onClose}
    >
      <KeyField />
      {questions.map(({ option, choices }) => (
        <Field key={option} label={t[option]}>
          <select name={option} autoFocus>
            {choices.map((choice) => (
              <option key={choice} value={choice}>
                {option === "dates" && (choice === "dmy" || choice === "mdy") ? t[choice] : choice}
              </option>
            ))}
          </select>
        </Field>
      ))}
      {busy && (
        <p role="status" className="text-muted">
          {t.reading}
        </p>
      )}
      {failure}
    </FormDialog>
  );
}
