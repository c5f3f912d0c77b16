import { Search } from "lucide-react";
import type { ReactNode } from "react";

/** The longest query that the box takes, so that a stray paste cannot make an address too long. */
const LONGEST = 200;

interface SearchBoxProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** The box that searches a whole page. */
export function SearchBox({ label, value, onChange }: SearchBoxProps): ReactNode {
  return (
    <div className="relative">
      <Search aria-hidden size={18} className="pointer-events-none absolute top-3 left-3.5 text-muted" />
      <input
        type="search"
        dir="auto"
        aria-label={label}
        placeholder={label}
        value={value}
        maxLength={LONGEST}
        onChange={({ target }) => onChange(target.value)}
        className="field h-11 rounded-xl pl-10"
      />
    </div>
  );
}
