package transcript

import (
	"regexp"
	"strings"
)

// isWhatsApp holds for "01/02/24, 10:00 - " (Android) and "[01/02/24, 10:00:00] " (iOS).
func isWhatsApp(s shape) bool { return s.dated && (s.dashed || s.bracketed) }

// insideQuotes holds where the colon after prefix is part of a quotation, as in
// the notice `Ana changed the subject to "Plan: B"`.
func insideQuotes(prefix string) bool {
	quotes := 0
	for _, r := range prefix {
		if strings.ContainsRune(`"“”„«»`, r) {
			quotes++
		}
	}
	return quotes%2 == 1
}

// appMark starts what iOS itself wrote: a notice, or a stand-in for a picture.
const appMark = "\u200e"

var (
	// placeholder ends a message that had media or was edited.
	placeholder = regexp.MustCompile(`(?i)(?:<[^<>]*(?:omitted|omitid[oa]|oculta|omis|omessi|ausgeschlossen|weggelaten|edited|editó|editada|modifié|bearbeitet|attached:|adjunto:)[^<>]*>|\x{200e}\pL+ (?:omitted|omitid[oa]))$`)
	attachment  = regexp.MustCompile(`^\S+\.\w{3,4} \((?:file attached|archivo adjunto)\)`)
	// erased is what Android leaves in place of a message.
	erased = map[string]bool{
		"null":                     true,
		"This message was deleted": true, "You deleted this message": true,
		"Missed voice call": true, "Missed video call": true,
		"Se eliminó este mensaje": true, "Eliminaste este mensaje": true,
		"Llamada perdida": true, "Videollamada perdida": true,
		"Diese Nachricht wurde gelöscht": true, "Ce message a été supprimé": true, "Mensagem apagada": true,
	}
	withoutMarks = strings.NewReplacer(appMark, "", "\u2068", "", "\u2069", "")
)

// withoutPlaceholders drops what WhatsApp wrote under people's names, and keeps
// the captions and polls that they wrote themselves.
func withoutPlaceholders(messages []Message) []Message {
	kept := messages[:0]
	for _, m := range messages {
		first, rest, several := strings.Cut(m.Text, "\n")
		if erased[strings.TrimSuffix(m.Text, ".")] || strings.HasPrefix(first, appMark) && !several && !strings.Contains(first, "://") {
			continue
		}
		m.Text = dropPlaceholder(first)
		if several {
			m.Text += "\n" + dropPlaceholder(rest)
		}
		if m.Text = strings.TrimSpace(withoutMarks.Replace(m.Text)); m.Text != "" {
			kept = append(kept, m)
		}
	}
	return kept
}

func dropPlaceholder(text string) string {
	if !strings.HasSuffix(text, ">") && !strings.HasSuffix(text, ")") && !strings.Contains(text, appMark) {
		return text
	}
	return attachment.ReplaceAllString(placeholder.ReplaceAllString(strings.TrimPrefix(text, appMark), ""), "")
}
