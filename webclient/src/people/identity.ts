import { ed25519 } from "@noble/curves/ed25519.js";
import { base64urlnopad } from "@scure/base";
import { nanoid } from "nanoid";
import { usePreferences } from "../preferences";
import { rememberedStore } from "../remembered";

export const SECRET_BYTES = 32;

/** Who writes from this browser. The key is made without WebCrypto's `subtle`, which plain HTTP lacks. */
export interface Person {
  /** The person's secret, in unpadded base64url. */
  secret: string;
  /** The member id that the secret signs for. It is stored because working it out takes some milliseconds. */
  member: string;
  /** This tells this browser from the person's others. */
  device: string;
  /** The unsigned member ids under which the person wrote with the first release. */
  formerIds: string[];
  /** The secrets that this browser had before it opened the person's link, by member id. They sign only their joins. */
  formerKeys?: Record<string, string>;
}

export function personOf(secret: Uint8Array, formerIds: string[]): Person {
  // The library's default tables make many keys quick, but one key four times as slow.
  ed25519.Point.BASE.precompute(1);
  const member = `key-${base64urlnopad.encode(ed25519.getPublicKey(secret))}`;
  return { secret: base64urlnopad.encode(secret), member, device: nanoid(8), formerIds };
}

export const usePerson = rememberedStore<Person>("synapse.person", {
  secret: "",
  member: "",
  device: "",
  formerIds: [],
});

/** Makes this browser's key, unless it has one. */
export function ensurePerson(): void {
  if (usePerson.getState().secret) return;
  const { member } = usePreferences.getState();
  usePerson.setState(personOf(crypto.getRandomValues(new Uint8Array(SECRET_BYTES)), member ? [member] : []));
}
