package adr

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
)

// checksumField is in the front matter of a file in a folder. It shows whether someone has edited the file.
const checksumField = "synapse-checksum"

var (
	// numbered matches a name such as "0012-use-postgres.md", and dated one that starts with a date instead.
	numbered = regexp.MustCompile(`^(\d{1,9})-(.*)\.(?i:md)$`)
	dated    = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	// reference matches a paragraph that leads to another decision's file.
	reference = regexp.MustCompile(`(?m)^(\pL[\pL ]* )\[ADR-\d+\]\((\d+-[a-z0-9-]*\.md)\)\.\n\n`)
	heads     = regexp.MustCompile("`[0-9a-f]{64}(,[0-9a-f]{64})*`")
)

// file is one decision's markdown, with line feeds for line ends.
type file struct{ name, text string }

func newFile(name string, data []byte) file {
	return file{name, strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")}
}

func (f file) number() string {
	number, _, _ := strings.Cut(f.name, "-")
	return number
}

func (f file) slug() string { return numbered.FindStringSubmatch(f.name)[2] }

func compareNumbers(a, b file) int {
	return cmp.Or(len(a.number())-len(b.number()), cmp.Compare(a.name, b.name))
}

// field returns a value from the front matter, or "".
func (f file) field(name string) string {
	frontMatter, _, _ := strings.Cut(f.text, "\n---\n")
	_, rest, _ := strings.Cut(frontMatter, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

func (f file) withField(name, value string) file {
	f.text = strings.Replace(f.text, "\n---\n", "\n"+name+": "+value+"\n---\n", 1)
	return f
}

// key names the decision that the file is about.
func (f file) key() string { return f.field(record.KeyField) }

// room names the room that the decision is from.
func (f file) room() string {
	room, _, _ := strings.Cut(f.key(), "-")
	return room
}

// checksum leaves out the room's heads, which change with every message, so
// that a file is rewritten only when it has something new to say.
func (f file) checksum() string {
	text := strings.Replace(f.text, checksumField+": "+f.field(checksumField)+"\n", "", 1)
	return "x" + graphcore.EntryID(heads.ReplaceAllString(text, ""))
}

func (f file) isEdited() bool { return f.field(checksumField) != f.checksum() }

// wasAccepted reports whether people accepted the decision, though it may since have been superseded.
func (f file) wasAccepted() bool {
	return f.field("status") == "accepted" || strings.HasPrefix(f.field("status"), "superseded") && f.field("decision-makers") != ""
}

// renumbered gives the file, and the files that it refers to, their names in the
// folder. It drops a reference to a file that is not going there.
func (f file) renumbered(names map[string]string) file {
	status := f.field("status")
	successor, isSuperseded := strings.CutPrefix(status, "superseded by ADR-")
	newStatus := map[bool]string{true: "superseded", false: status}[isSuperseded]
	text := reference.ReplaceAllStringFunc(f.text, func(paragraph string) string {
		parts := reference.FindStringSubmatch(paragraph)
		target := file{name: names[parts[2]]}
		if target.name == "" {
			return ""
		}
		if isSuperseded && strings.HasPrefix(parts[2], successor+"-") {
			newStatus = "superseded by ADR-" + target.number()
		}
		return parts[1] + "[ADR-" + target.number() + "](" + target.name + ").\n\n"
	})
	return file{names[f.name], strings.Replace(text, "status: "+status, "status: "+newStatus, 1)}
}
