package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// This file names people, and says how far each name can be trusted.

const maxJoins = 10

func (p *page) member(id string) string { return escapeMarkdown(p.view.Member(id).Name) }

// signer names the author of a review. Where some are verified, it says who is not.
func (p *page) signer(id string) string {
	if p.outcome.someVerified && !graphcore.IsVerified(id) {
		return p.member(id) + " (" + p.say(unverified) + ")"
	}
	return p.member(id)
}

// speaker names who said something. It says so where an unverified member is shown as a verified person.
func (p *page) speaker(id string) string {
	if graphcore.IsVerified(p.view.ShownAs(id)) {
		return p.signer(id)
	}
	return p.member(id)
}

// nameList gives up to limit members, each as name words them.
func (p *page) nameList(ids []string, limit int, name func(id string) string) string {
	ids, rest := first(ids, limit)
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = name(id)
	}
	if rest > 0 {
		return strings.Join(names, ", ") + " " + p.say(andMore, strconv.Itoa(rest))
	}
	return strings.Join(names, ", ")
}

// speakerOf is who a source is shown to be from.
func (g *graph) speakerOf(s graphcore.Source) string { return g.view.ShownAs(s.Author) }

// participants lists who wrote, and who joined one member to another.
func (p *page) participants(messages []graphcore.ViewMessage) {
	var speakers []string
	said := map[string]int{}
	for _, m := range messages {
		speaker := p.view.ShownAs(m.Author)
		if said[speaker]++; said[speaker] == 1 {
			speakers = append(speakers, speaker)
		}
	}
	if len(speakers) > maxParticipants {
		slices.SortStableFunc(speakers, func(a, b string) int { return said[b] - said[a] })
	}
	if !p.outcome.someVerified {
		p.bullet(0, p.label(participants)+" "+p.nameList(speakers, maxParticipants, p.member))
		return
	}
	var lists []string
	if verified := where(speakers, graphcore.IsVerified); len(verified) > 0 {
		lists = append(lists, p.nameList(verified, maxParticipants, p.member))
	}
	if others := slices.DeleteFunc(speakers, graphcore.IsVerified); len(others) > 0 {
		lists = append(lists, p.say(unverified)+": "+p.nameList(others, maxParticipants, p.member))
	}
	p.bullet(0, p.label(participants)+" "+strings.Join(lists, "; "))
}

// joins says who had one member shown as another.
func (p *page) joins() []string {
	joins, rest := first(p.view.Joins(), maxJoins)
	ownName := func(id string) string {
		if graphcore.IsVerified(id) {
			return escapeMarkdown(p.view.OwnName(id))
		}
		return escapeMarkdown(p.view.OwnName(id)) + " (" + p.say(unverified) + ")"
	}
	var notes []string
	for _, r := range joins {
		notes = append(notes, p.say(joined, ownName(r.Member), p.member(r.Into), ownName(r.Author)))
	}
	if rest > 0 {
		notes = append(notes, p.say(moreJoins, strconv.Itoa(rest)))
	}
	return notes
}
