import type { ReactNode } from "react";
import type { Role } from "../api";
import { CardPage } from "../app/Explanation";
import { strings as appStrings } from "../app/strings";
import { LIMITS } from "../core/types";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { rememberRoom } from "../rooms";
import { Button, Field, fieldText } from "../ui";
import { strings } from "./strings";

export function NameField(): ReactNode {
  const t = useStrings(strings);
  const name = usePreferences((preferences) => preferences.name);
  return (
    <Field label={t.yourName} hint={t.nameHint}>
      <input
        name="name"
        defaultValue={name}
        required
        pattern=".*\S.*"
        maxLength={LIMITS.name}
        autoComplete="nickname"
        autoFocus
        data-autofocus
      />
    </Field>
  );
}

export function saveName(form: FormData): void {
  usePreferences.setState({ name: fieldText(form, "name") });
}

export function Join({ id, title, role }: { id: string; title?: string; role: Role | "key" }): ReactNode {
  const t = useStrings(strings);
  const { untitled } = useStrings(appStrings);
  return (
    <CardPage>
      <img src="/icon.svg" alt="Synapse" className="size-11" />
      <div>
        <p className="text-muted">{t.invited[role]}</p>
        <h1 dir="auto" className="mt-1 text-xl font-semibold tracking-tight wrap-anywhere">
          {title || untitled}
        </h1>
      </div>
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          saveName(new FormData(event.currentTarget));
          rememberRoom(id, { visitedAt: Date.now() });
        }}
      >
        <NameField />
        <Button type="submit" variant="primary" size="lg">
          {t.join}
        </Button>
      </form>
    </CardPage>
  );
}
