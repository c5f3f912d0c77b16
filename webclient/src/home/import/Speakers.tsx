import { type ReactNode, useId, useState } from "react";
import { useStrings } from "../../i18n";
import { Badge, Button } from "../../ui";
import type { Correction, Options, Summary } from "./requests";
import { strings } from "./strings";

const SHOWN_AT_FIRST = 8;
/** Every row lists the speakers to join, so a long list would make the dialog slow. */
const MAX_JOIN_TARGETS = 60;

interface SpeakersProps {
  /** The summary before any correction, so that a row stays while it is corrected. */
  summary: Summary;
  corrections: Options["corrections"];
  /** Undefined takes the correction back. */
  onCorrect: (name: string, correction?: Correction) => void;
}

/** Lists the speakers, and lets a person join two, or say who is a speaker and who is not. */
export function Speakers({ summary, corrections, onCorrect }: SpeakersProps): ReactNode {
  const t = useStrings(strings);
  const { speakers, labels } = summary;
  const [all, setAll] = useState(false);
  const shown = speakers.filter(({ doubtful }, i) => all || doubtful || i < SHOWN_AT_FIRST);
  const busiest = [...speakers].sort((a, b) => b.messages - a.messages).slice(0, MAX_JOIN_TARGETS);

  return (
    <section className="flex flex-col gap-2">
      <h3 className="font-medium">{t.speakers}</h3>
      {shown.map(({ name, messages, doubtful }) => (
        <Row
          key={name}
          name={name}
          note={doubtful ? <Badge tone="warn">{t.doubtful}</Badge> : t.messages(messages)}
          value={corrections.get(name) ?? "speaker"}
          onChange={(value) => onCorrect(name, value === "speaker" ? undefined : value)}
        >
          {busiest
            .map((other) => other.name)
            .filter((other) => other !== name && (!corrections.has(other) || corrections.get(name) === `join=${other}`))
            .map((other) => (
              <option key={other} value={`join=${other}`}>
                {t.sameAs(other)}
              </option>
            ))}
        </Row>
      ))}
      {speakers.length > SHOWN_AT_FIRST && (
        <Button size="sm" className="self-start" aria-pressed={all} onClick={() => setAll(!all)}>
          {t.showAll(speakers.length)}
        </Button>
      )}
      {labels && (
        <details>
          <summary className="cursor-pointer py-1 text-muted">{t.labels(labels.length)}</summary>
          <div className="mt-1 flex flex-col gap-2">
            {labels.map((name) => (
              <Row
                key={name}
                name={name}
                value={corrections.get(name) ?? "not-speaker"}
                onChange={(value) => onCorrect(name, value === "speaker" ? value : undefined)}
              />
            ))}
          </div>
        </details>
      )}
    </section>
  );
}

interface RowProps {
  name: string;
  note?: ReactNode;
  value: Correction;
  onChange: (value: Correction) => void;
  /** Options besides being a speaker or not. */
  children?: ReactNode;
}

function Row({ name, note, value, onChange, children }: RowProps): ReactNode {
  const t = useStrings(strings);
  const id = useId();
  return (
    <div className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)] items-center gap-3 sm:grid-cols-2">
      <div>
        <label htmlFor={id} className="block wrap-anywhere">
          <bdi>{name}</bdi>
        </label>
        <span id={`${id}-note`} className="text-xs text-muted">
          {note}
        </span>
      </div>
      <select
        id={id}
        aria-describedby={`${id}-note`}
        className="field"
        value={value}
        onChange={({ target }) => onChange(target.value as Correction)}
      >
        <option value="speaker">{t.isSpeaker}</option>
        <option value="not-speaker">{t.notSpeaker}</option>
        {children}
      </select>
    </div>
  );
}
