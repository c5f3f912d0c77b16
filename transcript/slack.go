package transcript

import (
	"archive/zip"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

type slackProfile struct {
	Name        string `json:"name"`
	RealName    string `json:"real_name"`
	DisplayName string `json:"display_name"`
}

func (p slackProfile) name() string { return cmp.Or(p.RealName, p.DisplayName, p.Name) }

type slackUser struct {
	slackProfile
	ID      string       `json:"id"`
	Profile slackProfile `json:"profile"`
}

type slackMessage struct {
	Subtype     string         `json:"subtype"`
	User        string         `json:"user"`
	Username    string         `json:"username"`
	Profile     slackProfile   `json:"user_profile"`
	Bot         slackProfile   `json:"bot_profile"`
	Text        string         `json:"text"`
	TS          string         `json:"ts"`
	ThreadTS    string         `json:"thread_ts"`
	Blocks      []slackElement `json:"blocks"`
	Files       []ignored      `json:"files"`
	Attachments []ignored      `json:"attachments"`
	Reactions   []ignored      `json:"reactions"`
	Comment     *struct {
		User    string `json:"user"`
		Comment string `json:"comment"`
	} `json:"comment"`
}

// slackSpeech lists the subtypes in which somebody speaks. The rest are notices.
var slackSpeech = set("thread_broadcast reply_broadcast me_message file_share file_comment bot_message")

// directChat is how an export names the folder of a direct or a group message.
var directChat = lazyRegexp(`^(?:D[A-Z0-9]{8,}$|mpdm-)`)

// chooseChannel takes the one channel of an export, or the one that is wanted.
func chooseChannel(export string, names []string, wanted string) (string, error) {
	switch channel := strings.TrimPrefix(wanted, "#"); {
	case len(names) == 0:
		return "", fmt.Errorf("the %s export holds only private messages, which are never imported", export)
	case wanted == "" && len(names) == 1:
		return names[0], nil
	case wanted == "":
		return "", &ChoiceError{fmt.Sprintf("the %s export has %d channels", export, len(names)), "channel", names}
	case slices.Contains(names, wanted):
		return wanted, nil
	case slices.Contains(names, channel):
		return channel, nil
	default:
		return "", &ChoiceError{fmt.Sprintf("the %s export has no channel %q", export, channel), "channel", names}
	}
}

func readSlack(a *archive, channels map[string][]*zip.File, wanted string) (*draft, error) {
	channel, err := chooseChannel("Slack", slices.DeleteFunc(slices.Sorted(maps.Keys(channels)), directChat.MatchString), wanted)
	if err != nil {
		return nil, err
	}
	people := map[string]string{}
	for _, file := range a.files {
		if name := path.Base(file.Name); name != "users.json" && name != "org_users.json" {
			continue
		}
		users, err := readList[slackUser](a, file)
		if err != nil {
			return nil, err
		}
		for _, user := range users {
			people[user.ID] = cmp.Or(user.Profile.RealName, user.RealName, user.Profile.DisplayName, user.Name)
		}
	}
	var all []slackMessage
	for _, file := range channels[channel] {
		day, err := readList[slackMessage](a, file)
		if err != nil {
			return nil, err
		}
		if all = append(all, day...); len(all) > MaxMessages {
			return nil, fmt.Errorf("the channel holds more than %d messages: export a shorter period", MaxMessages)
		}
	}
	d := slackMessages(all, people)
	d.title = "#" + channel
	return d, nil
}

// readSlackJSON reads one day's file from an export, or an answer from Slack's API.
func readSlackJSON(f *file) (*draft, error) {
	all, err := decodeMessages[[]slackMessage](f.text)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(all, func(m slackMessage) bool { return m.TS == "" }); i >= 0 {
		return nil, fmt.Errorf(`item %d has no "ts", as each message from Slack does`, i+1)
	}
	return slackMessages(all, map[string]string{}), nil
}

func readList[T any](a *archive, file *zip.File) ([]T, error) {
	data, err := a.read(file)
	if err != nil {
		return nil, err
	}
	var list []T
	if err := decode(string(data), &list); err != nil {
		return nil, fmt.Errorf("%q, %w", file.Name, err)
	}
	return list, nil
}

// slackMessages puts messages in order of time, with each reply in a thread
// pointing at the thread's first message. people maps user ids to names.
func slackMessages(all []slackMessage, people map[string]string) *draft {
	// A ts is seconds with six decimals, so its length and then its digits order it.
	slices.SortStableFunc(all, func(a, b slackMessage) int {
		return cmp.Or(cmp.Compare(len(a.TS), len(b.TS)), cmp.Compare(a.TS, b.TS))
	})
	for _, m := range all {
		if m.User != "" {
			people[m.User] = cmp.Or(people[m.User], m.Profile.name())
		}
	}
	d := &draft{}
	for _, m := range all {
		if m.Subtype == "file_comment" && m.Comment != nil {
			m.User, m.Text = m.Comment.User, m.Comment.Comment
		}
		if strings.TrimSpace(m.Text) == "" {
			var text strings.Builder
			writeSlackBlocks(&text, m.Blocks)
			m.Text = text.String()
		}
		t := turn{
			speaker: cmp.Or(people[m.User], m.Username, m.Bot.Name, m.User), account: m.User,
			sentAt: unixMilliseconds(m.TS), id: m.TS, parent: m.ThreadTS,
		}
		if m.Subtype != "" && !slackSpeech[m.Subtype] {
			t.omitted = reasonNotice
		}
		d.addWithExtras(t, slackText(m.Text, people), len(m.Files)+len(m.Attachments), len(m.Reactions))
	}
	return d
}

// slackElement is a block of a message, or a part of one.
type slackElement struct {
	Type string `json:"type"`
	// Text is a string in rich text, and an element of its own in other blocks.
	Text      any            `json:"text"`
	URL       string         `json:"url"`
	Name      string         `json:"name"`
	UserID    string         `json:"user_id"`
	ChannelID string         `json:"channel_id"`
	Range     string         `json:"range"`
	Elements  []slackElement `json:"elements"`
	Fields    []slackElement `json:"fields"`
}

// writeSlackBlocks writes blocks in the markup of a message's "text".
func writeSlackBlocks(out *strings.Builder, elements []slackElement) {
	for _, e := range elements {
		text, _ := e.Text.(string)
		if inner, ok := e.Text.(map[string]any); ok {
			text, _ = inner["text"].(string)
		}
		switch e.Type {
		case "text":
			out.WriteString(slackEscaper.Replace(text))
		case "link":
			fmt.Fprintf(out, "<%s|%s>", e.URL, text)
		case "user":
			fmt.Fprintf(out, "<@%s>", e.UserID)
		case "channel":
			fmt.Fprintf(out, "<#%s>", e.ChannelID)
		case "broadcast":
			fmt.Fprintf(out, "<!%s>", e.Range)
		case "emoji":
			fmt.Fprintf(out, ":%s:", e.Name)
		case "actions": // These are buttons.
		default:
			if e.Type == "rich_text_quote" {
				out.WriteString("&gt; ")
			}
			out.WriteString(text)
			writeSlackBlocks(out, e.Elements)
			writeSlackBlocks(out, e.Fields)
			if !strings.HasSuffix(out.String(), "\n") {
				out.WriteString("\n")
			}
		}
	}
}

var (
	slackReference = lazyRegexp(`<[^<>]+>`)
	slackEscaper   = strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;")
	slackEscapes   = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
)

// slackText spells out Slack's references to people, channels and links.
func slackText(text string, people map[string]string) string {
	return slackEscapes.Replace(slackReference.ReplaceAllStringFunc(text, func(reference string) string {
		target, label, _ := strings.Cut(reference[1:len(reference)-1], "|")
		switch {
		case strings.HasPrefix(target, "@"):
			return "@" + cmp.Or(people[target[1:]], label, target[1:])
		case strings.HasPrefix(target, "#"):
			return "#" + cmp.Or(label, target[1:])
		case strings.HasPrefix(target, "!"):
			return cmp.Or(label, "@"+target[1:])
		case label == "":
			return target
		case strings.HasSuffix(target, label):
			return label
		default:
			return label + " (" + target + ")"
		}
	}))
}
