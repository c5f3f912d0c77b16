package transcript

import (
	"archive/zip"
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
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
	Subtype  string       `json:"subtype"`
	User     string       `json:"user"`
	Username string       `json:"username"`
	Profile  slackProfile `json:"user_profile"`
	Bot      slackProfile `json:"bot_profile"`
	Text     string       `json:"text"`
	TS       string       `json:"ts"`
	ThreadTS string       `json:"thread_ts"`
	Comment  *struct {
		User    string `json:"user"`
		Comment string `json:"comment"`
	} `json:"comment"`
}

// slackSpeech lists the subtypes in which somebody speaks. The rest are notices.
var slackSpeech = set("thread_broadcast reply_broadcast me_message file_share file_comment bot_message")

func readSlack(a *archive, channels map[string][]*zip.File, wanted string) (*Transcript, error) {
	names := slices.Sorted(maps.Keys(channels))
	channel := strings.TrimPrefix(wanted, "#")
	if wanted == "" && len(names) == 1 {
		channel = names[0]
	}
	if channels[channel] == nil {
		cause := fmt.Sprintf("the Slack export has no channel %q", channel)
		if wanted == "" {
			cause = fmt.Sprintf("the Slack export has %d channels", len(names))
		}
		return nil, &ChoiceError{Cause: cause, Option: "channel", Choices: names}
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
	return &Transcript{Title: "#" + channel, Messages: slackMessages(all, people)}, nil
}

func readList[T any](a *archive, file *zip.File) ([]T, error) {
	data, err := a.read(file)
	if err != nil {
		return nil, err
	}
	var list []T
	if err := decode(data, &list); err != nil {
		return nil, fmt.Errorf("%q, %w", file.Name, err)
	}
	return list, nil
}

// slackMessages puts messages in order of time, with each reply in a thread
// pointing at the thread's first message. people maps user ids to names.
func slackMessages(all []slackMessage, people map[string]string) []Message {
	// A ts is seconds with six decimals, so its length and then its digits order it.
	slices.SortStableFunc(all, func(a, b slackMessage) int {
		return cmp.Or(cmp.Compare(len(a.TS), len(b.TS)), cmp.Compare(a.TS, b.TS))
	})
	for _, m := range all {
		if m.User != "" {
			people[m.User] = cmp.Or(people[m.User], m.Profile.name())
		}
	}
	var messages []Message
	position := map[string]int{}
	for _, m := range all {
		if m.Subtype == "file_comment" && m.Comment != nil {
			m.User, m.Text = m.Comment.User, m.Comment.Comment
		}
		text := strings.TrimSpace(slackText(m.Text, people))
		if text == "" || m.Subtype != "" && !slackSpeech[m.Subtype] {
			continue
		}
		seconds, _ := strconv.ParseFloat(m.TS, 64)
		if !(seconds > 0 && seconds < 1e11) {
			seconds = 0
		}
		messages = append(messages, Message{
			Speaker: cmp.Or(people[m.User], m.Username, m.Bot.Name, m.User, unknownSpeaker),
			Text:    text,
			SentAt:  int64(seconds * 1000),
			ReplyTo: position[m.ThreadTS],
			account: m.User,
		})
		if m.TS != "" {
			position[m.TS] = len(messages)
		}
		// Where a thread starts with a file alone, its first reply stands in.
		if m.ThreadTS != "" && position[m.ThreadTS] == 0 {
			position[m.ThreadTS] = len(messages)
		}
	}
	return messages
}

var (
	slackReference = regexp.MustCompile(`<[^<>]+>`)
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
