package transcript

import (
	"regexp"
	"slices"
	"strings"
)

// isWhatsApp holds for "01/02/24, 10:00 - " (Android) and "[01/02/24, 10:00:00] " (iOS).
func isWhatsApp(s shape) bool { return s.dated && (s.dashed || s.bracketed) }

// isExport tells a WhatsApp export from other files with stamps. Logs use
// "[2024-03-24 10:00]" far more than iOS does, and only iOS leaves its marks.
func isExport(lines []line, usual shape) bool {
	return isWhatsApp(usual) && (usual.dashed || !usual.yearFirst) ||
		usual.dated && slices.ContainsFunc(opening(lines), func(l line) bool { return strings.Contains(l.text, appMark) })
}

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
	placeholder = regexp.MustCompile(`(?i)(?:\B<[^<>]*(?:omitted|omitid[oa]|ocult[oa]|omis|omessi|ausgeschlossen|weggelaten|edited|editó|editada|modifié|bearbeitet|attached:|adjunto:)[^<>]*>|\x{200e}\pL+ (?:omitted|omitid[oa]))$`)
	attachment  = regexp.MustCompile(`^.+\.\w{2,4} \((?:file attached|archivo adjunto|Datei angehängt|fichier joint|arquivo anexado)\)`)
	// unmarkedNotice is what iOS writes, for a file that has lost its marks.
	unmarkedNotice = regexp.MustCompile(`^(?:(?:image|video|audio|sticker|GIF|document) omitted$|Messages and calls are end-to-end encrypted\.)`)
	// erased is what Android leaves in place of a message.
	erased = map[string]bool{
		"null":                     true,
		"This message was deleted": true, "You deleted this message": true,
		"Waiting for this message": true,
		"Missed voice call":        true, "Missed video call": true,
		"Se eliminó este mensaje": true, "Eliminaste este mensaje": true,
		"Llamada perdida": true, "Videollamada perdida": true,
		"Diese Nachricht wurde gelöscht": true, "Ce message a été supprimé": true, "Mensagem apagada": true,
	}
	withoutMarks = strings.NewReplacer(appMark, "", "\u2068", "", "\u2069", "")
)

// withoutPlaceholders drops what WhatsApp wrote under people's names, and keeps
// the captions and polls that they wrote themselves.
func withoutPlaceholders(messages []Message, iOS bool) []Message {
	kept := messages[:0]
	for _, m := range messages {
		first, rest, several := strings.Cut(m.Text, "\n")
		marked := strings.HasPrefix(first, appMark) && !strings.Contains(first, "://") && !strings.HasPrefix(first, appMark+"@")
		if erased[strings.TrimSuffix(m.Text, ".")] || iOS && !several && (marked || unmarkedNotice.MatchString(first)) {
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
