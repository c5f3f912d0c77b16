import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useStrings } from "../i18n";
import { Button, Empty } from "../ui";
import { strings } from "./strings";

/** Stands in for a page or a panel that has thrown. */
export function Crashed({ error }: { error: unknown }): ReactNode {
  const t = useStrings(strings);
  return (
    <Empty icon={TriangleAlert} title={t.crashed}>
      <p role="alert">{t.crashedWhy}</p>
      <p className="my-3 font-mono text-xs wrap-anywhere">{String(error)}</p>
      <Button onClick={() => location.reload()}>{t.reload}</Button>
    </Empty>
  );
}
