/** A ref. If its element goes away with the keyboard's focus in it, the record or the dialog around it takes the focus. */
export function keepFocus(element: HTMLElement | null): () => void {
  return () => {
    if (element?.contains(document.activeElement))
      element.closest<HTMLElement>("[tabindex='0'], dialog")?.focus({ preventScroll: true });
  };
}
