package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// telegramChat is the result.json of Telegram Desktop's "Export chat history".
type telegramChat struct {
	Name, Type string
	Messages   []struct {
		ID               json.Number
		Type, From, Date string
		FromID           any         `json:"from_id"`
		Unixtime         json.Number `json:"date_unixtime"`
		ReplyTo          json.Number `json:"reply_to_message_id"`
		ReplyToChat      any         `json:"reply_to_peer_id"`
		ForwardedFrom    string      `json:"forwarded_from"`
		// Text is a string, or a list of strings and formatted pieces.
		Text        any
		Photo, File string
		Poll        struct {
			Question string
			Answers  []struct{ Text string }
		}
		Reactions []ignored
	}
}

// readTelegram reads one chat, or one group from the export of a whole account.
func readTelegram(f *file) (*draft, error) {
	var export struct {
		telegramChat
		Chats struct{ List []telegramChat }
	}
	var into any = &export
	if isJSONList(f.text) {
		into = &export.Messages
	}
	if err := decode(f.text, into); err != nil {
		return nil, err
	}
	chat := export.telegramChat
	if f.jsonKeys["chats"] {
		var names []string
		groups := slices.DeleteFunc(export.Chats.List, func(c telegramChat) bool {
			return !strings.HasSuffix(c.Type, "group") && !strings.HasSuffix(c.Type, "channel")
		})
		for _, group := range groups {
			names = append(names, group.Name)
		}
		name, err := chooseChannel("Telegram", names, f.options.Channel)
		if err != nil {
			return nil, err
		}
		chat = groups[slices.Index(names, name)]
	}
	d := &draft{title: chat.Name}
	for _, m := range chat.Messages {
		// Older exports have only the local time.
		t := turn{speaker: m.From, id: m.ID.String(), sentAt: cmp.Or(unixMilliseconds(m.Unixtime.String()), isoMilliseconds(m.Date+"Z"))}
		if m.FromID != nil {
			t.account = fmt.Sprint(m.FromID)
		}
		if m.ReplyToChat == nil {
			t.parent = m.ReplyTo.String()
		}
		if m.Type == "service" {
			t.omitted = reasonNotice
		}
		pieces := []string{telegramText(m.Text) + m.Poll.Question}
		for _, answer := range m.Poll.Answers {
			pieces = append(pieces, "- "+answer.Text)
		}
		text := strings.Join(pieces, "\n")
		if m.ForwardedFrom != "" && text != "" {
			// These are another person's words, so they are marked as a quotation.
			text = "> " + m.ForwardedFrom + ": " + strings.ReplaceAll(text, "\n", "\n> ")
		}
		d.addWithExtras(t, text, min(1, len(m.Photo+m.File)), len(m.Reactions))
	}
	return d, nil
}

func telegramText(text any) string {
	pieces, isList := text.([]any)
	if !isList {
		pieces = []any{text}
	}
	var out strings.Builder
	for _, piece := range pieces {
		switch piece := piece.(type) {
		case string:
			out.WriteString(piece)
		case map[string]any:
			words, _ := piece["text"].(string)
			out.WriteString(words)
			if href, _ := piece["href"].(string); href != "" {
				out.WriteString(" (" + href + ")")
			}
		}
	}
	return out.String()
}
