package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Sent to a file or a pipe, `gh issue view` and `gh pr view` write each post as
// fields, a line of "--", and the words. A comment ends with another such line.
var gitHubField = lazyRegexp(`^([a-z][a-z-]*):(?:\s+(.*))?$`)

const gitHubRule = "--"

// gitHubFields reads the fields of a post, if one starts at the first of lines.
func gitHubFields(lines []line) (fields map[string]string, count int) {
	if !strings.HasPrefix(lines[0].text, "author:") && !strings.HasPrefix(lines[0].text, "title:") {
		return nil, 0
	}
	fields = map[string]string{}
	for i, l := range lines[:min(len(lines), 30)] {
		if match := gitHubField.FindStringSubmatch(l.text[:min(len(l.text), 4*maxShortLine)]); match != nil {
			if _, repeated := fields[match[1]]; repeated {
				break
			}
			fields[match[1]] = match[2]
			continue
		}
		if _, hasAuthor := fields["author"]; hasAuthor && l.text == gitHubRule && fields["association"]+fields["state"] != "" {
			return fields, i + 1
		}
		break
	}
	return nil, 0
}

// On a terminal, gh writes a line above each post and indents its words.
var (
	gitHubOpened  = lazyRegexp(`^(?:Open|Closed|Merged|Draft) • (\S+)(?: \(.*\))? (?:opened|wants to merge) `)
	gitHubComment = lazyRegexp(`^([\w\[\]-]+)(?: \(\pL+\))?(?: (?:commented|approved|requested changes|dismissed|Commented|Approved|Changes Requested))?(?: \(\pL+\))? • (?:\d+[mhd]|now|\p{Lu}\pL\pL +\d+, \d{4})(?: • .*)?$`)
)

func isGitHubScreen(lines []line) bool {
	return slices.ContainsFunc(lines[:min(len(lines), 3)], func(l line) bool { return gitHubOpened.MatchString(l.text) })
}

func fitGitHub(f *file) float64 {
	for i, l := range f.lines[:min(len(f.lines), maxHeading)] {
		if _, count := gitHubFields(f.lines[i:]); count > 0 {
			return 1
		} else if i > 0 && namesSpeaker(l.text) {
			break
		}
	}
	return certain(isGitHubScreen(f.lines))
}

func readGitHub(f *file) (*draft, error) {
	if isGitHubScreen(f.lines) {
		return readGitHubScreen(f.lines), nil
	}
	d := newDraft(f.lines)
	for rest := f.lines; len(rest) > 0; rest = rest[1:] {
		if fields, count := gitHubFields(rest); count > 0 {
			login, _, _ := strings.Cut(fields["author"], " (")
			d.title = cmp.Or(d.title, fields["title"])
			d.start(rest[0], login, "", nil)
			for _, l := range rest[:count] {
				d.omit(l, reasonLayout)
			}
			rest = rest[count-1:]
		} else if rest[0].text == gitHubRule && (len(rest) == 1 || startsGitHubPost(rest[1:])) {
			d.omit(rest[0], reasonLayout)
		} else {
			d.carryOn(rest[0])
		}
	}
	return d, nil
}

func startsGitHubPost(lines []line) bool {
	_, count := gitHubFields(lines)
	return count > 0
}

func readGitHubScreen(lines []line) *draft {
	d := newDraft(lines)
	for _, l := range lines {
		head := gitHubOpened.FindStringSubmatch(l.text)
		if head == nil && !l.indented() {
			head = gitHubComment.FindStringSubmatch(l.text)
		}
		switch {
		case head != nil:
			d.start(l, head[1], "", nil)
		case len(d.turns) > 0 && !l.indented():
			d.omit(l, reasonLayout)
		default:
			l.text = strings.TrimPrefix(l.text, "  ")
			d.carryOn(l)
		}
	}
	return d
}

// gitHubPost is an issue, a pull request, a comment or a review. The fields with
// tags are how the REST API spells them, as `gh api` gives them.
type gitHubPost struct {
	Title, Body, State     string
	Author, User           struct{ Login string }
	CreatedAt, SubmittedAt string
	Created                string `json:"created_at"`
	Submitted              string `json:"submitted_at"`
	ID                     any
	ReplyTo                any `json:"in_reply_to_id"`
	ReactionGroups         []gitHubReaction
}

type gitHubReaction struct{ Users struct{ TotalCount int } }

// readGitHubJSON reads `gh issue view --json` or `gh pr view --json`, or a list of comments.
func readGitHubJSON(f *file) (*draft, error) {
	var thread struct {
		gitHubPost
		Comments, Reviews []gitHubPost
	}
	var into any = &thread
	if isJSONList(f.text) {
		into = &thread.Comments
	}
	if err := decode(f.text, into); err != nil {
		return nil, err
	}
	d := &draft{title: thread.Title}
	add := func(p gitHubPost) {
		t := turn{
			speaker: cmp.Or(p.Author.Login, p.User.Login),
			sentAt:  isoMilliseconds(cmp.Or(p.CreatedAt, p.SubmittedAt, p.Created, p.Submitted)),
		}
		if p.ID != nil {
			t.id, t.parent = fmt.Sprint(p.ID), fmt.Sprint(p.ReplyTo)
		}
		// Only its author can see a review that has not been submitted.
		if p.State == "PENDING" {
			t.omitted = reasonPrivate
		}
		reactions := slices.DeleteFunc(p.ReactionGroups, func(g gitHubReaction) bool { return g.Users.TotalCount == 0 })
		d.addWithExtras(t, p.Body, 0, len(reactions))
	}
	for _, p := range slices.Concat(thread.Comments, thread.Reviews) {
		add(p)
	}
	d.sortByTime()
	// The opening post comes first, even if its time was not asked for.
	if replies := d.turns; thread.Body != "" {
		d.turns = nil
		add(thread.gitHubPost)
		d.turns = append(d.turns, replies...)
	}
	return d, nil
}
