package clause

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func split(language, text string) Message {
	return NewSplitter(language).Split(text, func(word string) bool { return word == "ana" })
}

func texts(m Message) (texts []string) {
	for _, c := range m.Clauses {
		texts = append(texts, c.Text)
	}
	return texts
}

func expectClauses(t *testing.T, cases map[string][]string) {
	t.Helper()
	for text, want := range cases {
		if got := texts(split("", text)); !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestOpenersAndClosersAreNoPartOfAName(t *testing.T) {
	expectClauses(t, map[string][]string{
		"Right, but I think the cache is stale.":                    {"the cache is stale"},
		"honestly the old parser was faster imo lol":                {"the old parser was faster"},
		"My worry is that the queue fills up, to be honest.":        {"the queue fills up"},
		"@ana we need a second replica":                             {"we need a second replica"},
		"ana: the build is red":                                     {"the build is red"},
		"Um, so the the remote needs, uh, fewer buttons.":           {"the remote needs, fewer buttons"},
		"The audit found that two keys had leaked.":                 {"two keys had leaked"},
		"Bueno, pero yo creo que el plazo es muy corto, la verdad.": {"el plazo es muy corto"},
		"Agreed!": nil,
	})
}

func TestASentenceIsCutBetweenItsPoints(t *testing.T) {
	expectClauses(t, map[string][]string{
		"Redis is fast, but nobody here knows it.":                 {"Redis is fast", "nobody here knows it"},
		"We should wait because the audit starts in May.":          {"We should wait", "the audit starts in May"},
		"the build is slow, the tests take an hour":                {"the build is slow", "the tests take an hour"},
		"The page is slow, should we cache it?":                    {"The page is slow", "should we cache it?"},
		"Hay que esperar porque el informe no está listo.":         {"Hay que esperar", "el informe no está listo"},
		"We support Linux, macOS, and Windows.":                    {"We support Linux, macOS, and Windows"},
		"Version 3.8 costs $1,200.50 (see https://a.example/x?y).": {"Version 3.8 costs $1,200.50 (see https://a.example/x?y)"},
	})
}

func TestAQualifierOrANegationStaysWithItsClause(t *testing.T) {
	for _, whole := range []string{
		"Ship on Friday, unless the tests fail",
		"Ship on Friday. Unless the tests fail",
		"Ship on Friday; only if the backup works",
		"We can ship on Friday, but only if QA signs off",
		"We can ship, provided the migration is done and support is staffed",
		"We should raise prices, except for students",
		"We should raise prices, at least in Europe",
		"Use Postgres for billing, not for analytics",
		"If the tests pass, we ship on Friday",
		"If the tests pass and the docs are ready, then we ship",
		"I don't think we should ship on Friday",
		"I doubt that the cache helps",
		"I disagree that we need Kafka",
		"I don't agree with Ana that we need Kafka",
		"No way we ship on Friday",
		"not really a risk for us",
		"-1 to dropping the index",
		"Ideally, we ship on Friday",
		"Worst case: we lose a day",
		"No estoy de acuerdo con Ana en que falte tiempo",
		"Maybe the cache is broken",
		"The vendor claims that the outage was our fault",
		"It's not true that Postgres is slow and Mongo is fast",
		"We left not because the price was high",
		"Let's not rewrite the parser",
		"no retries are needed",
		"Lanzamos el viernes, salvo que fallen las pruebas",
		"Deberíamos subir los precios, pero solo en Europa",
		"Si no llega el informe, no podemos aprobar el presupuesto",
		"No creo que debamos lanzar el viernes",
		"no hace falta migrar la base de datos",
	} {
		expectClauses(t, map[string][]string{whole + ".": {whole}})
	}
}

func TestAMotionRunsToTheEndOfItsLine(t *testing.T) {
	expectClauses(t, map[string][]string{
		"RESOLVED: Keep the header. Make it optional, but say so.\nThe tests are next.": {
			"Keep the header. Make it optional, but say so", "The tests are next",
		},
	})
}

func TestQuotedLinesAndCodeAreNotTheSpeakersWords(t *testing.T) {
	expectClauses(t, map[string][]string{
		"> we should drop the index\nThe index is needed.":     {"The index is needed"},
		"The loop is wrong:\n```\nfor x in y: we decided\n```": {"The loop is wrong"},
		"<ana> is it done? <-- the patch is merged":            {"the patch is merged"},
	})
}

func TestQuestionsAreKnownWithOrWithoutTheirMark(t *testing.T) {
	for text, want := range map[string]bool{
		"should we keep the index":            true,
		"how many users are affected":         true,
		"anyone know why it fails":            true,
		"The question is whether we stay.":    true,
		"cuánto cuesta el servidor":           true,
		"我们应该迁移吗？":                            true,
		"What we need is more time.":          false,
		"What if we use a queue?":             false,
		"The queue is durable, isn't it?":     false,
		"when the disk fills up we lose data": false,
	} {
		if clauses := split("", text).Clauses; len(clauses) != 1 || clauses[0].Question != want {
			t.Errorf("%q: want one clause with Question = %v, got %+v", text, want, clauses)
		}
	}
}

func TestAMessageIsReadInItsOwnLanguageWhateverTheRoomSays(t *testing.T) {
	for _, language := range []string{"", "en", "es", "es-MX", "klingon"} {
		got := slices.Concat(texts(split(language, "Creo que el plazo es corto.")), texts(split(language, "I think the deadline is short.")))
		if want := []string{"el plazo es corto", "the deadline is short"}; !slices.Equal(got, want) {
			t.Errorf("in a room of %q: got %q", language, got)
		}
	}
}

func TestOnlyAParaphraseHasTheSameGist(t *testing.T) {
	gist := func(text string) string { return split("", text).Clauses[0].Gist() }
	const original = "We should use the small model for summaries"
	for text, same := range map[string]bool{
		"I think we really need to use a small model for the summaries!": true,
		"we must use small models for summaries":                         true,
		"We should use the large model for summaries":                    false,
		"We shouldn't use the small model for summaries":                 false,
		"We should not use the small model for summaries":                false,
		"We could use the small model for summaries":                     false,
		"We should only use the small model for summaries":               false,
		"We should use summaries for the small model":                    false,
	} {
		if (gist(text) == gist(original)) != same {
			t.Errorf("%q: want same = %v; the gists are %q and %q", text, same, gist(text), gist(original))
		}
	}
}

func checkSplit(t rapid.TB, text string) {
	for _, c := range split("", text).Clauses {
		if c.Text == "" || c.Sentence == "" || !strings.Contains(text, c.Sentence) {
			t.Fatalf("the clause %q quotes %q, which is not in %q", c.Text, c.Sentence, text)
		}
		if utf8.ValidString(text) && !utf8.ValidString(c.Text+c.Sentence) {
			t.Fatalf("a character of %q was cut in half", text)
		}
		for noun := range c.Nouns(text) {
			if !strings.Contains(c.Sentence, noun.Text) {
				t.Fatalf("the noun %q is not in its sentence %q", noun.Text, c.Sentence)
			}
		}
	}
}

func TestAnyRunOfTheLexiconsPhrasesIsCutWithoutLosingItsQuotes(t *testing.T) {
	pieces := []string{",", ".", "?", ":", "¿", "\n", "(", ")", `"`, "@ana", "ana", "cache", "3", "+1", "—"}
	for _, l := range []*lexicon{english(), spanish()} {
		for _, table := range []phrases{l.openers, l.closers, l.joints, l.markers, l.tasks, l.headings, l.leads} {
			for _, list := range table {
				for _, p := range list {
					pieces = append(pieces, strings.Join(p.words, " "))
				}
			}
		}
	}
	punctuation := slices.Clone(pieces[:15])
	slices.Sort(pieces)
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom(punctuation))
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.SliceOfN(piece, 1, 12), 20, 20).Draw(t, "texts") {
			checkSplit(t, strings.Join(text, " "))
		}
	})
}

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		"Right, but I think we should ship (unless \"it\" fails), because it's late. ¿No? :P",
		"RESOLVED: a. b\n> c\n```d``` <e> <-- do n't 我们 \xff @ana +0.5 https://a.example/b?c",
		"what if we, so the problem is that if, then y si, no sé, es que",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkSplit(t, text) })
}
