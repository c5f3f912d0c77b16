package webhook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
	"github.com/synapse-rooms/synapse/syncd/decisionlog"
)

// maxNamed is how many people a text names.
const maxNamed = 10

// body follows Standard Webhooks, and is also a message for Slack or Mattermost.
type body struct {
	Type      eventType `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Text      string    `json:"text"`
	// These ask Slack to show the text as it is.
	Markdown    bool `json:"mrkdwn"`
	UnfurlLinks bool `json:"unfurl_links"`
	Data        data `json:"data"`
}

// data holds people's words as they wrote them, but for tokens. People are given by name.
type data struct {
	Room     subject  `json:"room"`
	Decision *subject `json:"decision,omitempty"`
	Action   *subject `json:"action,omitempty"`
	By       string   `json:"by,omitempty"`
	People   []string `json:"people,omitempty"`
	Due      string   `json:"due,omitempty"`
}

// subject is a room, a decision or an action. Its URL holds no token.
type subject struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	URL  string `json:"url"`
}

// sentences has each event's text, by language. Their arguments are the room, the decision or
// action, who did it, whom it is about, and the due date.
var sentences = map[eventType][2]string{
	signOffRequested:   {"In “%[1]s”, %[3]s asks %[4]s to sign off “%[2]s”.", "En «%[1]s», %[3]s pide a %[4]s que firme «%[2]s»."},
	signOffOverdue:     {"In “%[1]s”, “%[2]s” still waits for %[4]s.", "En «%[1]s», «%[2]s» sigue esperando a %[4]s."},
	decisionAccepted:   {"In “%[1]s”, “%[2]s” was accepted by %[4]s.", "En «%[1]s», se aceptó «%[2]s». Lo aceptó: %[4]s."},
	decisionSuperseded: {"In “%[1]s”, %[3]s marked “%[2]s” as superseded.", "En «%[1]s», %[3]s marcó «%[2]s» como sustituida."},
	actionOverdue:      {"In “%[1]s”, the action “%[2]s” is not done. Owner: %[4]s.", "En «%[1]s», la tarea «%[2]s» no está hecha. Responsable: %[4]s."},
	memberMentioned:    {"In “%[1]s”, %[3]s mentioned %[4]s.", "En «%[1]s», %[3]s mencionó a %[4]s."},
	roomClosed:         {"The room “%[1]s” was closed by %[3]s.", "La sala «%[1]s» fue cerrada por %[3]s."},
}

var (
	dueSentence = [2]string{" Due: %s.", " Fecha límite: %s."}
	nobody      = [2]string{"nobody", "nadie"}
)

// render words an event as its room stands now.
func render(e event, room decisionlog.Room, address string, at time.Time) ([]byte, error) {
	view, language := room.View, graphcore.LanguageOf(room.View.Room().Language)
	d := data{Room: subject{string(room.ID), view.Room().Title, address + "/r/" + string(room.ID)}, Due: e.due}
	if e.actor != "" {
		d.By = view.MemberName(e.actor)
	}
	for _, member := range e.members {
		d.People = append(d.People, view.MemberName(member))
	}
	about := d.Room
	if n := e.decision; n != nil {
		about = subject{n.ID, view.Wording(n), address + graphcore.DecisionPath(string(room.ID), n.ID)}
		d.Decision = &about
	} else if a := e.action; a != nil {
		about = subject{a.ID, a.Text, d.Room.URL}
		if d.Action = &about; a.Owner != "" {
			d.People = []string{a.Owner}
		}
	}

	people := strings.Join(d.People[:min(len(d.People), maxNamed)], ", ")
	if more := len(d.People) - maxNamed; more > 0 {
		people += fmt.Sprint(" +", more)
	}
	text := fmt.Sprintf(sentences[e.kind][language], inert(d.Room.Name), inert(about.Name), inert(d.By), cmp.Or(inert(people), nobody[language]))
	if e.due != "" {
		text += fmt.Sprintf(dueSentence[language], inert(e.due))
	}
	payload, err := json.Marshal(body{Type: e.kind, Timestamp: at.UTC(), Text: text + " " + about.URL, Data: d})
	return []byte(invite.WithoutSecrets(string(payload))), err
}

const zeroWidthSpace = "\u200b"

// Slack and Mattermost both read these three entities, and share no other way to escape.
// Mattermost always reads markdown, mentions and ~channels, so the other signs become ones
// that look alike, or are parted from what follows.
var (
	signs = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@"+zeroWidthSpace, "]", "]"+zeroWidthSpace,
		`\`, `\`+zeroWidthSpace, "*", "∗", "`", "ˋ", "~", "∼",
	)
	// An underscore inside a word starts no emphasis.
	openingUnderscores = regexp.MustCompile(`(^|[^\pL\pN_])_+`)
)

// inert makes people's words one line that notifies nobody and hides no link.
func inert(words string) string {
	return openingUnderscores.ReplaceAllString(signs.Replace(record.Plain(words)), "${1}＿")
}
