import { base64urlnopad } from "@scure/base";
import { type ReactNode, useEffect, useState } from "react";
import { create } from "zustand";
import { useRequest } from "../app/useRequest";
import { useStrings } from "../i18n";
import { usePreferences } from "../preferences";
import { useRooms } from "../rooms";
import { CopyButton, FormDialog, toast } from "../ui";
import { becomePerson, syncDevices } from "./devices";
import { SECRET_BYTES, usePerson } from "./identity";
import { personalLink } from "./PersonalLink";
import { fetchList, type RoomList } from "./roomList";
import { strings } from "./strings";

/** The secret of a personal link that has been opened, until the person says what to do with it. */
const useOffered = create<string | undefined>(() => undefined);

function isSecret(text: string): boolean {
  try {
    return base64urlnopad.decode(text).length === SECRET_BYTES;
  } catch {
    return false;
  }
}

export function offerPersonalLink(secret: string): void {
  const t = strings[usePreferences.getState().language];
  if (!isSecret(secret)) return toast(t.brokenLink);
  if (secret !== usePerson.getState().secret) return useOffered.setState(secret, true);
  toast(t.alreadyYou);
  syncDevices().catch(() => undefined); // The next change or visit tries again.
}

/** Asks before a personal link replaces this browser's identity. */
export function OpenedLinkDialog(): ReactNode {
  const secret = useOffered();
  return secret && <Question key={secret} secret={secret} />;
}

function Question({ secret }: { secret: string }): ReactNode {
  const t = useStrings(strings);
  const [before] = useState(() => ({
    name: usePreferences.getState().name,
    link: personalLink(usePerson.getState().secret),
    inUse: Object.values(useRooms.getState().rooms).some((room) => room?.visitedAt),
  }));
  const [list, setList] = useState<RoomList>();
  const { busy, failure, run } = useRequest(t.noWorkingRoom);
  useEffect(() => run(async () => setList((await fetchList(secret)).list)), [run, secret]);
  const close = (): void => useOffered.setState(undefined, true);

  function submit(form: FormData): void {
    const isNew = usePerson.getState().secret !== secret;
    run(() => (isNew ? becomePerson(secret, form.get("who") === "same") : syncDevices()).then(close));
  }

  const rooms = Object.values(list?.rooms ?? {}).filter(({ token }) => token).length;
  return (
    <FormDialog
      title={t.continueAs(list?.name.text)}
      action={t.continue}
      disabled={busy}
      onClose={close}
      onSubmit={submit}
    >
      {list && <p className="text-muted">{rooms > 0 ? t.linkBrings(rooms) : t.linkBringsNothing}</p>}
      <p className="text-muted">{t.onlyYourOwn}</p>
      {before.inUse && (
        <>
          <fieldset className="flex min-w-0 flex-col gap-2">
            <legend className="mb-2 font-medium wrap-anywhere">{t.replaces(before.name)}</legend>
            {(["same", "other"] as const).map((who) => (
              <label key={who} className="flex gap-2.5 rounded-lg border p-3">
                <input type="radio" name="who" value={who} required className="mt-0.5 size-4 shrink-0" />
                {t.who[who]}
              </label>
            ))}
          </fieldset>
          <CopyButton text={before.link}>{t.copyOldLink}</CopyButton>
        </>
      )}
      {failure}
    </FormDialog>
  );
}
