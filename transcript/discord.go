package transcript

import (
	"cmp"
	"strings"
)

// Discord has no export of a channel. These are the files of DiscordChatExporter.
var (
	discordRule = lazyRegexp(`^={20,}$`)
	// discordBlock starts what follows a message's own words.
	discordBlock = lazyRegexp(`^\{(Attachments|Embed|Components|Stickers|Reactions|Forwarded Message)\}$`)
	// discordNotice is how the exporter words a message from the system.
	discordNotice = lazyRegexp(`^(?:Joined the server\.|Pinned a message\.|Started a thread\.|Started a call that lasted .*|Changed the channel (?:icon\.|name.*)|(?:Added|Removed) .* (?:to|from) the group\.|Left the group\.)$`)
	discordEnd    = lazyRegexp(`^Exported [\d.,\s]+ message\(s\)$`)
)

func fitDiscord(f *file) float64 {
	return certain(len(f.lines) > 2 && discordRule.MatchString(f.lines[0].text) && strings.HasPrefix(f.lines[1].text, "Guild:"))
}

func readDiscord(f *file) (*draft, error) {
	d := newDraft(f.lines)
	rules, inBlock := 0, false
	for i, l := range f.lines {
		block := discordBlock.FindStringSubmatch(l.text)
		switch {
		case rules < 2:
			if d.omit(l, reasonHeading); discordRule.MatchString(l.text) {
				rules++
			} else if channel, found := strings.CutPrefix(l.text, "Channel: "); found {
				d.title = "#" + strings.TrimSpace(channel[strings.LastIndex(channel, "/")+1:])
			}
		case l.afterBlank && l.timed() && l.stamp.shape.bracketed && l.stamp.shape.dated && l.stamp.rest != "" && !strings.ContainsAny(l.stamp.rest, ":<"):
			d.start(l, strings.TrimSuffix(l.stamp.rest, " (pinned)"), "", l.stamp)
			inBlock = false
		case i >= len(f.lines)-3 && (discordRule.MatchString(l.text) || discordEnd.MatchString(l.text)):
			d.omit(l, reasonLayout)
		case len(d.turns) == 0:
			return nil, l.errorf(`%s is not a message's date and name, such as "[3/24/2024 10:00 AM] ana"`, l.excerpt())
		case block != nil && block[1] == "Reactions":
			d.omit(l, reasonReaction)
			inBlock = true
		case block != nil:
			d.omit(l, reasonAttachment)
			inBlock = true
		case inBlock:
			d.take(l)
		default:
			if len(d.last().pieces) == 1 && discordNotice.MatchString(l.text) {
				d.last().omitted = reasonNotice
			}
			d.carryOn(l)
		}
	}
	return d, nil
}

// discordSpeech lists the types of message in which somebody speaks. The exporter
// writes a number for a type that it has no name for, such as a command's answer.
var discordSpeech = set("Default Reply 19 20 23")

func readDiscordJSON(f *file) (*draft, error) {
	var export struct {
		Channel  struct{ Name string }
		Messages []struct {
			ID, Type, Timestamp, Content             string
			Author                                   struct{ ID, Name, Nickname string }
			Reference                                struct{ MessageID string }
			Attachments, Embeds, Stickers, Reactions []ignored
		}
	}
	if err := decode(f.text, &export); err != nil {
		return nil, err
	}
	d := &draft{}
	if export.Channel.Name != "" {
		d.title = "#" + export.Channel.Name
	}
	for _, m := range export.Messages {
		t := turn{
			speaker: cmp.Or(m.Author.Nickname, m.Author.Name), account: m.Author.ID,
			sentAt: isoMilliseconds(m.Timestamp), id: m.ID, parent: m.Reference.MessageID,
		}
		if m.Type != "" && !discordSpeech[m.Type] {
			t.omitted = reasonNotice
		}
		d.addWithExtras(t, m.Content, len(m.Attachments)+len(m.Embeds)+len(m.Stickers), len(m.Reactions))
	}
	return d, nil
}
