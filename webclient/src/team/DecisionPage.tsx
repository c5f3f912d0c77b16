import { DoorOpen, KeyRound, LockKeyhole } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { Link, useLocation } from "wouter";
import { useAccess } from "../access";
import { useAnswer } from "../app/useAnswer";
import { Card } from "../home/Card";
import { Frame } from "../home/Frame";
import { useStrings } from "../i18n";
import { Preview } from "../record/Preview";
import { useRooms } from "../rooms";
import { useWorkingKey } from "../serverKey";
import { Button, CopyButton, Empty } from "../ui";
import { type DecisionRecord, readDecision, type Reference } from "./client";
import { useLogByKey, useLogToken } from "./credentials";
import { DecisionFacts, StatusBadge, useWayIn } from "./lines";
import { EnterTeamLinkButton } from "./LinkDialogs";
import { LogFailure } from "./LogFailure";
import { strings } from "./strings";

interface Address {
  room: string;
  id: string;
}

/** A decision's permanent address. */
export function DecisionPage({ room, id }: Address): ReactNode {
  const t = useStrings(strings);
  const { token } = useLogToken();
  const ask = useCallback(() => readDecision(room, id, token), [room, id, token]);
  const { value: record, error, busy, askAgain } = useAnswer(ask);
  return (
    <Frame title={record?.name ?? t.decision}>
      <main className="mx-auto flex max-w-3xl flex-col gap-5 px-5 pt-4 pb-16">
        {record ? (
          <Shown record={record} />
        ) : (
          <>
            <h1 className="sr-only">{t.decision}</h1>
            {busy ? (
              <p role="status" className="text-muted">
                {t.loading}
              </p>
            ) : error ? (
              <div className="flex flex-col items-center">
                <LogFailure error={error} offline={t.decisionOfflineWhy} onRetry={askAgain} />
                <OpenRoom room={room} id={id} />
              </div>
            ) : (
              <NoAccess room={room} id={id} />
            )}
          </>
        )}
      </main>
    </Frame>
  );
}

function Shown({ record }: { record: DecisionRecord }): ReactNode {
  const t = useStrings(strings);
  const wayIn = useWayIn(record.room, record.id);
  return (
    <>
      <div className="wrap-anywhere">
        <h1 dir="auto" className="mb-2 text-xl font-bold tracking-tight md:text-2xl">
          {record.name}
        </h1>
        <DecisionFacts decision={record} />
      </div>
      <div className="print:hidden">
        <div className="flex flex-wrap gap-2">
          <OpenRoom room={record.room} id={record.id} />
          <CopyButton text={location.origin + record.path}>{t.copyAddress}</CopyButton>
        </div>
        <p className="mt-2 text-xs text-muted">
          {record.listed ? t.seenByTeam : t.seenByRoom} {!wayIn && t.noWayIn}
        </p>
      </div>
      {!!record.links?.length && (
        <Card heading={t.otherRooms}>
          <ul>
            {record.links.map((link) => (
              <OtherRoom key={link.relation + link.path} link={link} />
            ))}
          </ul>
        </Card>
      )}
      <div className="rounded-2xl border bg-surface shadow-card print:border-0 print:shadow-none">
        {/* The record's own title is the decision's name, which already heads the page. */}
        <Preview markdown={record.markdown.replace(/^# .*/, `# ${t.record}`)} language="" />
      </div>
    </>
  );
}

function OtherRoom({ link }: { link: Reference }): ReactNode {
  const t = useStrings(strings);
  return (
    <li className="border-t px-3 py-2.5 wrap-anywhere">
      <p className="text-xs text-muted">{t.relations[link.relation]}</p>
      <Link href={link.path} dir="auto" className="block min-h-6 font-medium text-accent hover:underline">
        {link.name ?? t.hiddenDecision}
      </Link>
      {link.status && (
        <p className="flex items-center gap-2 text-xs text-muted">
          <StatusBadge status={link.status} />
          <bdi>{link.roomTitle}</bdi>
        </p>
      )}
    </li>
  );
}

function OpenRoom({ room, id }: Address): ReactNode {
  const t = useStrings(strings);
  const [, navigate] = useLocation();
  const wayIn = useWayIn(room, id);
  return (
    wayIn && (
      <Button variant="primary" icon={DoorOpen} onClick={() => navigate(wayIn)}>
        {t.openRoom}
      </Button>
    )
  );
}

/** What it says depends only on what this browser holds, so it does not tell whether the decision exists. */
function NoAccess({ room, id }: Address): ReactNode {
  const t = useStrings(strings);
  const { token, byKey } = useLogToken();
  const key = useWorkingKey();
  const known = useRooms(({ rooms }) => rooms[room]);
  const seesRoom = (!!useAccess(known) && !known?.ended) || byKey;
  return (
    <div role="status">
      <Empty icon={LockKeyhole} title={t.noAccess}>
        <p className="mb-3">{seesRoom ? t.noAccessInRoom : token ? t.noAccessWithLink : t.noAccessWhy}</p>
        {seesRoom ? (
          <OpenRoom room={room} id={id} />
        ) : key ? (
          <Button icon={KeyRound} onClick={() => useLogByKey.setState(true)}>
            {t.tryKey}
          </Button>
        ) : (
          !token && <EnterTeamLinkButton variant="primary" />
        )}
      </Empty>
    </div>
  );
}
