package webhook

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func TestPeoplesWordsNeitherNotifyNorMarkUp(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"@", "channel", "<", "!here", ">", "&", "#64;", "[", "]", "(", ")", "!", "*", "_", "`", "~", `\`, " ", "\n", "a", "|", "#",
	})
	notifies := regexp.MustCompile(`@[\w.-]|[<>~\n]|&#`)
	markdown := goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.Table))
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(pieces)
		text := "In “" + inert(strings.Join(words.Draw(t, "title"), "")) + "”, " + inert(strings.Join(words.Draw(t, "name"), "")) + " spoke."
		var html bytes.Buffer
		if err := markdown.Convert([]byte(text), &html); err != nil || notifies.MatchString(text) || strings.Count(html.String(), "<") != 2 {
			t.Fatalf("%q shows as %q (%v)", text, html.String(), err)
		}
	})
	if plain := "Keep user_id in C++ (for now), at 5% of $10"; inert(plain) != plain {
		t.Errorf("%q became %q", plain, inert(plain))
	}
}

func TestMattermostTakesEveryType(t *testing.T) {
	for kind := range sentences {
		if !strings.HasPrefix(string(kind), "custom_") || len(kind) > 26 {
			t.Errorf("Mattermost would refuse %q", kind)
		}
	}
}
