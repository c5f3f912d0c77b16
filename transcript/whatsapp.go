package transcript

import (
	"strings"
)

// isWhatsApp holds for "01/02/24, 10:00 - " (Android) and "[01/02/24, 10:00:00] " (iOS).
func isWhatsApp(s shape) bool { return s.dated && (s.dashed || s.bracketed) }

// whatsAppShape finds the shape of the stamps in a WhatsApp export. Logs use
// "[2024-03-24 10:00]" far more than iOS does, and only iOS leaves its marks.
func whatsAppShape(f *file) (usual shape, ok bool) {
	usual, ok = f.usualShape()
	return usual, ok && usual.dated && (usual.dashed || usual.bracketed && !usual.yearFirst || strings.Contains(f.text, appMark))
}

func fitWhatsApp(f *file) float64 {
	usual, ok := whatsAppShape(f)
	if !ok {
		return 0
	}
	return f.share(usual.starts, usualLine)
}

// dayPeriod is an unknown word for morning or evening, between a time and WhatsApp's dash.
var dayPeriod = lazyRegexp(`^([\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\pM. ]{0,20}|\p{Lu}{2,3}) - [^:]+: `)

// oddBracket is a date and a time in brackets that parseStamp could not read.
var oddBracket = lazyRegexp(`^\x{200e}?\[\d+[./-]\d+[./-]\d+,? [^\]\d]{0,20}\d+[:.][\d:.]+[^\]]{0,24}\] [^:]+: `)

// checkDayPeriod refuses a message whose stamp has an unknown word, which would
// otherwise go to the speaker above it.
func checkDayPeriod(l line, usual shape) error {
	if l.stamp == nil && usual.bracketed && oddBracket.MatchString(l.text[:min(len(l.text), maxShortLine)]) {
		return l.errorf("the time of %s cannot be read: export the chat with a 24-hour clock", l.excerpt())
	}
	if l.stamp.dated() && l.stamp.timed && !l.stamp.shape.dashed && !l.stamp.shape.bracketed {
		if period := dayPeriod.FindStringSubmatch(l.stamp.rest[:min(len(l.stamp.rest), maxShortLine)]); period != nil {
			return l.errorf("%q after the time is not AM or PM: export the chat with a 24-hour clock", period[1])
		}
	}
	return nil
}

// readWhatsApp reads an export or copied messages. A line without a stamp of the
// file's shape continues a message, whatever it looks like.
func readWhatsApp(f *file) (*draft, error) {
	d := newDraft(f.lines)
	usual, _ := whatsAppShape(f)
	for _, l := range f.lines {
		if err := checkDayPeriod(l, usual); err != nil {
			return nil, err
		}
		if !usual.starts(l) {
			d.carryOn(l)
		} else if name, text, ok := stampedSpeech(l); ok {
			d.start(l, name, text, l.stamp)
		} else {
			d.startOmitted(l, reasonNotice)
		}
	}
	for i := range d.turns {
		if d.turns[i].omitted == "" {
			removePlaceholders(d, &d.turns[i], !usual.dashed)
		}
	}
	completeNames(d)
	return d, nil
}

// appMark starts what iOS itself wrote: a notice, or a stand-in for a picture.
const appMark = "\u200e"

var (
	// placeholder ends a message that had media or was edited.
	placeholder = lazyRegexp(`(?i)(?:\B<[^<>]*(?:omitted|omitid[oa]|ocult[oa]|omis|omessi|ausgeschlossen|weggelaten|edited|editó|editada|modifié|bearbeitet|attached:|adjunto:)[^<>]*>|\x{200e}\pL+ (?:omitted|omitid[oa]))$`)
	attachment  = lazyRegexp(`^.+\.\w{2,4} \((?:file attached|archivo adjunto|Datei angehängt|fichier joint|arquivo anexado)\)`)
	// unmarkedNotice is what iOS writes, for a file that has lost its marks.
	unmarkedNotice = lazyRegexp(`^(?:(?:image|video|audio|sticker|GIF|document) omitted$|Messages and calls are end-to-end encrypted\.)`)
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

// removePlaceholders leaves out what WhatsApp wrote under a person's name, and
// keeps the captions and polls that they wrote themselves.
func removePlaceholders(d *draft, t *turn, iOS bool) {
	text := t.text()
	first, rest, several := strings.Cut(text, "\n")
	marked := strings.HasPrefix(first, appMark) && !strings.Contains(first, "://") && !strings.HasPrefix(first, appMark+"@")
	kept := dropPlaceholder(first)
	if several {
		kept += "\n" + dropPlaceholder(rest)
	}
	kept = strings.TrimSpace(withoutMarks.Replace(kept))
	switch {
	case kept == "" && text != "":
		t.omitted = reasonAttachment
	case erased[strings.TrimSuffix(text, ".")] || iOS && !several && (marked || unmarkedNotice.MatchString(first)):
		t.omitted = reasonNotice
	default:
		if several && dropPlaceholder(first) == "" {
			d.leftOut.add(reasonAttachment, t.line, first)
		}
		t.setText(kept)
	}
}

func dropPlaceholder(text string) string {
	if !strings.HasSuffix(text, ">") && !strings.HasSuffix(text, ")") && !strings.Contains(text, appMark) {
		return text
	}
	return attachment.ReplaceAllString(placeholder.ReplaceAllString(strings.TrimPrefix(text, appMark), ""), "")
}
