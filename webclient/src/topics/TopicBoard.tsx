import { ChevronRight, Waypoints } from "lucide-react";
import type { ReactNode } from "react";
import { VList } from "virtua";
import type { GraphNode, Suggestion } from "../core";
import { useStrings } from "../i18n";
import { List } from "../reviews";
import { NodeButton } from "../reviews/parts";
import { useRoom, useView } from "../room/useRoom";
import { Button } from "../ui";
import { strings } from "./strings";
import { TaskLine } from "./TaskLine";
import { topicsOf, type Topic } from "./topics";

/** What came of each topic of a long meeting. `onOpen` takes a topic's id, or nothing for the whole graph. */
export function TopicBoard({ onOpen }: { onOpen: (topic?: string) => void }): ReactNode {
  const t = useStrings(strings);
  const topics = useView(topicsOf);
  return (
    <section aria-label={t.topics} className="relative flex h-full flex-col">
      <div className="flex h-15 shrink-0 items-center justify-between gap-2 border-b bg-surface px-4">
        <h2 className="text-base font-semibold">{t.topics}</h2>
        <Button icon={Waypoints} onClick={() => onOpen()}>
          {t.wholeGraph}
        </Button>
      </div>
      <VList data={topics} bufferSize={1200} className="min-h-0 grow basis-0 py-1.5">
        {(topic) => (
          <div key={topic.id} className="mx-auto max-w-3xl px-3 py-1.5">
            <TopicCard topic={topic} onOpen={() => onOpen(topic.id)} />
          </div>
        )}
      </VList>
    </section>
  );
}

function TopicCard({ topic, onOpen }: { topic: Topic; onOpen: () => void }): ReactNode {
  const t = useStrings(strings);
  const { decisions, tasks, objections, open, suggestions } = topic;
  const link = ({ id }: GraphNode): ReactNode => <NodeButton id={id} />;
  return (
    <article className="flex flex-col gap-2 rounded-xl border bg-surface px-4 py-3 shadow-card">
      <h3>
        <button
          type="button"
          title={t.openTopic(topic.title)}
          onClick={onOpen}
          className="group flex w-full items-start gap-3 rounded text-left"
        >
          <bdi className="min-w-0 grow text-base/snug font-semibold wrap-anywhere group-hover:underline">
            {topic.title}
          </bdi>
          <span className="mt-0.5 flex shrink-0 items-center text-xs text-muted">
            <span className="max-sm:hidden">{t.turns(topic.from, topic.to)} ·&nbsp;</span>
            {t.cards(topic.statements)}
            <ChevronRight aria-hidden size={16} />
          </span>
        </button>
      </h3>
      <Outcomes title={t.decided} color="Decision" items={decisions} first={8} show={link} />
      <Outcomes title={t.tasks} items={tasks} first={8} show={(task) => <TaskLine task={task} />} />
      <Outcomes title={t.disputed} color="CONTRADICTS" items={objections} first={2} show={link} />
      <Outcomes title={t.open} color="Question" items={open} first={3} show={link} />
      <Outcomes title={t.toCheck} items={suggestions} first={2} show={(item) => <SuggestionLine suggestion={item} />} />
      {[decisions, tasks, objections, open, suggestions].every((list) => list.length === 0) && (
        <p className="text-xs text-muted">{t.nothingFound}</p>
      )}
    </article>
  );
}

interface OutcomesProps<T> {
  title: string;
  /** The type of node or edge whose colour the title takes. */
  color?: string;
  items: readonly T[];
  first: number;
  show: (item: T) => ReactNode;
}

function Outcomes<T>({ title, color = "Concept", items, first, show }: OutcomesProps<T>): ReactNode {
  if (items.length === 0) return null;
  return (
    <div className="grid gap-x-3 sm:grid-cols-[7rem_1fr]">
      <h4 data-type={color} className="pt-1 text-xs font-medium">
        {title}
      </h4>
      <div className="flex min-w-0 flex-col [&_ul]:gap-0.5">
        <List items={items} first={first}>
          {show}
        </List>
      </div>
    </div>
  );
}

function SuggestionLine({ suggestion }: { suggestion: Suggestion }): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  return (
    <button
      type="button"
      onClick={() => room.jumpToMessage(suggestion.sources[0]?.message ?? "")}
      className="min-h-6 rounded py-0.5 text-left wrap-anywhere text-muted hover:underline"
    >
      <span className="font-medium">{t.kind[suggestion.kind]}</span> <bdi>{suggestion.text}</bdi>
    </button>
  );
}
