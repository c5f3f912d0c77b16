package look

import "regexp"

var (
	// hesitation matches what a speaker says while thinking, with the commas that a transcript puts around it.
	// It spares "…", which shows that a sentence starts again.
	hesitation = regexp.MustCompile(`(?i)(?:,|,? (?:kind|sort) of,)(?: (?:like|you know|I mean|o sea),)+ |,? (?:(?:um|uh|ehm),? |yeah, )+`)
	// trailingOff matches the words with which a sentence breaks off.
	trailingOff = regexp.MustCompile(`(?i), (?:and|but)(?: then| basically)?(?:, like)?$`)
)

// dropHesitations takes the hesitations of speech out of the words that the look
// itself has picked. Their quotes stay as they were said.
func (r *review) dropHesitations() {
	for _, n := range r.graph.nodes {
		if n.id == "" {
			n.Name = withoutHesitations(n.Name)
		}
	}
	for i, action := range r.look.Actions {
		r.look.Actions[i].Text = withoutHesitations(action.Text)
	}
	for i, suggestion := range r.look.Suggestions {
		r.look.Suggestions[i].Text = withoutHesitations(suggestion.Text)
	}
}

func withoutHesitations(text string) string {
	return trailingOff.ReplaceAllString(hesitation.ReplaceAllString(text, " "), "")
}
