package transcript

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// The names that a table's columns may have, best first, in lower case with only their letters.
var (
	speakerColumns = strings.Fields(`speaker speakername author authorname sender sendername from username displayname name fullname
		user participant person who nick hablante orador autor remitente participante usuario nombre persona de`)
	textColumns = strings.Fields(`text message messagetext content messagecontent body comment transcript transcription utterance
		speech dialogue statement said msg texto mensaje contenido comentario intervencion intervención transcripción`)
	dateColumns = strings.Fields("timestamp datetime date createdat sentat sent created ts fecha fechayhora")
	timeColumns = strings.Fields("time hora")
)

// table is the header of a CSV file, or of a table that was copied from a
// spreadsheet, a Word document or markdown. A column that it lacks is -1.
type table struct {
	header                    line
	separator                 rune
	names                     []string
	speaker, text, date, time int
}

func (t table) rows(text string, lazy bool) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(text))
	// A tab is white space too, so trimming would lose the empty cells between tabs.
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.TrimLeadingSpace = t.separator, -1, lazy, t.separator != '\t'
	return rows
}

func findTable(lines []line) (t table, found bool) {
	for _, l := range lines[:min(len(lines), maxHeading)] {
		for _, separator := range ",;\t|" {
			if len(l.text) > 10*maxShortLine || !strings.ContainsRune(l.text, separator) {
				continue
			}
			t = table{header: l, separator: separator}
			t.names, _ = t.rows(l.text, true).Read()
			t.speaker, t.text = t.column(speakerColumns), t.column(textColumns)
			t.date, t.time = t.column(dateColumns), t.column(timeColumns)
			if t.speaker >= 0 && t.text >= 0 {
				return t, true
			}
		}
		if name, text, ok := cutPrefix(l.afterStamp()); ok && isName(name, 1) && (endsSentence(text) || soundsLikeTalk(text)) {
			break
		}
	}
	return t, false
}

func (t table) column(wanted []string) int {
	keys := make([]string, len(t.names))
	for i, name := range t.names {
		keys[i] = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	for _, name := range wanted {
		if i := slices.Index(keys, name); i >= 0 {
			return i
		}
	}
	return -1
}

// fitTable also holds for rows with no usable header, so that readTable can say so.
func fitTable(f *file) float64 {
	if t, found := findTable(f.lines); found {
		// Minutes in markdown may list who was there in a table, above the talk.
		isTalk := func(l line) bool { return !strings.Contains(l.text, "|") && namesSpeaker(l.text) }
		return certain(t.separator != '|' || !slices.ContainsFunc(f.lines[t.header.index:], isTalk))
	}
	quoted := 0
	for _, l := range f.lines {
		start, _, _ := strings.Cut(l.text[:min(len(l.text), 60)], ": ")
		if strings.HasSuffix(l.text, `"`) && containsAny(start, []string{`,"`, `;"`}) {
			quoted++
		}
	}
	return certain(quoted > 1 && 2*quoted > len(f.lines))
}

func readTable(f *file) (*draft, error) {
	t, found := findTable(f.lines)
	if !found {
		return nil, f.lines[0].errorf(`the table has no header that names its columns: add one, such as "speaker,text"`)
	}
	d, err := t.read(f, false)
	// A table that was typed or copied has quotation marks that are only part of the text.
	if errors.Is(err, csv.ErrBareQuote) {
		d, err = t.read(f, true)
	}
	if bad, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, fmt.Errorf(`line %d: a cell's quotation marks do not match: close the cell with ", and double each " inside it`, t.header.number+bad.StartLine)
	}
	return d, err
}

func (t table) read(f *file, lazy bool) (*draft, error) {
	d := newDraft(f.lines[:t.header.index+1])
	for _, l := range d.lines {
		l.text = strings.Trim(l.text, `"`+string(t.separator))
		if l.index == t.header.index || l.text == "" || strings.HasPrefix(l.text, "sep=") {
			d.omit(f.lines[l.index], reasonLayout)
		} else {
			d.carryOn(l)
		}
	}
	var body strings.Builder
	number := 0
	for raw := range strings.SplitSeq(f.text, "\n") {
		if number++; number > t.header.number {
			body.WriteString(clean(raw) + "\n")
		}
	}
	rows := t.rows(body.String(), lazy)
	for {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return d, nil
		} else if err != nil {
			return nil, err
		}
		number, _ := rows.FieldPos(0)
		if err := t.addRow(d, cells, t.header.number+number); err != nil {
			return nil, err
		}
	}
}

func (t table) addRow(d *draft, cells []string, number int) error {
	whole := strings.Join(cells, string(t.separator))
	if strings.Trim(whole, " :-"+string(t.separator)) == "" || slices.Equal(cells, t.names) {
		d.leftOut.add(reasonLayout, number, whole)
		return nil
	}
	if len(cells) > len(t.names) && strings.TrimSpace(strings.Join(cells[len(t.names):], "")) != "" {
		if t.text != len(t.names)-1 {
			return fmt.Errorf("line %d: the row has %d cells, and the header %d: put quotation marks around a cell that holds %q", number, len(cells), len(t.names), t.separator)
		}
		// The text is last, so the separators were part of it.
		cells[t.text] = strings.Join(cells[t.text:], strings.TrimSpace(string(t.separator))+" ")
	}
	cell := func(i int) string {
		if i < 0 || i >= len(cells) {
			return ""
		}
		return strings.TrimSpace(cells[i])
	}
	if len(cells) == 1 && !isName(cell(0), 1) {
		return fmt.Errorf("line %d: %.60q is not a row with a speaker and a text: put quotation marks around a cell that has several lines", number, cell(0))
	}
	when := strings.TrimSpace(cell(t.date) + " " + cell(t.time))
	row := turn{line: number, speaker: strings.TrimSuffix(cell(t.speaker), ":"), stamp: parseStamp(when, number)}
	if row.stamp == nil {
		row.stamp = parseStamp(cell(t.date), number)
	}
	// A small number is a place in a recording, and a large one is milliseconds.
	if at := cmp.Or(unixMilliseconds(when), unixMilliseconds(when+"e-3")); at > 1e11 {
		row.sentAt = at
	}
	if isPrivateHeader(row.speaker) {
		row.omitted = reasonPrivate
	}
	d.add(row, cell(t.text))
	return nil
}
