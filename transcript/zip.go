package transcript

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

// archive is a zip file, and how much more may be unpacked from it.
type archive struct {
	files []*zip.File
	left  uint64
}

// read relies on package zip, which fails a file that runs past its stated size.
func (a *archive) read(file *zip.File) ([]byte, error) {
	if file.UncompressedSize64 > min(a.left, MaxBytes) {
		return nil, fmt.Errorf("%q unpacks to more than the limit (%d MiB a file, %d MiB in all): export a shorter period", file.Name, MaxBytes>>20, maxInflated>>20)
	}
	a.left -= file.UncompressedSize64
	contents, err := file.Open()
	if err != nil {
		return nil, damaged(err)
	}
	defer contents.Close()
	data, err := io.ReadAll(contents)
	if err != nil {
		return nil, damaged(err)
	}
	return data, nil
}

func damaged(err error) error {
	return fmt.Errorf("the zip file is damaged or cut short (%w): download it again", err)
}

var (
	slackDay     = lazyRegexp(`([^/]+)/\d{4}-\d\d-\d\d\.json$`)
	wordDocument = lazyRegexp(`^word/document\d*\.xml$`)
)

// readZip reads a Word document, a Slack export, or the one chat in an export
// from WhatsApp or Telegram.
func readZip(data []byte, options Options) (*Transcript, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	a := &archive{left: maxInflated}
	channels := map[string][]*zip.File{}
	var texts []*zip.File
	var document *zip.File
	for _, file := range reader.File {
		// Windows' own tools have written zip files with backslashes.
		file.Name = strings.ReplaceAll(file.Name, `\`, "/")
		if strings.HasPrefix(file.Name, "__MACOSX/") {
			continue
		}
		a.files = append(a.files, file)
		if day := slackDay.FindStringSubmatch(file.Name); day != nil {
			channels[day[1]] = append(channels[day[1]], file)
		} else if wordDocument.MatchString(file.Name) {
			document = file
		} else if name := path.Base(file.Name); name == "_chat.txt" || name == "result.json" || strings.Contains(name, "WhatsApp") && path.Ext(name) == ".txt" {
			texts = append(texts, file)
		}
	}
	var text []byte
	switch {
	case len(channels) > 0:
		d, err := readSlack(a, channels, options.Channel)
		if err != nil {
			return nil, err
		}
		return d.finish(formatSlack, options)
	case document != nil:
		if text, err = a.read(document); err == nil {
			text, err = wordText(text)
		}
	case len(texts) == 1:
		text, err = a.read(texts[0])
	default:
		err = errors.New("the zip file is not a Word document, a Slack export, or one chat from WhatsApp or Telegram: give the transcript as text, and a spreadsheet as CSV")
	}
	if err != nil {
		return nil, err
	}
	return readText(text, options)
}
