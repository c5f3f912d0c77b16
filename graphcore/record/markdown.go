package record

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	codeSpan = regexp.MustCompile("(`+)([^`]+)(`+)")
	address  = regexp.MustCompile("(?i)https?://[\\pL\\pN][^\\s<>\"`\\\\]*")
	// GitHub acts on mentions, issue numbers and emoji codes after it has parsed the
	// markdown. A backslash does not stop that, and only code does.
	liveOnGitHub = regexp.MustCompile(`(?i)(?:^|[^a-z0-9])@[a-z0-9]|#\d|\bGH-\d|:[a-z0-9_+-]*[a-z+-][a-z0-9_+-]*:|(?:^|\D):\d+:`)
	fence        = regexp.MustCompile("^\\s*(?:```+[^`]*|~~~+[^~]*)$")
)

// inline builds one line of markdown from text, code and addresses.
type inline struct {
	written strings.Builder
	code    string // Code waits here, since two spans that touch would not parse as two.
	// mayBeMath is true if the line has enough dollar signs to enclose a formula.
	mayBeMath bool
}

// escapeMarkdown makes text that is only text, in CommonMark and on GitHub, at any
// place in a line. Code stays code, and a web address becomes a link that shows
// where it leads. It escapes no more than it must, since people read the source too.
func escapeMarkdown(text string) string {
	text = Plain(text)
	line := inline{mayBeMath: strings.Count(text, "$") > 1}
	if !strings.ContainsAny(text, "`@#:-") {
		line.addText(text)
		return line.written.String()
	}
	end := 0
	for _, at := range codeSpan.FindAllStringSubmatchIndex(text, -1) {
		if opening, code, closing := text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]]; opening == closing && code != " " {
			line.addProse(text[end:at[0]])
			line.code, end = line.code+code, at[1]
		}
	}
	line.addProse(text[end:])
	line.flushCode()
	return line.written.String()
}

// addProse takes text that has no code spans.
func (l *inline) addProse(text string) {
	end := 0
	for _, at := range address.FindAllStringIndex(text, -1) {
		url := strings.TrimRight(text[at[0]:at[1]], ".,;:!?'*_]»”’")
		if !strings.Contains(url, "(") {
			url = strings.TrimRight(url, ").,")
		}
		l.addWords(text[end:at[0]])
		l.flushCode()
		l.written.WriteString("<" + url + ">")
		end = at[0] + len(url)
	}
	l.addWords(text[end:])
}

// addWords takes text that has neither code spans nor addresses.
func (l *inline) addWords(text string) {
	end, start := 0, 0
	for word := range strings.SplitAfterSeq(text, " ") {
		if liveOnGitHub.MatchString(word) {
			rest := strings.TrimLeft(word, `("'¿¡«“`)
			core := strings.TrimRight(rest, ` .,;!?)"'»”`)
			if strings.Count(core, ":") == 1 {
				core = strings.TrimSuffix(core, ":")
			}
			from := start + len(word) - len(rest)
			l.addText(text[end:from])
			l.code, end = l.code+core, from+len(core)
		}
		start += len(word)
	}
	l.addText(text[end:])
}

func (l *inline) flushCode() {
	if l.code == "" {
		return
	}
	marks := backticksAround(l.code, 1)
	if len(marks) > 1 {
		l.code = " " + l.code + " "
	}
	l.written.WriteString(marks + l.code + marks)
	l.code = ""
}

// backticksAround returns a run of at least so many backticks that code does not hold.
func backticksAround(code string, atLeast int) string {
	run := 0
	for _, r := range code {
		if run++; r != '`' {
			run = 0
		}
		atLeast = max(atLeast, run+1)
	}
	return strings.Repeat("`", atLeast)
}

// addText escapes whatever could be read as markup.
func (l *inline) addText(text string) {
	if text == "" {
		return
	}
	l.flushCode()
	runes := []rune(text)
	at := func(i int) rune {
		if i < 0 || i >= len(runes) {
			return ' '
		}
		return runes[i]
	}
	startsLine := l.written.Len() == 0
	onlyDigits := startsLine // true while the line so far could be the number of a list item
	for i, r := range runes {
		first := startsLine && i == 0
		var special bool
		switch r {
		case '\\', '`', '*', '[', ']', '<', '~', '|':
			special = true
		case '_':
			special = !isWordRune(at(i-1)) || !isWordRune(at(i+1))
		case '&':
			special = at(i+1) != ' '
		case '$':
			special = l.mayBeMath
		case '#': // It could open or close a heading.
			special = first || at(i-1) == ' ' && !isWordRune(at(i+1))
		case '>', '-', '+', '=':
			special = first
		case ':': // It could be part of a table's rule, or of an address.
			special = first || at(i+1) == '/'
		case '.', ')': // It could end a list item's number, or be part of an address.
			special = onlyDigits && i > 0 && at(i+1) == ' ' || r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www")
		}
		if special {
			l.written.WriteByte('\\')
		}
		l.written.WriteRune(r)
		onlyDigits = onlyDigits && unicode.IsDigit(r)
	}
}

// blockQuote keeps the lines of text apart, and fenced code as code. A fence loses
// its language, because GitHub draws some languages instead of showing them.
func blockQuote(text string) string {
	var blocks, lines []string
	inCode := false
	flush := func() {
		if code := strings.Join(lines, "\n> "); inCode && len(lines) > 0 {
			marks := backticksAround(code, 3)
			blocks = append(blocks, marks+"\n> "+code+"\n> "+marks)
		} else if len(lines) > 0 {
			blocks = append(blocks, strings.Join(lines, "  \n> "))
		}
		lines = nil
	}
	for line := range strings.Lines(text) {
		if fence.MatchString(line) && (!inCode || strings.Trim(line, "`~ \t\r\n") == "") && len(strings.Fields(line)) <= 2 {
			flush()
			inCode = !inCode
		} else if inCode {
			lines = append(lines, strings.TrimRight(strings.Map(keepInCode, line), " "))
		} else if line = escapeMarkdown(line); line != "" {
			lines = append(lines, line)
		}
	}
	flush()
	return "> " + strings.Join(blocks, "\n> ")
}

func keepInCode(r rune) rune {
	if r != '\t' && isSpacing(r) {
		return ' '
	}
	return r
}
