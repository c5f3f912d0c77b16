package graphcore

import "slices"

// latestCount is more messages than a tall screen holds.
const latestCount = 40

// Latest is the end of a room's chat, with all that it takes to show it. A
// browser shows it while the room loads. Nothing in it comes from a reading.
type Latest struct {
	Room    Room         `json:"room"`
	Closed  *Closing     `json:"closed,omitempty"`
	Members []ViewMember `json:"members,omitempty"`
	// Speakers has the members who have written, in the order of their first messages.
	Speakers []string `json:"speakers,omitempty"`
	// Messages has the last messages, in order.
	Messages []LatestMessage `json:"messages,omitempty"`
	// Quoted has the earlier messages that those reply to.
	Quoted []LatestMessage `json:"quoted,omitempty"`
}

// LatestMessage is a message as its author has left it.
type LatestMessage struct {
	ID        string `json:"id"`
	Author    string `json:"author"`
	SentAt    int64  `json:"sentAt"`
	Text      string `json:"text"`
	ReplyTo   string `json:"replyTo,omitempty"`
	Late      bool   `json:"late,omitempty"`
	Edited    bool   `json:"edited,omitempty"`
	Withdrawn bool   `json:"withdrawn,omitempty"`
	Redacted  bool   `json:"redacted,omitempty"` // it has no text
}

// Latest returns the end of the chat. A view that has been given no readings
// returns the same, unless it is Waiting.
func (v *View) Latest() Latest {
	latest := Latest{Room: v.room, Closed: v.Closing(), Members: v.Members(), Speakers: v.speakers()}
	last := v.timeline.messages[max(0, v.Len()-latestCount):]
	included := map[*message]bool{}
	for _, m := range last {
		included[m] = true
		latest.Messages = append(latest.Messages, v.showLatest(m))
	}
	for _, m := range last {
		if quoted := v.messages[m.ReplyTo]; quoted != nil && quoted.arrived && addNew(included, quoted) {
			latest.Quoted = append(latest.Quoted, v.showLatest(quoted))
		}
	}
	return latest
}

// Waiting reports whether an entry is held back until the one that it follows arrives.
func (v *View) Waiting() bool { return len(v.order.waiting) > 0 }

func (v *View) showLatest(m *message) LatestMessage {
	shown := v.showMessage(m)
	return LatestMessage{m.id, m.Author, m.SentAt, m.Text, m.ReplyTo, shown.Late, shown.Edited, shown.Withdrawn, shown.Redacted}
}

func (v *View) speakers() []string {
	var firsts []*message
	for _, m := range v.members {
		if m.first != nil {
			firsts = append(firsts, m.first)
		}
	}
	slices.SortFunc(firsts, compareMessages)
	ids := make([]string, len(firsts))
	for i, m := range firsts {
		ids[i] = m.Author
	}
	return ids
}
