package transcript

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

var (
	// attribution introduces a quotation, as in "On Sunday, Ana wrote:".
	attribution      = lazyRegexp(`(?i)(?:wrote|writes|said|escribió|a écrit ?|schrieb\b.*|escreveu|ha scritto)\s*:$`)
	attributionStart = lazyRegexp(`^(?:On|El|Le|Am|Em|Il) .*\d`)
	// originalMail starts the copy of an earlier mail that Outlook puts below a reply, unmarked.
	originalMail  = lazyRegexp(`(?i)^(?:-{2,} ?(?:original message|mensaje original|forwarded message|mensaje reenviado) ?-{2,}|Begin forwarded message:)$`)
	originalFrom  = lazyRegexp(`^\*?(?:From|De):\*? \S`)
	originalField = lazyRegexp(`^\*?(?:Sent|Date|Enviado(?: el)?|Fecha):\*? \S`)
	// signatureStart is the usual "-- ", or the rule above a mailing list's footer.
	signatureStart = lazyRegexp(`^(?:--|_{20,}|-+ next part -+)$`)
	phoneSignature = lazyRegexp(`^(?:Sent from my \S+(?: \S+)?|Get Outlook for \S+|Enviado desde mi \S+)$`)
)

// maxSignature is how many lines may follow a signature's mark. More are taken as the mail's own.
const maxSignature = 12

// ownWords gives what a mail's sender wrote, and passes each other line to omit.
func ownWords(body string, omit func(Reason, string)) string {
	lines := strings.Split(body, "\n")
	for i := range lines {
		lines[i] = clean(lines[i])
	}
	reasons := make([]Reason, len(lines))
	markQuotations(lines, reasons)
	markSignatures(lines, reasons)
	var out strings.Builder
	previous, gap := "", false
	for i, text := range lines {
		switch {
		case text == "":
			gap = true
			continue
		case reasons[i] != "":
			omit(reasons[i], text)
			gap = true
			continue
		case gap:
			out.WriteString("\n\n")
		case isWrapped(previous, text):
			out.WriteString(" ")
		default:
			out.WriteString("\n")
		}
		out.WriteString(text)
		previous, gap = text, false
	}
	return out.String()
}

func markQuotations(lines []string, reasons []Reason) {
	// last is the latest line that is not blank.
	last := -1
	for i, text := range lines {
		if text == "" {
			continue
		}
		if matchShort(originalMail, text) || originalFrom.MatchString(text) && slices.ContainsFunc(lines[i+1:min(len(lines), i+4)], originalField.MatchString) {
			for j := i; j < len(lines); j++ {
				reasons[j] = reasonQuote
			}
			return
		}
		if strings.HasPrefix(strings.TrimLeft(text, " "), ">") {
			reasons[i] = reasonQuote
			if last >= 0 && reasons[last] == "" && matchShort(attribution, lines[last]) {
				reasons[last] = reasonQuote
				// A long attribution is wrapped.
				if last > 0 && !attributionStart.MatchString(lines[last]) && matchShort(attributionStart, lines[last-1]) {
					reasons[last-1] = reasonQuote
				}
			}
		}
		last = i
	}
}

// markSignatures works upwards, counting the sender's lines down to the next quotation or signature.
func markSignatures(lines []string, reasons []Reason) {
	end, count := len(lines), 0
	for i, text := range slices.Backward(lines) {
		switch {
		case text == "":
		case reasons[i] != "":
			end, count = i, 0
		case matchShort(phoneSignature, text):
			reasons[i] = reasonSignature
		case count <= maxSignature && matchShort(signatureStart, text):
			for j := i; j < end; j++ {
				reasons[j] = reasonSignature
			}
			end, count = i, 0
		default:
			count++
		}
	}
}

// isWrapped holds where a mail program broke a sentence to keep its lines short.
func isWrapped(previous, next string) bool {
	word, _, _ := strings.Cut(next, " ")
	length := utf8.RuneCountInString(previous)
	return word != "" && next[0] != '\t' && length <= 80 && length+1+len(word) >= 68 && !listMarker.MatchString(next) && !hasLabel(next)
}

var (
	htmlBlocks = set("br p div li tr h1 h2 h3 h4 h5 h6 pre hr blockquote")
	htmlHidden = set("style script title")
)

// htmlText is for a mail that has no plain part. It marks quotations with ">".
func htmlText(page string) string {
	var out strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(page))
	quoted, hidden, lineStart := 0, false, true
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			text := htmlSpace.ReplaceAllString(string(tokens.Text()), " ")
			if lineStart {
				text = strings.TrimLeft(text, " ")
			}
			if hidden || text == "" {
				continue
			}
			if lineStart && quoted > 0 {
				out.WriteString("> ")
			}
			out.WriteString(text)
			lineStart = false
			continue
		}
		name, _ := tokens.TagName()
		hidden = htmlHidden[string(name)] && kind == html.StartTagToken
		if string(name) == "blockquote" && kind == html.StartTagToken {
			quoted++
		} else if string(name) == "blockquote" {
			quoted = max(0, quoted-1)
		}
		if htmlBlocks[string(name)] && (!lineStart || string(name) == "br" || string(name) == "p") {
			out.WriteString("\n")
			lineStart = true
		} else if string(name) == "td" && !lineStart {
			out.WriteString(" ")
		}
	}
	return out.String()
}

var htmlSpace = lazyRegexp(`\s+`)
