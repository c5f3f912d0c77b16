import { Archive, ArrowLeft } from "lucide-react";
import { useEffect, useEffectEvent, useState, useSyncExternalStore, type ReactNode } from "react";
import type { Snapshot } from "../core";
import { useStrings } from "../i18n";
import { useMarked } from "../reviews";
import { useRoom, useSelection, useView } from "../room/useRoom";
import { strings } from "../topics/strings";
import { TopicBoard } from "../topics/TopicBoard";
import { isLongMeeting, isStatement, topicOf } from "../topics/topics";
import { Button } from "../ui";
import { Camera } from "./camera";
import { useFont } from "./face";
import { Graph, UNDER_TOOLBAR } from "./Graph";
import { inScope, type Scope } from "./scope";

/** The argument as cards and arrows. A long meeting opens on its topics, each of which leads to its own cards. */
export function GraphPanel(): ReactNode {
  const room = useRoom();
  const [chosen, choose] = useState<Scope | "topics">();
  const long = useView(isLongMeeting);
  const hasTopics = useView((snapshot) => snapshot.notes.topics.length > 0);
  const topicIsGone = useView(
    (snapshot) =>
      typeof chosen === "object" &&
      !!chosen.topic &&
      !snapshot.notes.topics.some(({ message }) => message === chosen.topic),
  );
  // Someone who is watching a debate grow keeps its cards, however long it gets.
  const messages = useView((snapshot) => snapshot.messages.length);
  const [atFirst, setAtFirst] = useState(messages);
  if (atFirst === 0 && messages > 0) setAtFirst(messages);
  if (chosen === undefined && (long || messages > atFirst + LIVE_MESSAGES)) choose(long ? "topics" : {});
  if (topicIsGone || (chosen === "topics" && !hasTopics)) choose(hasTopics ? "topics" : {});

  const selection = useSelection();
  const marked = useMarked();
  const bringIntoScope = useEffectEvent(() => {
    const snapshot = room.view.getSnapshot();
    const [id = ""] = marked;
    const item = snapshot.nodes.get(id) ?? snapshot.edges.get(id);
    if (!item || item.status === "rejected") return;
    const scope = chosen ?? {};
    if (scope !== "topics" && Object.values(inScope(snapshot, scope)).some((list) => list.some((one) => one === item)))
      return;
    const byTopic = (scope === "topics" || !!scope.topic) && (!("name" in item) || isStatement(item));
    choose({ topic: byTopic ? topicOf(snapshot, item.sources[0])?.id : undefined, aside: item.aside });
  });
  useEffect(() => bringIntoScope(), [selection]);

  return (
    <div className="relative h-full overflow-clip bg-canvas">
      {chosen === "topics" ? (
        <TopicBoard onOpen={(topic) => choose({ topic })} />
      ) : (
        <Canvas key={chosen?.topic} scope={chosen ?? {}} onScope={choose} />
      )}
    </div>
  );
}

/** After this many messages have come in, a person is taken to be following the debate. */
const LIVE_MESSAGES = 3;

interface CanvasProps {
  scope: Scope;
  onScope: (scope: Scope | "topics") => void;
}

function countSetAside(snapshot: Snapshot, topic: string | undefined): number {
  let count = 0;
  for (const { aside, sources } of snapshot.nodes.values()) {
    if (aside && (topic === undefined || topicOf(snapshot, sources[0])?.id === topic)) count++;
  }
  return count;
}

/** Nothing is laid out until the canvas is first shown. */
function Canvas({ scope, onScope }: CanvasProps): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const [camera] = useState(() => new Camera());
  const frame = useSyncExternalStore(camera.subscribe, () => camera.frame);
  const fontLoaded = useFont();
  const long = useView(isLongMeeting);
  const title = useView(({ notes }) => notes.topics.find(({ message }) => message === scope.topic)?.title);
  const setAside = useView((snapshot) => countSetAside(snapshot, scope.topic));

  function showTopics(): void {
    room.select({});
    onScope("topics");
  }

  return (
    <>
      <div ref={camera.measure} className={UNDER_TOOLBAR} />
      {frame && fontLoaded && (
        <Graph camera={camera} frame={frame} scope={scope}>
          {(long || title !== undefined) && (
            <Button icon={ArrowLeft} onClick={showTopics} className="max-w-full shadow-card">
              {t.topics} {title !== undefined && <bdi className="truncate font-normal text-muted">{title}</bdi>}
            </Button>
          )}
          {setAside > 0 && (
            <Button
              icon={Archive}
              aria-pressed={!!scope.aside}
              onClick={() => onScope({ ...scope, aside: !scope.aside })}
              className="shadow-card"
            >
              {t.setAside(setAside)}
            </Button>
          )}
        </Graph>
      )}
    </>
  );
}
