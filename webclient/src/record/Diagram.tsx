import type { ReactNode } from "react";

export function Diagram({ source }: { source: string }): ReactNode {
  return <pre>{source}</pre>;
}
