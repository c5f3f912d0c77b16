package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // This lets package message decode every character set.
	"github.com/emersion/go-message/mail"
)

const (
	// mailOpening is how much of a file is searched for a mail's header.
	mailOpening = 64 << 10
	// maxPartDepth is how deep the parts of a mail may be nested.
	maxPartDepth = 10
)

var (
	// mboxSeparator starts each mail in an mbox file.
	mboxSeparator = lazyRegexp(`^From \S.*\d\d?:\d\d.*\d{4}`)
	mailHeader    = lazyRegexp(`^(?:[\w-]+:.*\n(?:[ \t].*\n)*){3}`)
	mailSender    = lazyRegexp(`(?im)^From:.*(?:\n[ \t].*)?(?:@| at )`)
	mailField     = lazyRegexp(`(?im)^(?:Message-ID|MIME-Version|Subject):`)
	// mailingListSender is how the archives of mailing lists hide an address.
	mailingListSender = lazyRegexp(`^\S+(?: at |@)\S+ \((.+)\)$`)
	replyPrefix       = lazyRegexp(`(?i)^(?:(?:re|aw|rv|fwd?)\s*:\s*)+`)
)

// isMail holds for an mbox file, and for a single mail.
func isMail(data []byte) bool {
	opening := strings.TrimLeft(plainLineEnds.Replace(string(data[:min(len(data), mailOpening)])), "\n")
	if first, rest, _ := strings.Cut(opening, "\n"); mboxSeparator.MatchString(first) {
		name, _, found := strings.Cut(rest, ":")
		return found && !strings.ContainsAny(name, " \t\n")
	}
	// Only a screen shows "Sent:", and what is copied from one holds many mails with nothing between them.
	header, _, _ := strings.Cut(opening, "\n\n")
	return strings.Contains(header, "From:") && !strings.Contains(header, "\nSent:") &&
		mailHeader.MatchString(header+"\n") && mailSender.MatchString(header) && mailField.MatchString(header)
}

func fitMail(f *file) float64 { return certain(f.mail != nil) }

// fitCopiedMail holds for a thread that was copied from a mail program's window.
func fitCopiedMail(f *file) float64 {
	return certain(len(f.lines) > 3 && originalFrom.MatchString(f.lines[0].text) && slices.ContainsFunc(f.lines[1:4], func(l line) bool { return originalField.MatchString(l.text) }))
}

func refuseCopiedMail(f *file) (*draft, error) {
	return nil, f.lines[0].errorf("this is mail that was copied from a screen: save the thread as an mbox file")
}

// readMail makes a message of each mail, without what it quotes.
func readMail(f *file) (*draft, error) {
	d, seen := &draft{}, map[string]bool{}
	var raw bytes.Buffer
	number, start, afterBlank := 0, 1, true
	flush := func() error {
		defer raw.Reset()
		if raw.Len() == 0 {
			return nil
		} else if len(d.turns) > MaxMessages {
			return fmt.Errorf("the file holds more than %d mails: split it", MaxMessages)
		} else if err := addMail(d, &raw, start, seen); err != nil {
			return fmt.Errorf("line %d: this mail cannot be read: %.200q", start, err.Error())
		}
		return nil
	}
	for text := range strings.SplitSeq(plainLineEnds.Replace(string(f.mail)), "\n") {
		number++
		text = strings.TrimRight(text, " \t")
		if strings.HasPrefix(text, "From ") && mboxSeparator.MatchString(text) && (afterBlank || strings.Contains(text, "@")) {
			if err := flush(); err != nil {
				return nil, err
			}
			start = number
		} else if text != "" || raw.Len() > 0 {
			// An mbox file puts ">" before a line that would look like a separator.
			if strings.HasPrefix(text, ">From ") {
				text = text[1:]
			}
			raw.WriteString(text + "\n")
		}
		afterBlank = text == ""
	}
	if err := flush(); err != nil {
		return nil, err
	}
	d.sortByTime()
	return d, nil
}

// addMail takes the ids of the mails so far in seen, since a folder may hold two copies of one.
func addMail(d *draft, raw io.Reader, line int, seen map[string]bool) error {
	entity, err := message.Read(raw)
	if err != nil && !message.IsUnknownCharset(err) {
		return err
	}
	// A field that is malformed comes back empty, or as it was written.
	header := mail.Header{Header: entity.Header}
	t := turn{line: line, speaker: senderOf(header)}
	if t.id, _ = header.MessageID(); t.id != "" && seen[t.id] {
		d.leftOut.add(reasonRepeat, line, t.id)
		return nil
	}
	seen[t.id] = true
	for _, field := range []string{"References", "In-Reply-To"} {
		if ids, _ := header.MsgIDList(field); len(ids) > 0 {
			t.parent = ids[len(ids)-1]
		}
	}
	if at, err := header.Date(); err == nil {
		t.sentAt = max(0, at.UnixMilli())
	}
	subject, _ := header.Subject()
	d.title = cmp.Or(d.title, strings.ToValidUTF8(replyPrefix.ReplaceAllString(subject, ""), "\ufffd"))
	body, err := mailText(d, entity, line, 0)
	if err != nil {
		return err
	}
	d.add(t, ownWords(body, func(reason Reason, text string) { d.leftOut.add(reason, line, text) }))
	return nil
}

func senderOf(header mail.Header) string {
	from, _ := header.Text("From")
	from, _ = decodeText([]byte(from))
	if match := mailingListSender.FindStringSubmatch(from); match != nil {
		return match[1]
	}
	if addresses, _ := header.AddressList("From"); len(addresses) > 0 {
		from = cmp.Or(addresses[0].Name, addresses[0].Address)
	} else if name, _, _ := strings.Cut(from, "<"); strings.TrimSpace(name) != "" {
		from = name
	}
	return plainText(strings.Trim(from, `"' `))
}

// mailText gives the text of a part of a mail, and counts its attachments.
func mailText(d *draft, part *message.Entity, line, depth int) (string, error) {
	kind, _, _ := part.Header.ContentType()
	disposition, details, _ := part.Header.ContentDisposition()
	if parts := part.MultipartReader(); parts != nil {
		if depth == maxPartDepth {
			return "", fmt.Errorf("its parts are nested more than %d deep", maxPartDepth)
		}
		var texts []string
		for {
			inner, err := parts.NextPart()
			if errors.Is(err, io.EOF) {
				return strings.Join(texts, "\n\n"), nil
			} else if err != nil && !message.IsUnknownCharset(err) {
				return "", err
			}
			// Of alternatives, the first is the plainest.
			if kind == "multipart/alternative" && len(texts) > 0 {
				continue
			}
			text, err := mailText(d, inner, line, depth+1)
			if err != nil {
				return "", err
			} else if strings.TrimSpace(text) != "" {
				texts = append(texts, text)
			}
		}
	}
	if disposition == "attachment" || !strings.HasPrefix(kind, "text/plain") && !strings.HasPrefix(kind, "text/html") {
		d.leftOut.add(reasonAttachment, line, details["filename"])
		return "", nil
	}
	data, err := io.ReadAll(part.Body)
	if err != nil {
		return "", err
	}
	text, err := decodeText(data)
	if strings.HasPrefix(kind, "text/html") {
		text = htmlText(text)
	}
	return plainText(text), err
}
