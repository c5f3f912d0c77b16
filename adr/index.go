package adr

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	indexName = "index.md"
	// indexMark starts an index that may be written again.
	indexMark = "<!-- `synapse decisions` writes this file, and replaces any edits. -->\n"
)

var (
	titleLine = regexp.MustCompile(`(?m)^# (.+)$`)
	// unescapedBar matches a bar that would end a cell of the table, as one in a code span does.
	unescapedBar = regexp.MustCompile(`\\?\|`)
)

// newIndex lists a folder's decisions, also those that people wrote without Synapse.
func newIndex(folder string, files map[string]file, force bool) (file, error) {
	path := filepath.Join(folder, indexName)
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return file{}, err
	}
	if err == nil && !force && !strings.HasPrefix(newFile(indexName, old).text, indexMark) {
		return file{}, fmt.Errorf("%s exists and is not Synapse's, so no file was written: give another folder, or --force to replace it", path)
	}
	var text strings.Builder
	text.WriteString(indexMark + "\n# Decisions\n\n| ADR | Decision | Status | Date |\n| --- | --- | --- | --- |\n")
	for _, f := range slices.SortedFunc(maps.Values(files), compareNumbers) {
		title := f.slug()
		if found := titleLine.FindStringSubmatch(f.text); found != nil {
			title = found[1]
		}
		for _, cell := range []string{"[" + f.number() + "](" + url.PathEscape(f.name) + ")", title, f.field("status"), f.field("date")} {
			text.WriteString("| " + unescapedBar.ReplaceAllString(cell, `\|`) + " ")
		}
		text.WriteString("|\n")
	}
	return file{indexName, text.String()}, nil
}
