package transcript

import (
	"strings"
)

// maxHeading is how many lines may stand above the first message, apart from
// the front matter of minutes.
const maxHeading = 20

var (
	titleLabel = lazyRegexp(`(?i)^(title|meeting|subject|topic|título|reunión|asunto|tema)[*_]*\s*:[*_]*\s*`)
	dateLabel  = lazyRegexp(`(?i)^(date|fecha)[*_]*\s*:[*_]*\s*["']?`)
	// timedSpeech is never a heading.
	timedSpeech = lazyRegexp(`^\W*\d.{0,24}\d:\d\d[^:]*(?::\d\d[^:]*)?\pL: \S`)
	// pointLabel starts a part of the debate, even above the first speaker.
	pointLabel = lazyRegexp(`(?i)^(question|proposal|decision|resolved|pregunta|propuesta|decisión)\s*:\s*\S`)
	// programNotice is what Teams, Meet, Otter and the like add to a transcript.
	programNotice = lazyRegexp(`^(?:(?:Transcribed|Transcript generated|Generated|Powered|Generado|Transcription|Captions|Subtitles|Transcrito|Subtítulos) (?:by|with|por|con) (?:https?://\S+|\S+\.\w{2,3}\b.*|\p{Lu}\S*(?: \p{Lu}\S*)?)` +
		`|This (?:editable )?transcript (?:was|is|has been) (?:computer|auto|machine|generated|created|transcribed).*|Esta transcripción (?:editable )?(?:se|fue|ha) .*` +
		`|(?:Meeting|Transcription|Session) ended after [\d:]+.{0,8}|La (?:reunión|transcripción|sesión) (?:finalizó|ha finalizado|terminó) (?:después de|tras) [\d:]+.{0,8}` +
		`|AI-generated content may be incorrect\.?` +
		`|[^:]{1,100} (?:(?:started|stopped) transcription|(?:inició|detuvo|ha iniciado|ha detenido) la transcripción)\.?)$`)
	// programWords spare most lines the search for programNotice.
	programWords = []string{"ranscri", "ended after", "AI-generated", "reunión", "sesión", "Captions", "Subt", "Genera", "Powered"}
)

func isProgramNotice(text string) bool {
	return containsAny(text, programWords) && matchShort(programNotice, withoutMarkdown(text))
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// withoutMarkdown removes the marks of a heading or of emphasis from around a line.
func withoutMarkdown(text string) string { return strings.Trim(text, "#=-*_ \t") }

// checkHeading refuses a file whose heading may hold the first messages.
func (d *draft) checkHeading() error {
	if len(d.heading) > maxHeading || len(d.heading) > 0 && len(d.turns) == 0 {
		return errNoSpeaker(d.heading[0])
	}
	for _, l := range d.heading {
		if timedSpeech.MatchString(l.text) || isSpeech(l) {
			return l.errorf("%s looks like a message, but its time is not written as the others are", l.excerpt())
		}
		if name, text, ok := cutPrefix(l.text); ok && isName(name, 1) && hasPersonalWord(text) {
			return l.errorf("%s looks like a message, but is not written as the others are", l.excerpt())
		}
	}
	return nil
}

// readHeading takes the title and the date from above the first message.
func (d *draft) readHeading() (day *stamp) {
	for _, l := range d.heading {
		text := withoutMarkdown(l.text)
		if at := parseStamp(strings.TrimRight(dateLabel.ReplaceAllString(text, ""), `"'`), l.number); at != nil {
			if at.dated() {
				day = at
			}
			if !isSectionTitle(l) && (at.dated() || at.rest == "") {
				continue
			}
		}
		if title := titleLabel.ReplaceAllString(text, ""); d.title == "" && (title != text || !hasLabel(text) && !isField(parseNamed(l))) {
			d.title = unquote(title)
		}
	}
	return day
}

// unquote removes the quotation marks that YAML may put around a value.
func unquote(text string) string {
	if len(text) > 1 && text[0] == text[len(text)-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : len(text)-1]
	}
	return text
}
