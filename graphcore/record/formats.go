package record

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/synapse-rooms/synapse/graphcore"
)

// Formats lists the record's formats. The first is the default.
var Formats = []string{"md", "madr", "json", "argdown", "mermaid"}

// ErrUnknownFormat is returned for a format that is not in Formats.
var ErrUnknownFormat = errors.New("unknown format")

// Options are what a record needs besides the view.
type Options struct {
	Heads      []string `json:"heads"`      // of the document, in hex and in any order; none for a transcript
	Transcript bool     `json:"transcript"` // append every message to the md format
	// Anchors puts an empty link after each item of the md format, to "#item-" and its id in hex.
	// A suggestion gets one to "#suggestion-" and, in hex too, its kind, a space and its first message's id.
	Anchors bool `json:"anchors"`
}

func (o Options) heads() []string { return slices.Sorted(slices.Values(o.Heads)) }

// File is one file of a record. Its name is ASCII, with no folder, and safe in a header.
type File struct {
	Name        string
	ContentType string
	Data        []byte
}

const (
	markdownType = "text/markdown; charset=utf-8"
	textType     = "text/plain; charset=utf-8"
)

// Files renders the record in a format; "" is the default one. Each format is
// one file but madr, which has a file for each decision and so may have none.
func Files(view *graphcore.View, format string, options Options) ([]File, error) {
	one := func(extension, contentType, text string) ([]File, error) {
		return []File{{baseName(view) + extension, contentType, []byte(text)}}, nil
	}
	switch cmp.Or(format, Formats[0]) {
	case "md":
		return one(".md", markdownType, RenderDocument(view, options))
	case "madr":
		return renderMADR(view, options), nil
	case "json":
		export := view.Export()
		export.Heads = options.heads()
		return []File{{baseName(view) + ".json", "application/json", export.JSON()}}, nil
	case "argdown":
		return one(".argdown", textType, renderArgdown(view, options))
	case "mermaid":
		return one(".mmd", textType, findCore(Analyze(view)).mermaid(languageOf(view.Room())))
	}
	return nil, fmt.Errorf("%w %q: use one of %s", ErrUnknownFormat, format, strings.Join(Formats, ", "))
}

// Export is Files as a single download: the files of madr come in a zip.
func Export(view *graphcore.View, format string, options Options) (File, error) {
	files, err := Files(view, format, options)
	if err != nil {
		return File{}, err
	}
	if format != "madr" {
		return files[0], nil
	}
	data, err := zipped(files)
	return File{baseName(view) + "-decisions.zip", "application/zip", data}, err
}

// zipped neither compresses nor dates the files, so that the bytes depend on nothing else.
func zipped(files []File) ([]byte, error) {
	const firstDOSDay, zipVersion = 1<<5 | 1, 20
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, file := range files {
		size := uint64(len(file.Data))
		w, err := archive.CreateRaw(&zip.FileHeader{
			Name: file.Name, ReaderVersion: zipVersion, CreatorVersion: zipVersion,
			ModifiedDate: firstDOSDay, //nolint:staticcheck // CreateRaw does not read Modified
			CRC32:        crc32.ChecksumIEEE(file.Data), CompressedSize64: size, UncompressedSize64: size,
		})
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(file.Data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}

func baseName(view *graphcore.View) string { return slug(view.Room().Title, "record") }

func slug(text, fallback string) string {
	const maxLength = 60
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	words := strings.FieldsFunc(unaccented, func(r rune) bool { return r > unicode.MaxASCII || !isWordRune(r) })
	short := strings.TrimSuffix(graphcore.Shorten(strings.Join(words, " "), maxLength), "…")
	return cmp.Or(strings.Join(strings.Fields(short), "-"), fallback)
}
