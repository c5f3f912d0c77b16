const COLORS = 8;

function hash(member: string): number {
  let sum = 0;
  for (let i = 0; i < member.length; i++) sum = (sum * 31 + member.charCodeAt(i)) % 1_000_003;
  return sum;
}

/** A member's CSS colour: the same on every screen, and readable as text in both themes. */
export function memberColor(member: string): string {
  const sum = hash(member);
  return `var(--member-${sum}, var(--color-member-${sum % COLORS}))`;
}

/**
 * CSS properties for the page that give a room's first speakers a colour each. A colour comes from the
 * member's id; whoever finds theirs taken by an earlier speaker gets the next that is free. A member who is joined to
 * another has that one's colour.
 */
export function spreadColors(
  messages: Iterable<{ author: string }>,
  members: ReadonlyMap<string, { joinedTo?: string }> = new Map(),
): Record<string, string> {
  const speakers = new Set<string>();
  const taken = new Set<number>();
  const moved: Record<string, string> = {};
  for (const [id, { joinedTo }] of members) if (joinedTo) moved[`--member-${hash(id)}`] = memberColor(joinedTo);
  for (const message of messages) {
    const author = members.get(message.author)?.joinedTo ?? message.author;
    if (taken.size === COLORS) break;
    if (speakers.has(author)) continue;
    speakers.add(author);
    const sum = hash(author);
    let color = sum % COLORS;
    while (taken.has(color)) color = (color + 1) % COLORS;
    taken.add(color);
    if (color !== sum % COLORS) moved[`--member-${sum}`] = `var(--color-member-${color})`;
  }
  return moved;
}
