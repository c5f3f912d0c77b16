import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useStrings } from "../i18n";
import { useView } from "../room/useRoom";
import { strings } from "./strings";

/** A shield for a member whose entries are all signed. An unsigned id gets none, even once it is joined to a person. */
export function Verified({ member }: { member: string }): ReactNode {
  const t = useStrings(strings);
  const verified = useView((snapshot) => snapshot.members.get(member)?.verified);
  return (
    verified && (
      <span role="img" aria-label={t.verified} title={t.verifiedWhy} className="shrink-0 self-center text-muted">
        <ShieldCheck aria-hidden size={13} />
      </span>
    )
  );
}
