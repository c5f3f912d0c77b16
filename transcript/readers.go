package transcript

import (
	"bytes"
	"errors"
	"strings"
)

// Format names the kind of file that a transcript was read as.
type Format string

// The formats. Slack and Word also come as zip files, which readZip opens.
const (
	formatMail     Format = "mail"
	formatGold     Format = "turns"
	formatSlack    Format = "slack"
	formatTelegram Format = "telegram"
	formatDiscord  Format = "discord"
	formatGitHub   Format = "github"
	formatTable    Format = "table"
	formatCaptions Format = "captions"
	formatZoom     Format = "zoom"
	formatIRC      Format = "irc"
	formatWhatsApp Format = "whatsapp"
	formatHeaded   Format = "names-above"
	formatNamed    Format = "names"
)

// A reader knows one format.
type reader struct {
	format Format
	// fit says how well the whole file fits the format, from 0 to 1. It is 1 where
	// a program's header leaves no doubt, and otherwise comes from [file.share].
	fit  func(*file) float64
	read func(*file) (*draft, error)
}

// readers holds the strictest first, since the earlier of two that fit equally
// well reads the file. A row with no format refuses a kind of file that a looser
// reader would misread.
var readers = []reader{
	{formatMail, fitMail, readMail},
	{formatGold, jsonWith("turns"), readGold},
	{formatDiscord, jsonWith("guild"), readDiscordJSON},
	{formatSlack, jsonWith("[ts]"), readSlackJSON},
	{formatTelegram, jsonWith("[date_unixtime]", "[from_id]", "[actor_id]", "[from]", "[actor]", "chats"), readTelegram},
	{formatGitHub, jsonWith("comments", "reviews", "body", "[body]"), readGitHubJSON},
	{"", fitJSON, refuseJSON},
	{"", fitMarkup, refuseMarkup},
	{"", fitCopiedMail, refuseCopiedMail},
	{formatGitHub, fitGitHub, readGitHub},
	{formatDiscord, fitDiscord, readDiscord},
	{formatTable, fitTable, readTable},
	{formatCaptions, fitCaptions, readCaptions},
	{"", fitOfficial, refuseOfficial},
	{formatZoom, fitZoom, readZoom},
	{formatIRC, fitIRC, readIRC},
	{formatWhatsApp, fitWhatsApp, readWhatsApp},
	{formatNamed, fitStamped, readStamped},
	{formatHeaded, fitHeaded, readHeaded},
	{formatNamed, fitNamed, readNamed},
}

// file is a transcript's text, in the forms that readers need.
type file struct {
	options Options
	// mail is set, and nothing else, for mail, which states its own character sets.
	mail []byte
	// jsonKeys is set, and lines is not, for JSON.
	jsonKeys map[string]bool
	text     string
	lines    []line

	// These are worked out when a reader first asks for them.
	named  *namedLines
	headed *headedLines
	stamps *stampedLines
}

func openFile(data []byte, options Options) (*file, error) {
	f := &file{options: options}
	if bytes.HasPrefix(data, []byte("%PDF-")) {
		return nil, errors.New("the file is a PDF: copy its text, or save the transcript as text or for Word")
	}
	if isMail(data) {
		f.mail = data
		return f, nil
	}
	var err error
	switch f.text, err = decodeText(data); {
	case err != nil:
	case isMail([]byte(f.text[:min(len(f.text), mailOpening)])):
		f.mail = []byte(f.text)
	case jsonStart.MatchString(f.text):
		f.jsonKeys, err = keysOfJSON(f.text)
	default:
		f.text = plainText(f.text)
		f.lines, err = splitLines(f.text)
	}
	return f, err
}

// readText gives a file to the reader that fits it best.
func readText(data []byte, options Options) (*Transcript, error) {
	f, err := openFile(data, options)
	if err != nil {
		return nil, err
	}
	var best reader
	bestFit := 0.0
	for _, r := range readers {
		if fit := r.fit(f); fit > bestFit {
			best, bestFit = r, fit
		}
		if bestFit >= 1 {
			break
		}
	}
	if bestFit == 0 && len(f.lines) == 0 {
		return &Transcript{}, nil
	} else if bestFit == 0 {
		return nil, errNoSpeaker(f.lines[0])
	}
	d, err := best.read(f)
	if err != nil {
		return nil, err
	}
	return d.finish(best.format, options)
}

func errNoSpeaker(l line) error {
	return l.errorf(`%s names no speaker: write "Name: text", or give captions, a chat's export or log, mail, or a table with a speaker and a text column`, l.excerpt())
}

func certain(fits bool) float64 {
	if fits {
		return 1
	}
	return 0
}

// How much a line that continues a message counts towards a fit.
const (
	// usualLine is for a format in which a program marks where each message starts.
	usualLine = 1.0
	// unusualLine is for a format in which most messages are one line.
	unusualLine = 0.3
)

// share is the part of the file that a format explains. Each line that starts a
// message counts in full, each later line by weight, and those above the first
// message not at all. A format does not fit if people talk above its first
// message, since it is then something that one of them pasted.
func (f *file) share(starts func(line) bool, weight float64) float64 {
	first, count := 0, 0
	for i, l := range f.lines {
		if starts(l) {
			if count++; count == 1 {
				first = i
			}
		}
	}
	if count == 0 || first > 0 && f.namedLines().talksAbove(first, count) {
		return 0
	}
	return (float64(count) + weight*float64(len(f.lines)-first-count)) / float64(len(f.lines))
}

var markupStart = lazyRegexp(`(?i)^\s*(?:<!doctype html|<html[ >]|<\?xml |\{\\rtf)`)

func fitMarkup(f *file) float64 {
	return certain(len(f.lines) > 0 && markupStart.MatchString(f.lines[0].text))
}

func refuseMarkup(f *file) (*draft, error) {
	return nil, f.lines[0].errorf("the file is HTML, XML or RTF: export the chat as JSON or text, or copy its text")
}

// congressSpeaker starts a speech in the Congressional Record, with a full stop for a colon.
var congressSpeaker = lazyRegexp(`^\s*(?:Mr\.|Ms\.|Mrs\.|The) \p{Lu}{3,}[\pL '-]{0,30}(?: \([^)]*\))?\. \p{Lu}`)

// fitOfficial holds for the record of a court or a parliament, which numbers its
// lines or puts no colon after a name.
func fitOfficial(f *file) float64 {
	last, run, speeches := 0, 0, 0
	for _, l := range f.lines {
		if congressSpeaker.MatchString(l.text[:min(len(l.text), 100)]) {
			speeches++
		}
		digits, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(l.text[:min(len(l.text), 30)], "\t", " ")), " ")
		n := 0
		if digits != "" && digits[0] <= '9' {
			n = number(digits)
		}
		if n > 1 && n == last+1 {
			run++
		}
		last = n
	}
	return certain(run >= 2 && 2*run >= len(f.lines) || speeches >= 2 && !f.namedLines().talksAbove(len(f.lines), len(f.lines)))
}

func refuseOfficial(f *file) (*draft, error) {
	return nil, f.lines[0].errorf(`the file is laid out as the record of a court or a parliament: write each message as "Name: text", with no line numbers`)
}
