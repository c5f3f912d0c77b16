package transcript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// doubt is a name that was read as a speaker, and may as well be part of a message.
type doubt struct {
	name string
	line int
	// remedy is how the file could be written to leave no doubt.
	remedy string
}

// memberName is a speaker's name as the room shows it.
func memberName(name string) string { return graphcore.Prefix(name, graphcore.MaxNameLength) }

// nameKey is the same for two spellings of a name that differ only in case.
func nameKey(name string) string { return strings.ToLower(strings.TrimSpace(memberName(name))) }

func nameKeys(names []string) map[string]bool {
	keys := map[string]bool{}
	for _, name := range names {
		keys[nameKey(plainText(name))] = true
	}
	return keys
}

// correct applies what a person has said about the speakers.
func (t *Transcript) correct(options Options) error {
	if len(options.Join)+len(options.Speakers)+len(options.NotSpeakers)+len(t.doubts) == 0 {
		return nil
	}
	// firsts holds each speaker's first message.
	firsts := map[string]Message{}
	for _, m := range slices.Backward(t.Messages) {
		firsts[nameKey(plainText(m.Speaker))] = m
	}
	labels := nameKeys(t.labels)
	for _, name := range slices.Concat(options.Speakers, options.NotSpeakers) {
		key := nameKey(plainText(name))
		if _, found := firsts[key]; !found && (!labels[key] || slices.Contains(options.Speakers, name)) {
			return fmt.Errorf("no message is by %q: spell the name as the file does", name)
		}
	}
	joined, err := parseJoins(options.Join, firsts)
	if err != nil {
		return err
	}
	answered := nameKeys(slices.Concat(options.Speakers, options.NotSpeakers))
	t.doubts = slices.DeleteFunc(t.doubts, func(d doubt) bool { return answered[nameKey(d.name)] || joined[nameKey(d.name)] != "" })
	if len(t.doubts) > 0 && !options.Preview {
		d := t.doubts[0]
		cause := fmt.Sprintf("line %d: %q may be a speaker or part of the message above: %s", d.line, d.name, d.remedy)
		return &ChoiceError{cause, OptionSpeaker, []string{d.name}}
	}
	t.removeSpeakers(nameKeys(options.NotSpeakers))
	for i, m := range t.Messages {
		if name := joined[nameKey(plainText(m.Speaker))]; name != "" {
			t.Messages[i].Speaker, t.Messages[i].account = name, firsts[nameKey(name)].account
		}
	}
	return nil
}

// parseJoins gives the name under which each joined speaker ends up.
func parseJoins(pairs []string, speakers map[string]Message) (map[string]string, error) {
	next := map[string]string{}
	for _, pair := range pairs {
		from, to, err := cutJoin(plainText(pair), speakers)
		if err != nil {
			return nil, err
		}
		next[from] = to
	}
	joined := map[string]string{}
	for from, to := range next {
		for steps := 0; next[nameKey(to)] != "" && next[nameKey(to)] != to; steps++ {
			if steps > len(next) {
				return nil, fmt.Errorf("the joins go round in a circle: leave out one of %s", quoteAll(pairs))
			}
			to = next[nameKey(to)]
		}
		joined[from] = to
	}
	return joined, nil
}

// cutJoin tries each equals sign, since a name may hold one.
func cutJoin(pair string, speakers map[string]Message) (from, to string, err error) {
	for i, r := range pair {
		if r != '=' {
			continue
		}
		from, to = nameKey(pair[:i]), strings.TrimSpace(pair[i+1:])
		if _, found := speakers[from]; found && to != "" {
			return from, to, nil
		}
	}
	return "", "", fmt.Errorf(`cannot join %q: give a speaker of the file, "=", and the name that their messages go to`, pair)
}

// removeSpeakers gives the messages of names that are not speakers back to the
// message above, name and all. Above the first message, they are a heading.
func (t *Transcript) removeSpeakers(names map[string]bool) {
	var kept []Message
	var pieces [][]string
	position := make([]int, len(t.Messages)+1)
	for i, m := range t.Messages {
		switch whole := m.Speaker + ": " + m.Text; {
		case !names[nameKey(plainText(m.Speaker))]:
			m.ReplyTo = position[m.ReplyTo]
			kept, pieces = append(kept, m), append(pieces, []string{m.Text})
		case len(kept) > 0:
			pieces[len(kept)-1] = append(pieces[len(kept)-1], whole)
		default:
			for text := range strings.Lines(whole) {
				if strings.TrimSpace(text) != "" {
					t.leftOut.add(reasonHeading, m.line, text)
				}
			}
		}
		position[i+1] = len(kept)
	}
	for i := range kept {
		kept[i].Text = strings.Join(pieces[i], "\n")
	}
	t.Messages = kept
}
