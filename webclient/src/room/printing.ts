/** Print shows the record alone, at its full length. */
export const UNCLIPPED = "print:block! print:h-auto! print:max-h-none! print:overflow-visible!";
