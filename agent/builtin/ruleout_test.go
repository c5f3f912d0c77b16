package builtin

import (
	"strings"
	"testing"
)

func TestPlainWordsRuleOutWhatAModelMightSee(t *testing.T) {
	// Each case is a chat, and for each of its turns the first letters of what is ruled out.
	for said, want := range map[string]string{
		"Ana: Maybe we'll go with Redis.":                                            "d",
		"Ana: Should we drop it?|Ben: There is no consensus to drop it.":             "d d",
		"Ana: We should use a queue.|Ben: No doubt, cron is too fragile.":            "- do",
		"Ana: We should use a queue.|Ben: That needs another server.":                "d d",
		"Ana: We should use a queue.|Ben: Sure, but it costs twice as much.":         "d d",
		"Ana: We shouldn't build it.|Ben: No way, that would take a year.":           "d do",
		"Ana: To recap, we keep Xero.|Ben: I disagree|Cy: The printer is jammed.":    "d d -",
		"Ana: To recap, we keep Xero.|Ben: Agreed":                                   "- o",
		"Ana: Where do we meet?|Ben: I vote for Ghent.|Cy: I'll be offline tomorrow": "d dao dao",
		"Ben: hi|Ana: Ben to book the room by Friday|Ben: No, I'm away.":             "- da dao",
		"Ben: If it breaks again I'll rewrite it.":                                   "da",
	} {
		var got []string
		for _, ruled := range RuleOut("", chat(strings.Split(said, "|")...)) {
			letters := ""
			for i, is := range []bool{ruled.Decision, ruled.Action, ruled.Objection} {
				if is {
					letters += "dao"[i : i+1]
				}
			}
			got = append(got, max(letters, "-"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gave %q, want %q", said, got, want)
		}
	}
}
