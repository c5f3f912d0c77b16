import { Shapes, Users } from "lucide-react";
import type { ReactNode } from "react";
import { EDGE_TYPES, NODE_TYPES, type EdgeType, type NodeType } from "../core";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import { Avatar, Button, Popover } from "../ui";
import type { Filters } from "./filters";
import { strings } from "./strings";
import { EdgeSample, NodeSample } from "./symbols";
import { vocabulary } from "./vocabulary";

interface FilterProps {
  filters: Filters;
  onChange: (filters: Filters) => void;
}

/** The legend, which is also the filter by type, and the filter by person. */
export function FilterBar(props: FilterProps): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  return (
    <>
      <Popover label={t.legend} anchor="bottom start" button={<Button icon={Shapes}>{t.legend}</Button>}>
        <Legend {...props} />
      </Popover>
      <Popover label={t.people} anchor="bottom start" button={<Button icon={Users}>{t.people}</Button>}>
        <People {...props} />
      </Popover>
      <div aria-hidden className="@container ml-2 min-w-0 grow max-lg:hidden">
        <div className="hidden gap-3.5 text-xs text-muted @min-[37rem]:flex">
          {NODE_TYPES.filter((type) => !props.filters.hidden.has(type)).map((type) => (
            <span key={type} className="flex items-center gap-1.5">
              <NodeSample type={type} /> {words.node[type]}
            </span>
          ))}
        </div>
      </div>
    </>
  );
}

function Legend({ filters, onChange }: FilterProps): ReactNode {
  const t = useStrings(strings);
  const words = useStrings(vocabulary);
  const choice = (type: NodeType | EdgeType, sample: ReactNode, name: string): ReactNode => (
    <Choice
      key={type}
      checked={!filters.hidden.has(type)}
      onChange={() => onChange({ ...filters, hidden: toggled(filters.hidden, type) })}
    >
      {sample} {name}
    </Choice>
  );
  return (
    <div className="grid grid-cols-[auto_auto] gap-x-2 gap-y-2">
      <Group name={t.cards}>
        {NODE_TYPES.map((type) => choice(type, <NodeSample type={type} />, words.node[type]))}
      </Group>
      <Group name={t.links}>
        {EDGE_TYPES.map((type) => choice(type, <EdgeSample type={type} />, words.edge[type]))}
      </Group>
      <p className="col-span-2 max-w-80 px-1 text-xs text-muted">{t.legendHint}</p>
    </div>
  );
}

function People({ filters, onChange }: FilterProps): ReactNode {
  const t = useStrings(strings);
  const members = useView((snapshot) => snapshot.members);
  const sorted = [...members.values()].sort((a, b) => a.name.localeCompare(b.name));
  return (
    <div className="w-60">
      <Group name={t.peopleHint}>
        {sorted.map(({ id, name }) => (
          <Choice
            key={id}
            checked={filters.people.has(id)}
            onChange={() => onChange({ ...filters, people: toggled(filters.people, id) })}
          >
            <Avatar member={id} name={name} size={20} /> <bdi className="truncate">{name}</bdi>
          </Choice>
        ))}
      </Group>
    </div>
  );
}

function Group({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="px-1 pb-1 text-xs font-medium text-muted">{name}</legend>
      {children}
    </fieldset>
  );
}

function Choice({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <label className="flex h-8 cursor-pointer items-center gap-2 rounded-lg px-1 whitespace-nowrap hover:bg-sunken">
      <input type="checkbox" checked={checked} onChange={onChange} className="size-4 shrink-0 accent-accent" />
      {children}
    </label>
  );
}

function toggled<T>(set: ReadonlySet<T>, value: T): Set<T> {
  const next = new Set(set);
  if (!next.delete(value)) next.add(value);
  return next;
}
