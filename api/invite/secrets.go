package invite

import (
	"regexp"
	"strings"
)

// secretOrEscape matches the fragment of a link that opens something, and the secret part
// of any token that a server makes. It also matches the escapes of JSON and markdown, so
// that no other match starts in the middle of one.
var secretOrEscape = regexp.MustCompile(`\\?#(?:token|team|key|person)=[\w.%+~=/-]+|[A-Z2-7]{26,}|\\u[0-9a-f]{4}|\\.`)

// WithoutSecrets takes the tokens out of plain text, markdown or JSON. People paste
// links into chats, and whoever read one elsewhere would have rights that nobody gave them.
func WithoutSecrets(text string) string {
	return secretOrEscape.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '\\' && !strings.Contains(match[2:], "=") {
			return match
		}
		return "(secret removed)"
	})
}
