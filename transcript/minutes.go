package transcript

import (
	"slices"
	"strings"
)

var (
	sectionTitle = lazyRegexp(`^#{1,6}\s`)
	// transcriptTitle parts the notes from the talk in a document from Google Meet.
	transcriptTitle = lazyRegexp(`(?i)^\PL*(?:transcript|transcripción)\PL*$`)
	// linkItem is the likes of "- [slides](https://…)".
	linkItem = lazyRegexp(`^\s*(?:[-*] +)?(?:\[[^\]]*\]\(\S+\)[ ,|]*)+$`)
)

func isSectionTitle(l line) bool { return l.text[0] == '#' && sectionTitle.MatchString(l.text) }

// isSectionDetail holds for the lines under a section's title that nobody said.
func isSectionDetail(l line) bool { return isField(parseNamed(l)) || linkItem.MatchString(l.text) }

// isField holds for "Chair: Ana Ruiz", and not for "Chair: Welcome, all."
func isField(p named) bool {
	name := strings.ToLower(p.name)
	return (fields[name] || fields[strings.ReplaceAll(name, " ", "")]) && !endsSentence(p.text) && (p.text == "" || !soundsLikeTalk(p.text))
}

// frontMatter counts the lines at the top of minutes that are about the meeting:
// a block of YAML, and all that comes before the last section title or table
// above the talk. It is 0 for a file that is not laid out as minutes.
func frontMatter(lines []line, parsed []named) (end int) {
	if len(lines) > 2 && lines[0].text == "---" {
		closing := 1 + slices.IndexFunc(lines[1:], func(l line) bool { return l.text == "---" || l.text == "..." })
		if slices.ContainsFunc(parsed[:closing], func(p named) bool { return p.name != "" && (isTopic(p.name) || isField(p) || p.name == "layout") }) {
			end = closing + 1
		}
	}
	uses := map[string]int{}
	for _, p := range parsed[end:] {
		uses[p.name]++
	}
	for i := end; i < len(lines); i++ {
		l, p := lines[i], parsed[i]
		talks := i == 0 || uses[p.name] > 1 || !p.marked && (endsSentence(p.text) || hasPersonalWord(p.text))
		if p.name != "" && talks && !isField(p) && isName(p.name, uses[p.name]) {
			return end
		}
		if strings.HasPrefix(l.text, "##") && isSectionTitle(l) || l.text[0] == '|' || i > 0 && matchShort(transcriptTitle, l.text) {
			end = i + 1
		}
	}
	return 0
}

// clearFields forgets the names in the front matter, and those of fields that
// stand above the first speaker or right under a section's title.
func clearFields(lines []line, parsed []named, front int, given map[string]bool) {
	clear(parsed[:front])
	atTop := true
	for i := front; i < len(lines); i++ {
		switch p := parsed[i]; {
		case front > 0 && isSectionTitle(lines[i]):
			atTop = true
		case !atTop || p.name == "":
		case isField(p) && !given[nameKey(p.name)] && (front > 0 || isProperName(strings.Split(p.text, ",")[0])):
			parsed[i] = named{}
		case isName(p.name, 2):
			atTop = false
		}
	}
}

// readFrontMatter keeps, for the title and the date, the lines that may give them.
func readFrontMatter(d *draft, lines []line) {
	for _, l := range lines {
		if pointLabel.MatchString(l.text) {
			d.start(l, unknownSpeaker, l.text, nil)
			continue
		}
		d.omit(l, reasonHeading)
		text := withoutMarkdown(l.text)
		mayBeTitle := titleLabel.MatchString(text) || strings.HasPrefix(l.text, "# ") || l.index == 0 && text != "" && l.text[0] != '|'
		if (mayBeTitle || dateLabel.MatchString(text) || l.stamp.dated() && l.stamp.rest == "") && len(d.heading) < maxHeading/2 {
			d.heading = append(d.heading, l)
		}
	}
}
