import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api";
import { useRequest } from "../app/useRequest";
import { LIMITS } from "../core/types";
import { LANGUAGE_NAMES, useLanguage, useStrings } from "../i18n";
import { Button, Field, fieldText } from "../ui";
import { enterNewRoom, LinkOrKeyField, ListedField } from "./newRoom";
import { strings } from "./strings";

export function CreateRoom(): ReactNode {
  const t = useStrings(strings);
  const language = useLanguage();
  const { busy, failure, run } = useRequest(t.wrongLinkOrKey);

  function create(form: FormData): Promise<void> {
    const title = fieldText(form, "title");
    return enterNewRoom(form, async (token, listed) => ({
      title,
      ...(await api.createRoom(token, title, fieldText(form, "language"), listed)),
    }));
  }

  return (
    <form
      className="flex flex-col gap-4 rounded-2xl border bg-surface p-5 shadow-card"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        run(() => create(form));
      }}
    >
      <h2 className="text-base font-semibold">{t.newRoom}</h2>
      <Field label={t.title}>
        <input
          name="title"
          required
          pattern=".*\S.*"
          maxLength={LIMITS.title}
          placeholder={t.titleExample}
          autoComplete="off"
        />
      </Field>
      <LinkOrKeyField />
      <ListedField />
      {failure}
      <div className="flex items-end justify-between gap-3">
        <div className="w-36">
          <Field label={t.language}>
            <select key={language} name="language" defaultValue={language}>
              {Object.entries(LANGUAGE_NAMES).map(([code, name]) => (
                <option key={code} value={code} lang={code}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
        </div>
        <Button type="submit" variant="primary" size="lg" icon={Plus} disabled={busy}>
          {t.create}
        </Button>
      </div>
    </form>
  );
}
