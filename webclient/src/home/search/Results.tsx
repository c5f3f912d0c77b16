import { type ReactNode, useCallback, useState } from "react";
import { Link } from "wouter";
import { strings as appStrings } from "../../app/strings";
import { useAnswer } from "../../app/useAnswer";
import { useStrings } from "../../i18n";
import { searchActions, searchDecisions } from "../../team/client";
import { useLogToken } from "../../team/credentials";
import { ActionLine, DecisionLine, StatusBadge } from "../../team/lines";
import { EnterTeamLinkButton } from "../../team/LinkDialogs";
import { strings as teamStrings } from "../../team/strings";
import { LogFailure } from "../../team/LogFailure";
import { Badge, Button } from "../../ui";
import { Card } from "../Card";
import { strings } from "../strings";
import type { Found } from "./useDeviceSearch";

const ROOMS_AT_A_TIME = 10;
const OUTCOMES_AT_FIRST = 3;
const FROM_THE_LOG = { decisions: "8", actions: "3" };

/** `unread` is how many rooms are still to be read. */
export function DeviceResults({ found, unread }: { found: Found[]; unread: number }): ReactNode {
  const t = useStrings(strings);
  const { more } = useStrings(teamStrings);
  const [shown, setShown] = useState(ROOMS_AT_A_TIME);
  return (
    <Card heading={t.onDevice}>
      <p role="status" className="px-3 pb-2 text-muted">
        {t.roomsFound(found.length)} {unread > 0 && t.stillReading(unread)}
      </p>
      <ul>
        {found.slice(0, shown).map((each) => (
          <FoundRoom key={each.room.id} {...each} />
        ))}
      </ul>
      {found.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + ROOMS_AT_A_TIME)}>
          {more}
        </Button>
      )}
    </Card>
  );
}

function FoundRoom({ room, outcomes }: Found): ReactNode {
  const t = useStrings(strings);
  const { untitled } = useStrings(appStrings);
  const [all, setAll] = useState(false);
  return (
    <li className="border-t py-1.5">
      <Link
        href={`/r/${room.id}`}
        className="flex items-center gap-2 rounded-xl px-3 py-1.5 font-semibold hover:bg-sunken"
      >
        <bdi className="truncate">{room.title || untitled}</bdi>
        {room.ended && <Badge tone="danger">{t.ended[room.ended]}</Badge>}
      </Link>
      <ul>
        {(all ? outcomes : outcomes.slice(0, OUTCOMES_AT_FIRST)).map(({ id, kind, text, detail }) => (
          <li key={id}>
            <Link
              href={`/r/${room.id}?item=${encodeURIComponent(id)}`}
              className="block rounded-xl px-3 py-1.5 wrap-anywhere hover:bg-sunken"
            >
              <span className="line-clamp-3">
                {kind === "action" ? <Badge>{t.action}</Badge> : <StatusBadge status={kind} />} <bdi>{text}</bdi>
              </span>
              {detail && <bdi className="mt-0.5 line-clamp-2 text-xs text-muted">{detail}</bdi>}
            </Link>
          </li>
        ))}
      </ul>
      {!all && outcomes.length > OUTCOMES_AT_FIRST && (
        <Button variant="ghost" size="sm" className="ml-1" onClick={() => setAll(true)}>
          {t.showAll(outcomes.length)}
        </Button>
      )}
    </li>
  );
}

/** The first of the log's results. `query` is empty until the person pauses in their typing. */
export function LogResults({ query }: { query: string }): ReactNode {
  const t = useStrings(strings);
  const team = useStrings(teamStrings);
  const { token, byKey } = useLogToken();
  const ask = useCallback(async () => {
    if (!token || !query) return undefined;
    return Promise.all([
      searchDecisions({ q: query, limit: FROM_THE_LOG.decisions }, token),
      searchActions({ q: query, limit: FROM_THE_LOG.actions }, token),
    ]);
  }, [query, token]);
  const { value, error, busy, askAgain } = useAnswer(ask, (pages) => !!pages?.[0].unread);
  if (!token) {
    return (
      <Card heading={t.inLog}>
        <p className="px-3 text-muted">{t.logNeedsLink}</p>
        <EnterTeamLinkButton className="m-3" />
      </Card>
    );
  }
  const [decisions, actions] = value ?? [];
  const address = `/log?q=${encodeURIComponent(query)}`;
  const seeAll = "block rounded-xl px-3 py-2 font-medium text-accent hover:bg-sunken";
  return (
    <Card heading={t.inLog}>
      {error ? (
        <LogFailure error={error} offline={t.logOffline} onRetry={askAgain} />
      ) : (
        <p role="status" className="px-3 pb-2 text-muted">
          {decisions && actions
            ? `${team.decisionCount(decisions.total)}, ${team.actionCount(actions.total)}.`
            : team.loading}{" "}
          {!!decisions?.unread && team.unread(decisions.unread)} {byKey && t.logByKey}
        </p>
      )}
      <ul aria-busy={busy}>
        {decisions?.decisions.map((each) => (
          <DecisionLine key={each.path} decision={each} />
        ))}
      </ul>
      {decisions?.next && (
        <Link href={address} className={seeAll}>
          {t.seeAll(team.decisionCount(decisions.total))}
        </Link>
      )}
      <ul aria-busy={busy}>
        {actions?.actions.map((each) => (
          <ActionLine key={each.room + each.id} action={each} />
        ))}
      </ul>
      {actions?.next && (
        <Link href={`${address}&list=actions`} className={seeAll}>
          {t.seeAll(team.actionCount(actions.total))}
        </Link>
      )}
    </Card>
  );
}
