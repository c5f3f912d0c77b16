package record_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
	rt "github.com/synapse-rooms/synapse/graphcore/roomtest"
)

// page is markdown as a CommonMark parser renders it, with GitHub's extensions and raw HTML let through.
type page string

var (
	commonMark = goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
	)
	tag    = regexp.MustCompile(`<(/?\w*)[^>]*>`)
	anchor = regexp.MustCompile(`<a href="([^"]*)">([^<]*)`)
	link   = regexp.MustCompile(`href="#?([^"]*)"`)
)

func parseMarkdown(markdown string) page {
	var out strings.Builder
	if err := commonMark.Convert([]byte(markdown), &out); err != nil {
		panic(err)
	}
	return page(out.String())
}

func (p page) tags() string {
	var names []string
	for _, match := range tag.FindAllStringSubmatch(string(p), -1) {
		// Code is the one kind of markup that people's text may bring.
		if name := strings.TrimPrefix(match[1], "/"); name != "code" {
			names = append(names, match[1])
		}
	}
	return strings.Join(names, " ")
}

// has reports whether the page shows some text, but for the backticks and spaces around code.
func (p page) has(text string) bool {
	bare := strings.NewReplacer("`", "", " ", "").Replace
	return strings.Contains(bare(html.UnescapeString(tag.ReplaceAllString(string(p), ""))), bare(text))
}

func (p page) brokenLink() string {
	for _, match := range link.FindAllStringSubmatch(string(p), -1) {
		if !strings.Contains(string(p), ` id="`+match[1]+`"`) && !strings.HasSuffix(match[1], ".md") && !strings.HasPrefix(match[1], "/d/"+rt.OtherRoom+"/") {
			return "nothing has the id " + match[1] + " in\n" + string(p)
		}
	}
	return ""
}

var syntax = []string{
	"# ", " #", "## x ##", "> ", "- ", "+ ", "* ", "1. ", "1) ", "---", "===", "```", "~~~", "~~x~~", "`x`", "**x**", "_x_", "__", "a_b", "*",
	"[x](y)", "![x](y)", "[x]: y", "[^1]", "[ ] ", "<b>", "</p>", "<!--", "<script>x</script>", "<a:b>", "&amp;", "&#35;", "\\", "|", ":-|-:",
	"!", "javascript://x.test", "www.x.test", "$x$", "\"", "x", "@x", "#1", ":x:", "`",
}

func pages(t *rapid.T, r *rt.Room) []page {
	all := []page{parseMarkdown(record.RenderDocument(r.View, record.Options{Transcript: true}))}
	for _, file := range render(t, r.View, "md", "madr") {
		text := string(file.Data)
		if strings.HasPrefix(text, "---\n") {
			_, text, _ = strings.Cut(text, "\n---\n")
		}
		all = append(all, parseMarkdown(text))
	}
	return all
}

func TestMarkdownInPeoplesTextStaysText(t *testing.T) {
	var tame []page
	rapid.Check(t, func(t *rapid.T) {
		if tame == nil {
			tame = slices.Concat(pages(t, debate("en", unchanged)), pages(t, meeting("en", unchanged)))
		}
		noise := rapid.SliceOfN(rapid.SampledFrom(syntax), 0, 2)
		before, after := strings.Join(noise.Draw(t, "before"), ""), strings.Join(noise.Draw(t, "after"), "")
		hostile := func(text string) string { return strings.Join(strings.Fields(before+text+after), " ") }
		for i, p := range slices.Concat(pages(t, debate("en", hostile)), pages(t, meeting("en", hostile))) {
			if p.tags() != tame[i].tags() {
				t.Fatalf("the text changed the structure of\n%s", p)
			}
			if !p.has(hostile("Where do sessions live?")) || !p.has(hostile("Dev")) {
				t.Fatalf("the text did not survive in\n%s", p)
			}
		}
	})
}

func TestLinksAndCodeWorkAndNothingGoesLiveOnGitHub(t *testing.T) {
	for said, want := range map[string]string{
		"ask @ana: she fixed #12 :tada:":           "> ask `@ana`: she fixed `#12` `:tada:`\n",
		"see org/repo#7, GH-8 (or @org/team).":     "> see `org/repo#7`, `GH-8` (or `@org/team`).\n",
		"mail ana@x.test at 12:30:45":              "> mail ana@x.test at 12:30:45\n",
		"read https://x.test/a_b?c=1&d=@e#12.":     "> read <https://x.test/a_b?c=1&d=@e#12>.\n",
		"[click](https://x.test)":                  "> \\[click\\](<https://x.test>)\n",
		"call `a[0] * b` now":                      "> call `a[0] * b` now\n",
		"try\n```go\nif a {\n\t*b = 1\n}\n```\nok": "> try\n> ```\n> if a {\n> \t*b = 1\n> }\n> ```\n> ok\n",
	} {
		r := rt.New("", "en")
		r.Say("Ana", said)
		contains(t, record.RenderDocument(r.View, record.Options{Transcript: true}), map[string]bool{want: true})
	}
}

func FuzzMessageStaysText(f *testing.F) {
	for _, text := range slices.Concat(syntax, []string{"a\n===", "a|b\n-|-", "a\n\n    code", "a\r# b", "a\u2028- b", "\x1b[2J\u202eb", "1.", "```mermaid\nx", "~~~\n```\n# a", "http://x.test/`a`@b"}) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		transcript := func(text string) page {
			r := rt.New("", "en")
			r.Post(gc.Message{Author: "Ana", Text: text}.Entry())
			return parseMarkdown(record.RenderDocument(r.View, record.Options{Transcript: true}))
		}
		got := transcript(text + "\nend")
		// A quote may hold paragraphs, code and links that show their own address.
		inner := regexp.MustCompile(` /?(br|p|pre|a)\b`)
		_, quote, _ := strings.Cut(string(got), "<p>Ana:</p>")
		quote, _, _ = strings.Cut(quote, "</blockquote>")
		for _, match := range anchor.FindAllStringSubmatch(quote, -1) {
			if !strings.HasPrefix(strings.ToLower(match[1]), "http") || !strings.HasPrefix(strings.ToLower(match[2]), "http") {
				t.Errorf("%q gives the link %s", text, match[0])
			}
		}
		sameTags := inner.ReplaceAllString(got.tags(), "") == inner.ReplaceAllString(transcript("end").tags(), "")
		if !sameTags || !page(quote).has("end") || strings.Contains(quote, "language-") || strings.ContainsAny(string(got), "\x1b\u202e\r") || !utf8.ValidString(string(got)) {
			t.Errorf("%q gives\n%s", text, got)
		}
	})
}
