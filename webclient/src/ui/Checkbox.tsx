import { type ComponentProps, type ReactNode, useId } from "react";

interface CheckboxProps extends ComponentProps<"input"> {
  label: string;
  hint?: string;
}

export function Checkbox({ label, hint, ...props }: CheckboxProps): ReactNode {
  const id = useId();
  return (
    <div>
      <label className="flex min-h-6 cursor-pointer items-start gap-2.5 font-medium">
        <input
          type="checkbox"
          aria-describedby={hint && id}
          {...props}
          className="mt-0.5 size-4 shrink-0 accent-accent"
        />
        {label}
      </label>
      {hint && (
        <p id={id} className="pl-6.5 text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}
