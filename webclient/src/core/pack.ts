import type { Entry, PackedEntries } from "./types";

const MOST_BYTES_IN_UNIT = 3;
const encoder = new TextEncoder();

/** Each field goes after its length in four bytes. The buffer is longer than the array. */
export function pack(entries: readonly Entry[]): PackedEntries {
  const units = entries.reduce(
    (sum, { section, key = "", text }) => sum + section.length + key.length + text.length,
    0,
  );
  const bytes = new Uint8Array(units * MOST_BYTES_IN_UNIT + entries.length * 3 * 4);
  const lengths = new DataView(bytes.buffer);
  let end = 0;
  for (const { section, key, text } of entries) {
    for (const field of [section, key, text]) {
      const written = field ? encoder.encodeInto(field, bytes.subarray(end + 4)).written : 0;
      lengths.setUint32(end, written, true);
      end += 4 + written;
    }
  }
  return bytes.subarray(0, end);
}
