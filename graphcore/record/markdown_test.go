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
	tag  = regexp.MustCompile(`<(/?\w*)[^>]*>`)
	link = regexp.MustCompile(`href="#?([^"]*)"`)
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
		names = append(names, match[1])
	}
	return strings.Join(names, " ")
}

func (p page) text() string { return html.UnescapeString(tag.ReplaceAllString(string(p), "")) }

func (p page) brokenLink() string {
	for _, match := range link.FindAllStringSubmatch(string(p), -1) {
		if !strings.Contains(string(p), ` id="`+match[1]+`"`) && !strings.HasSuffix(match[1], ".md") {
			return "nothing has the id " + match[1] + " in\n" + string(p)
		}
	}
	return ""
}

var syntax = []string{
	"# ", " #", "## x ##", "> ", "- ", "+ ", "* ", "1. ", "1) ", "---", "===", "```", "~~~", "~~x~~", "`x`", "**x**", "_x_", "__", "a_b", "*",
	"[x](y)", "![x](y)", "[x]: y", "[^1]", "[ ] ", "<b>", "</p>", "<!--", "<script>x</script>", "<a:b>", "&amp;", "&#35;", "\\", "|", ":-|-:",
	"!", "http://x.test", "www.x.test", "$x$", "\"", "x",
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
			tame = pages(t, debate("en", unchanged))
		}
		noise := rapid.SliceOfN(rapid.SampledFrom(syntax), 0, 2)
		before, after := strings.Join(noise.Draw(t, "before"), ""), strings.Join(noise.Draw(t, "after"), "")
		hostile := func(text string) string { return strings.Join(strings.Fields(before+text+after), " ") }
		for i, p := range pages(t, debate("en", hostile)) {
			if p.tags() != tame[i].tags() {
				t.Fatalf("the text changed the structure of\n%s", p)
			}
			if !strings.Contains(p.text(), hostile("Where do sessions live?")) || !strings.Contains(p.text(), hostile("Dev")) {
				t.Fatalf("the text did not survive in\n%s", p)
			}
		}
	})
}

func FuzzMessageStaysText(f *testing.F) {
	for _, text := range slices.Concat(syntax, []string{"a\n===", "a|b\n-|-", "a\n\n    code", "a\r# b", "a\u2028- b", "\x1b[2J\u202eb", "1."}) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		transcript := func(text string) page {
			r := rt.New("", "en")
			r.Post(gc.Message{Author: "Ana", Text: text}.Entry())
			return parseMarkdown(record.RenderDocument(r.View, record.Options{Transcript: true}))
		}
		got := transcript(text + "\nend")
		if strings.ReplaceAll(got.tags(), " br", "") != transcript("end").tags() || strings.ContainsAny(string(got), "\x1b\u202e\r") || !utf8.ValidString(string(got)) {
			t.Errorf("%q gives\n%s", text, got)
		}
	})
}
