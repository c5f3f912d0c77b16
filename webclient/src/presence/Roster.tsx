import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useStrings } from "../i18n";
import { shownAs } from "../people/members";
import { strings as peopleStrings } from "../people/strings";
import { Verified } from "../people/Verified";
import { usePreferences } from "../preferences";
import { useRoom, useView } from "../room/useRoom";
import { useSession } from "../room/useSession";
import { ListingNote } from "../team/RoomListing";
import { Avatar, Popover, usePhone } from "../ui";
import { strings } from "./strings";
import { useAgent } from "./useAgent";

const MOST_AWAY_SHOWN = 100;

interface Named {
  member: string;
  name: string;
}

/** The faces of those who are here, which open into the whole roster. */
export function Roster(): ReactNode {
  const t = useStrings(strings);
  const { me } = useRoom();
  const name = usePreferences((preferences) => preferences.name);
  const members = useView((snapshot) => snapshot.members);
  // The room's name for a member tells namesakes apart, and two members who are joined are one person.
  const byMember = new Map<string, Named>();
  for (const person of [{ member: me, name }, ...useStore(useSession().presence.people)]) {
    const member = shownAs(members, person.member);
    byMember.set(member, { member, name: members.get(member)?.name ?? person.name });
  }
  const here = [...byMember.values()];
  const online = useStore(useSession().connection, ({ state }) => state === "online");
  const faces = here.slice(0, usePhone() ? 2 : 5);
  const button = (
    <button
      type="button"
      aria-label={online ? t.rosterButton(here.length) : t.roster}
      className="flex h-9 items-center rounded-lg pr-1.5 pl-3 hover:bg-sunken"
    >
      {faces.map((person) => (
        <span key={person.member} className="-ml-1 flex rounded-full ring-2 ring-surface">
          <Avatar {...person} size={26} />
        </span>
      ))}
      {here.length > faces.length && (
        <span
          data-more={`+${here.length - faces.length}`}
          className="ml-1 text-xs font-medium text-muted before:content-[attr(data-more)]"
        />
      )}
    </button>
  );
  return (
    <Popover button={button} label={t.roster}>
      <Everyone here={here} online={online} />
    </Popover>
  );
}

function Everyone({ here, online }: { here: Named[]; online: boolean }): ReactNode {
  const t = useStrings(strings);
  const agent = useAgent();
  const present = new Set(here.map(({ member }) => member));
  const away = [...useView((snapshot) => snapshot.members).values()]
    .filter(({ id, joinedTo }) => !joinedTo && !present.has(id))
    .map(({ id, name }) => ({ member: id, name }));
  return (
    <div tabIndex={0} className="flex max-h-[70dvh] w-72 max-w-[80vw] flex-col gap-3 overflow-auto">
      <People heading={t.here} people={here} />
      <div className="flex gap-2.5 rounded-lg bg-sunken p-2.5">
        <Sparkles aria-hidden size={18} className="mt-0.5 shrink-0 text-accent" />
        <div className="min-w-0 wrap-anywhere">
          <p className="font-medium">{agent.status}</p>
          <p className="mt-0.5 text-xs text-muted">{agent.privacy}</p>
          {agent.problem && <p className="mt-1 text-xs text-warn">{agent.problem}</p>}
          {agent.slow && <p className="mt-1 text-xs text-warn">{t.slowWhy}</p>}
        </div>
      </div>
      <ListingNote />
      {away.length > 0 && (
        <People heading={online ? t.away : t.othersUnknown} people={away.slice(0, MOST_AWAY_SHOWN)} />
      )}
      {away.length > MOST_AWAY_SHOWN && <p className="text-muted">{t.more(away.length - MOST_AWAY_SHOWN)}</p>}
    </div>
  );
}

function People({ heading, people }: { heading: string; people: Named[] }): ReactNode {
  const t = useStrings(strings);
  const { unverified } = useStrings(peopleStrings);
  const { me } = useRoom();
  const members = useView((snapshot) => snapshot.members);
  return (
    <div>
      <h2 className="mb-1 text-xs font-medium text-muted">{heading}</h2>
      <ul aria-label={heading}>
        {people.map((person) => (
          <li key={person.member} className="flex items-center gap-2.5 py-1">
            <Avatar {...person} size={26} />
            <bdi className="truncate">{person.name}</bdi>
            <Verified member={person.member} />
            {members.has(person.member) && !members.get(person.member)?.verified && (
              <span className="text-xs text-muted">{unverified}</span>
            )}
            {person.member === shownAs(members, me) && <span className="text-xs text-muted">({t.you})</span>}
          </li>
        ))}
      </ul>
    </div>
  );
}
