import type { ReactNode } from "react";
import { useStrings } from "../../i18n";
import type { Summary } from "./requests";
import { strings } from "./strings";

const SHOWN_MESSAGES = 4;

/** Says in a sentence or two what was found and what was left out, since the details may be out of view. */
export function Overview({ summary }: { summary: Summary }): ReactNode {
  const t = useStrings(strings);
  const { messages, speakers, moreSpeakers = 0, format, leftOut } = summary;
  const found = t.found(t.messages(messages), speakers.length + moreSpeakers, t.formats[format]);
  const counts = leftOut?.map(({ reason, count }) => t.reasons[reason](count));
  return counts ? `${found} ${t.leftOut}: ${counts.join("; ")}.` : found;
}

/** Shows how a transcript starts, and what was left out of it. */
export function Contents({ summary: { first, leftOut } }: { summary: Summary }): ReactNode {
  const t = useStrings(strings);
  return (
    <>
      <section className="flex flex-col gap-2">
        <h3 className="font-medium">{t.first}</h3>
        <ol aria-label={t.first} className="flex flex-col gap-2 rounded-lg bg-sunken p-3">
          {first.slice(0, SHOWN_MESSAGES).map(({ speaker, text }, i) => (
            <li key={i} className="line-clamp-3 wrap-anywhere">
              <bdi className="font-semibold">{speaker}</bdi> <bdi>{text}</bdi>
            </li>
          ))}
        </ol>
      </section>
      <section className="flex flex-col gap-2">
        <h3 className="font-medium">{t.leftOut}</h3>
        {leftOut ? (
          <ul aria-label={t.leftOut} className="flex flex-col gap-1">
            {leftOut.map(({ reason, count, line, example }) => (
              <li key={reason}>
                {t.reasons[reason](count)}
                <span className="block truncate text-xs text-muted">
                  {line && t.line(line)}
                  {line && example && ": "}
                  <bdi>{example}</bdi>
                </span>
              </li>
            ))}
          </ul>
        ) : (
          <p className="text-muted">{t.nothingLeftOut}</p>
        )}
      </section>
    </>
  );
}
