package transcript

import (
	"cmp"
	"iter"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Room is the room's own entry. It is dated by the first message that has a date.
func (t *Transcript) Room() graphcore.Room {
	room := graphcore.Room{Title: graphcore.Prefix(t.Title, graphcore.MaxTitleLength), Language: t.Language}
	for _, m := range t.Messages {
		if room.CreatedAt = m.SentAt; m.SentAt != 0 {
			break
		}
	}
	return room
}

// Entries gives the room's own entry first, then its members and messages, and
// last a mark for each message that starts with a command such as #agreed.
// Clocks rise with each message, which keeps the file's order and keeps
// repeated lines apart.
func (t *Transcript) Entries() []graphcore.Entry {
	entries := append(make([]graphcore.Entry, 0, len(t.Messages)+16), t.Room().Entry())
	members := map[string]string{}
	ids := make([]string, len(t.Messages))
	clock := int64(0)
	for i, m := range t.Messages {
		speaker := cmp.Or(m.account, strings.ToLower(m.Speaker))
		if members[speaker] == "" {
			members[speaker] = graphcore.EntryID("speaker\n" + speaker)
			entries = append(entries, graphcore.Member{Name: graphcore.Prefix(m.Speaker, graphcore.MaxNameLength)}.Entry(members[speaker]))
		}
		message := graphcore.Message{Author: members[speaker], SentAt: m.SentAt}
		if m.ReplyTo > 0 {
			message.ReplyTo = ids[m.ReplyTo-1]
		}
		for part := range parts(m.Text) {
			clock = max(clock+1, m.SentAt)
			message.Clock, message.Text = clock, part
			entry := message.Entry()
			entries = append(entries, entry)
			if ids[i] == "" {
				ids[i] = entry.ID()
			}
		}
	}
	return append(entries, graphcore.MarkCommands(entries)...)
}

// parts cuts a text that is too long for one message, at the end of a line, a
// sentence or a word where there is one.
func parts(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			part := graphcore.Prefix(text, graphcore.MaxMessageLength)
			if len(part) < len(text) {
				for _, end := range []string{"\n", ". ", " "} {
					if at := strings.LastIndex(part, end); at > len(part)/2 {
						part = part[:at+len(end)]
						break
					}
				}
			}
			text = strings.TrimSpace(text[len(part):])
			if !yield(strings.TrimSpace(part)) {
				return
			}
		}
	}
}
