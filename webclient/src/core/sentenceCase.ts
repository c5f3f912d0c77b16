/** The first letter of an opening word that is all in lower case: not of "iOS", "k8s", "main.go" or "get_user". */
const OPENING = /^[¿¡"“«]?\p{Ll}(?=[\p{Ll}'’]*[,?]?(?: |$))/u;

export function sentenceCase(text: string): string {
  return text.replace(OPENING, (opening) => opening.toUpperCase());
}
