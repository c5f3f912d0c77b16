import { BookOpenText, SearchX, UsersRound } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { type Query, useAddressQuery } from "../app/useAddressQuery";
import { useAnswer } from "../app/useAnswer";
import { Frame } from "../home/Frame";
import { useStrings } from "../i18n";
import { searchable } from "../search";
import { useWorkingKey } from "../serverKey";
import { Badge, Button, Empty, Field } from "../ui";
import { Checkbox } from "../ui/Checkbox";
import { SearchBox } from "../ui/SearchBox";
import { type Decision, type LogQuery, type OpenAction, type Page, searchActions, searchDecisions } from "./client";
import { useLogByKey, useLogToken } from "./credentials";
import { ActionLine, DecisionLine } from "./lines";
import { useTeamToken } from "./link";
import { EnterTeamLinkButton } from "./LinkDialogs";
import { LogFailure } from "./LogFailure";
import { strings } from "./strings";

const FILTERS = ["q", "status", "person", "from", "to", "room"] as const;
const PAGE_SIZE = "30";

/** The team's decisions and open actions. The address holds the list that is shown, the search and the filters. */
export function LogPage(): ReactNode {
  const t = useStrings(strings);
  const { token, byKey } = useLogToken();
  const [team, key] = [useTeamToken(), useWorkingKey()];
  const { typed, search, change } = useAddressQuery();
  return (
    <Frame title={t.log}>
      <main className="mx-auto flex max-w-5xl flex-col gap-4 px-5 pt-4 pb-16">
        <div>
          <h1 className="text-xl font-bold tracking-tight md:text-3xl">{t.log}</h1>
          <p className="mt-1.5 text-muted">{byKey ? t.byKey : t.logIntro}</p>
        </div>
        {token ? (
          <>
            <Filters typed={typed} change={change} />
            {team && key && (
              <Checkbox
                label={t.useKey}
                checked={byKey}
                onChange={({ target }) => useLogByKey.setState(target.checked)}
              />
            )}
            <Results search={search} token={token} byKey={byKey} />
          </>
        ) : (
          <Empty icon={UsersRound} title={t.needLink}>
            <p className="mb-3">{t.needLinkWhy}</p>
            <EnterTeamLinkButton variant="primary" />
          </Empty>
        )}
      </main>
    </Frame>
  );
}

function Filters({ typed, change }: { typed: Query; change: (changes: Query) => void }): ReactNode {
  const t = useStrings(strings);
  const actions = typed.list === "actions";
  const bound = (name: string): { value: string; onChange: (event: { target: { value: string } }) => void } => ({
    value: typed[name] ?? "",
    onChange: ({ target }) => change({ [name]: target.value }),
  });
  return (
    <div role="search" className="flex flex-col gap-3 print:hidden">
      <div role="group" aria-label={t.lists} className="flex gap-1">
        <Button variant="ghost" aria-pressed={!actions} onClick={() => change({ list: "" })}>
          {t.decisions}
        </Button>
        <Button variant="ghost" aria-pressed={actions} onClick={() => change({ list: "actions", status: "" })}>
          {t.actions}
        </Button>
      </div>
      <SearchBox
        label={actions ? t.searchActions : t.searchDecisions}
        value={typed.q ?? ""}
        onChange={(q) => change({ q })}
      />
      <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
        <div className={actions ? "col-span-2" : undefined}>
          <Field label={t.person}>
            <input {...bound("person")} dir="auto" maxLength={100} autoComplete="off" />
          </Field>
        </div>
        {!actions && (
          <Field label={t.status}>
            <select {...bound("status")}>
              <option value="">{t.anyStatus}</option>
              {Object.entries(t.statuses).map(([status, name]) => (
                <option key={status} value={status}>
                  {name}
                </option>
              ))}
            </select>
          </Field>
        )}
        <Field label={t.from}>
          <input {...bound("from")} type="date" max="9999-12-31" />
        </Field>
        <Field label={t.to}>
          <input {...bound("to")} type="date" max="9999-12-31" />
        </Field>
      </div>
      {FILTERS.some((name) => name !== "q" && typed[name]) && (
        <div className="flex flex-wrap items-center gap-2">
          {typed.room && <Badge tone="accent">{t.oneRoom}</Badge>}
          <Button size="sm" onClick={() => change({ status: "", person: "", from: "", to: "", room: "" })}>
            {t.clear}
          </Button>
          {(typed.from || typed.to) && <p className="text-xs text-muted">{t.undated}</p>}
        </div>
      )}
    </div>
  );
}

interface Lines extends Page {
  decisions?: Decision[];
  actions?: OpenAction[];
  filtered: boolean;
}

/** Reads the first `pages` pages. A refresh reads them all again, so that what has left the log leaves the screen. */
async function readLines(search: string, pages: number, token: string): Promise<Lines> {
  const address = new URLSearchParams(search);
  const filters: LogQuery = Object.fromEntries(FILTERS.map((name) => [name, searchable(address.get(name))]));
  const read = address.get("list") === "actions" ? searchActions : searchDecisions;
  let lines: Lines = { total: 0, filtered: Object.values(filters).some(Boolean) };
  for (let count = 0; count === 0 || (count < pages && lines.next); count++) {
    const page = await read({ ...filters, limit: PAGE_SIZE, page: lines.next }, token);
    const more =
      "actions" in page
        ? { actions: [...(lines.actions ?? []), ...page.actions] }
        : { decisions: [...(lines.decisions ?? []), ...page.decisions] };
    lines = { filtered: lines.filtered, ...page, ...more };
  }
  return lines;
}

function Results({ search, token, byKey }: { search: string; token: string; byKey: boolean }): ReactNode {
  const t = useStrings(strings);
  const [extent, setExtent] = useState({ search, pages: 1 });
  const pages = extent.search === search ? extent.pages : 1;
  const ask = useCallback(() => readLines(search, pages, token), [search, pages, token]);
  const { value: lines, error, busy, askAgain } = useAnswer(ask, ({ unread }) => !!unread);
  if (error) return <LogFailure error={error} offline={t.offlineWhy} onRetry={askAgain} />;
  return (
    <section aria-busy={busy} className="rounded-2xl border bg-surface p-2 shadow-card">
      <p role="status" className="px-3 py-2 text-muted">
        {lines ? (lines.actions ? t.actionCount : t.decisionCount)(lines.total) : t.loading}
        {!!lines?.unread && `. ${t.unread(lines.unread)}`}
      </p>
      {lines?.decisions?.some(({ status }) => status === "proposed") && (
        <p className="px-3 pb-2 text-xs text-muted">{t.proposedWhy}</p>
      )}
      <ul>
        {lines?.decisions?.map((each) => (
          <DecisionLine key={each.path} decision={each} />
        ))}
        {lines?.actions?.map((each) => (
          <ActionLine key={each.room + each.id} action={each} />
        ))}
      </ul>
      {lines?.total === 0 &&
        !lines.unread &&
        (lines.filtered ? (
          <Empty icon={SearchX} title={t.noMatch}>
            {byKey ? t.noMatchByKeyWhy : t.noMatchWhy}
          </Empty>
        ) : (
          <Empty icon={BookOpenText} title={lines.actions ? t.noActions : t.noDecisions}>
            {!byKey && t.emptyWhy}
          </Empty>
        ))}
      {lines?.next && (
        <Button className="m-3" aria-disabled={busy} onClick={() => busy || setExtent({ search, pages: pages + 1 })}>
          {t.more}
        </Button>
      )}
    </section>
  );
}
