package clause

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/synapse-rooms/synapse/graphcore"
)

// A lexicon file is a list of sections, each under a [kind names...] heading:
//
//	[spelling]          informal=standard pairs
//	[word classes]      words; an accent is written only where it tells two words apart
//	[adjective classes] Spanish adjectives, to be inflected
//	[verb]              verbs, to be inflected
//	[opener cues]       phrases that come before a clause and are no part of its name
//	[closer cues]       the same, after it
//	[joint cues]        phrases at which a sentence may be split
//	[marker cues]       phrases that count anywhere in a clause, and stay in it
//	[lead cues]         nouns that make an opener of the words round them
//	[task cues]         phrases that start a task, or follow its owner's name
//	[heading cues]      headings, whose cues hold for the lines under them; before a colon they are openers
//
// Phrases are separated by "|". In a phrase, "@" is a member's name and "#" a
// number. A leading "," asks for a pause before it. A trailing "," asks for a
// pause after it, ":" for a colon or a dash, "?" for a question mark, and "~" for a pause
// or the start of a clause.
//
//go:embed lexicon/*.txt
var lexiconFiles embed.FS

type lexicon struct {
	spanish   bool
	spellings map[string]string
	words     map[string]entry

	openers, closers, joints, markers, tasks, headings, leads phrases
}

type entry struct {
	class Class
	stem  string
}

var (
	english = sync.OnceValue(func() *lexicon { return loadLexicon(graphcore.English) })
	spanish = sync.OnceValue(func() *lexicon { return loadLexicon(graphcore.Spanish) })
)

func loadLexicon(language graphcore.Language) *lexicon {
	text, err := lexiconFiles.ReadFile("lexicon/" + language.String() + ".txt")
	if err != nil {
		panic(err)
	}
	l := &lexicon{
		spanish: language == graphcore.Spanish, spellings: map[string]string{}, words: map[string]entry{},
		openers: phrases{}, closers: phrases{}, joints: phrases{}, markers: phrases{}, tasks: phrases{}, headings: phrases{}, leads: phrases{},
	}
	var heading []string
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			heading = strings.Fields(strings.Trim(line, "[]"))
		default:
			l.addLine(heading[0], heading[1:], line)
		}
	}
	for _, table := range []phrases{l.openers, l.closers, l.joints, l.markers, l.tasks, l.headings, l.leads} {
		for _, list := range table {
			slices.SortStableFunc(list, func(a, b phrase) int { return len(b.words) - len(a.words) })
		}
	}
	return l
}

func (l *lexicon) addLine(kind string, names []string, line string) {
	tables := map[string]phrases{
		"opener": l.openers, "closer": l.closers, "joint": l.joints, "marker": l.markers,
		"task": l.tasks, "heading": l.headings, "lead": l.leads,
	}
	if table, ok := tables[kind]; ok {
		for text := range strings.SplitSeq(line, "|") {
			table.add(text, union(names, cueNames))
			if kind == "heading" {
				l.openers.add(strings.TrimSpace(text)+":", union(names, cueNames))
			}
		}
		return
	}
	class := union(names, classNames)
	for word := range strings.FieldsSeq(line) {
		switch {
		case kind == "spelling":
			informal, standard, _ := strings.Cut(word, "=")
			l.spellings[informal] = standard
		case kind == "adjective":
			l.addSpanishAdjective(word, class|Adjective)
		case kind == "verb" && l.spanish:
			l.addSpanishVerb(strings.Split(word, "/"))
		case kind == "verb":
			l.addEnglishVerb(strings.Split(word, "/"))
		default:
			l.add(class, "", word)
		}
	}
}

func union[Set ~uint64](names []string, known map[string]Set) (set Set) {
	for _, name := range names {
		if known[name] == 0 {
			panic("the lexicon has an unknown heading: " + name)
		}
		set |= known[name]
	}
	return set
}

// add gives the forms a class, and a stem if they share one.
func (l *lexicon) add(class Class, stem string, forms ...string) {
	for _, form := range forms {
		e := l.words[form]
		if stem != "" && e.class.Has(closed) {
			continue
		}
		e.class |= class
		if e.stem == "" {
			e.stem = stem
		}
		l.words[form] = e
	}
}

// addEnglishVerb overgenerates ("stoped" beside "stopped"): a form that nobody
// writes costs nothing, and one that is a common slip is welcome.
func (l *lexicon) addEnglishVerb(forms []string) {
	base, seldomNoun := strings.CutPrefix(forms[0], "!")
	var class Class
	if seldomNoun {
		class = SeldomNoun
	}
	stem := graphcore.NormalizeName(base)
	bare, doubled, withI := strings.TrimSuffix(base, "e"), base+base[len(base)-1:], strings.TrimSuffix(base, "y")+"i"
	l.add(class|Base, stem, base)
	l.add(class|Inflected, stem, base+"s", base+"es", withI+"es")
	l.add(class|Participle, stem, bare+"ing", base+"ing", doubled+"ing")
	switch {
	case len(forms) == 1:
		l.add(SeldomNoun|Inflected|Past, stem, bare+"ed", doubled+"ed", withI+"ed")
	case forms[1] != base:
		l.add(SeldomNoun|Inflected|Past, stem, forms[1])
		l.add(SeldomNoun|Participle, stem, forms[2:]...)
	}
}

func (l *lexicon) addSpanishVerb(forms []string) {
	infinitive := forms[0]
	root, vowel := infinitive[:len(infinitive)-2], infinitive[len(infinitive)-2:len(infinitive)-1]
	inflect := func(class Class, root, endings string) {
		for ending := range strings.FieldsSeq(endings) {
			l.add(class, root, root+ending)
		}
	}
	inflect(Base|SeldomNoun, root, vowel+"r")
	for clitic := range strings.FieldsSeq("lo la los las le les se nos me") {
		inflect(Base|SeldomNoun, root, vowel+"r"+clitic)
	}
	for _, stressed := range append(forms[1:], root) {
		inflect(Inflected, stressed, "o a as e es")
		inflect(Inflected|SeldomNoun, stressed, "an en")
	}
	inflect(Inflected|SeldomNoun|Group, root, "amos emos imos")
	inflect(Inflected|SeldomNoun|You, root, "ais eis aste iste")
	inflect(Inflected|SeldomNoun|Modal, root+vowel, "ria rian riamos ra ran remos re")
	if vowel == "a" {
		inflect(Inflected|SeldomNoun|Past, root, "ó é aron aba aban abamos")
		inflect(Participle, root, "ado ada ados adas ando")
	} else {
		inflect(Inflected|SeldomNoun|Past, root, "ió io í ieron ia ian iamos")
		inflect(Participle, root, "ido ida idos idas iendo")
	}
}

func (l *lexicon) addSpanishAdjective(word string, class Class) {
	if root, ok := strings.CutSuffix(word, "o"); ok {
		l.add(class, root, word, root+"a", root+"os", root+"as")
		return
	}
	l.add(class, word, word, word+"s", word+"es")
}
