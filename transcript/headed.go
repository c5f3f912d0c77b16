package transcript

import "regexp"

// speakerLine stands above what was said: "Ana Ruiz   0:03" in a transcript
// from Teams or Otter, and "[Ana Ruiz] 10:03:11" in Zoom's saved captions.
var speakerLine = regexp.MustCompile(`^(?:\[([^\]]{1,100})\] +|([^\s:][^:]{0,100}?)(?: {2,}|\t+))\d{1,2}:\d\d(?::\d\d)?$`)

func speakerAbove(l line) string {
	if last := l.text[len(l.text)-1]; last < '0' || last > '9' {
		return ""
	}
	if match := speakerLine.FindStringSubmatch(l.text); match != nil && !isLabel(match[1]+match[2]) {
		return match[1] + match[2]
	}
	return ""
}

// isHeaded holds where such a line comes before any "Name: text", and another follows.
func isHeaded(lines []line) bool {
	found := 0
	for _, l := range opening(lines) {
		if speakerAbove(l) != "" {
			found++
		} else if found == 0 && namesSpeaker(l.afterStamp()) {
			return false
		}
	}
	return found > 1
}

// readHeaded reads a file that names each speaker on a line of its own. A speaker's run becomes one message.
func readHeaded(lines []line, options Options) (*Transcript, error) {
	var d draft
	for _, l := range lines {
		switch name := speakerAbove(l); {
		case name != "" && name != d.lastSpeaker():
			d.start(name, "", nil)
		case name != "":
		case len(d.turns) == 0:
			d.carryOn(l)
		default:
			d.extend(" ", l.text)
		}
	}
	return d.finish(options)
}
