package clause

import "strings"

var perfects = map[string]bool{"has": true, "have": true, "we've": true, "i've": true, "ha": true, "han": true, "hemos": true, "he": true}

// markVerbs decides which words are verbs in this sentence. Most English verbs
// are nouns too, and many Spanish ones, so it goes by their neighbours.
func (l *lexicon) markVerbs(words []Word) {
	headed := false // the clause so far has its finite verb
	var before Word // the last word that is no adverb, if no pause follows it
	opener := -1    // where an "I think" ends, whose verb is not the clause's
	for i := range words {
		w := &words[i]
		if length, cue := l.openers.match(words, i); !headed && cue.Has(Opinion|Worry|Propose|Report|Decide|Ask) {
			opener = i + length - 1
		}
		var after Word
		if w.pause == noPause && i+1 < len(words) {
			after = words[i+1]
		}
		switch {
		case w.Class.Has(Auxiliary):
			w.Class |= Verb | Finite
		case w.Class.Has(closed | Name | Link | Number | Filler | Capital):
		case l.spanish:
			w.Class |= spanishVerb(before, *w, after, headed)
		default:
			w.Class |= englishVerb(before, *w, after, headed)
		}
		// "has broken" and "se ha roto" report the past, as "broke" does.
		if w.Class.Has(Verb) && w.Class.Has(Participle) && perfects[before.Key] {
			w.Class |= Past
		}
		if w.Stem != "" && !w.Class.Has(Verb) {
			w.Class &^= Past | Group | You | Modal
		}
		headed = headed || w.Class.Has(Finite)
		switch {
		case w.pause != noPause || i == opener:
			before, headed = Word{}, false
		case w.Class.Has(Conjunction|Condition|Wh) && !w.Class.Has(Auxiliary), w.Key == "que", w.Key == "that" && headed:
			before, headed = *w, false
		case !w.Class.Has(Adverb|Filler) && (w.Key != "not" || !before.Class.Has(Auxiliary)):
			before = *w
		}
	}
}

func englishVerb(before, w, after Word, headed bool) Class {
	const finite = Verb | Finite
	opens := before.Key == "" || before.Class.Has(Conjunction)
	afterSubject := before.Class.Has(Subject) && !before.Class.Has(Auxiliary) && (!headed || before.Class.Has(Self|Group) || before.Key == "they")
	afterNoun := before.Stem != "" && !before.Class.Has(Verb|Adjective) || before.Class.Has(Name)
	takesObject := after.Class.Has(Determiner|Number|Anaphor|Comparative) || after.Class.Has(Function) && after.Class.Has(Self|Group)
	nounFollows := after.Class.Has(Auxiliary) && !after.Class.Has(Subject) || after.Key == "of"
	verbFollows := after.Class.Has(Past) || after.Class.Has(SeldomNoun) && !after.Class.Has(Participle)
	plural := strings.HasSuffix(before.Key, "s") && !strings.HasSuffix(before.Key, "ss") || before.Key == "people"
	demonstrative := before.Class.Has(Determiner) && before.Class.Has(Anaphor)
	switch {
	case w.Class.Has(Unknown):
		third := strings.HasSuffix(w.Key, "s") && !strings.HasSuffix(w.Key, "'s")
		if afterSubject && before.Key != "there" || !headed && afterNoun && third != plural && takesObject && after.Key != "that" {
			return finite
		}
		if before.Class.Has(Modal) && headed && !nounFollows || before.Key == "let's" || opens && after.Key == "the" {
			return Verb
		}
	case w.Class.Has(Participle):
		if before.Class.Has(Auxiliary) || before.Key == "be" || before.Key == "been" || takesObject || w.Class.Has(SeldomNoun) && !before.Class.Has(Determiner) {
			return Verb
		}
	case !w.Class.Has(Base | Inflected):
	case afterSubject, demonstrative && !headed && w.Class.Has(Inflected) && !nounFollows, before.Class.Has(Wh) && w.Class.Has(Inflected):
		return finite
	case before.Key == "to", before.Key == "let's", before.Key == "lets", before.Class.Has(Modal), before.Class.Has(Auxiliary) && strings.HasPrefix(before.Key, "d"):
		if w.Class.Has(Base) {
			return Verb
		}
	case before.Class.Has(Determiner|Preposition) || before.Class.Has(Number) && !w.Class.Has(SeldomNoun):
	case opens && w.Class.Has(Base|Past) && !nounFollows && (w.Class.Has(SeldomNoun) || takesObject):
		return Verb
	case w.Class.Has(SeldomNoun), w.Class.Has(Past) && !headed && afterNoun:
		if headed {
			return Verb
		}
		return finite
	case !headed && afterNoun && !nounFollows && after.Key != "" && !verbFollows:
		if w.Class.Has(Past) || w.Class.Has(Base) == plural || takesObject {
			return finite
		}
	}
	return 0
}

func spanishVerb(before, w, after Word, headed bool) Class {
	const finite = Verb | Finite
	afterArticle := before.Class.Has(Determiner | Preposition | Number)
	switch {
	case w.Class.Has(Base):
		return Verb
	case w.Class.Has(Inflected) && w.Class.Has(SeldomNoun) && !before.Class.Has(Preposition), before.Class.Has(Clitic) && !w.Class.Has(Adjective):
		return finite
	case w.Class.Has(Participle):
		if before.Class.Has(Auxiliary) {
			return Verb
		}
	case afterArticle || w.Class.Has(Adjective):
	case w.Class.Has(Inflected) && (!headed || before.Key == "no"):
		return finite
	case w.Class.Has(Unknown) && !headed && before.Key != "" && after.Class.Has(Determiner) && !after.Class.Has(Preposition):
		if strings.HasSuffix(w.Key, "a") || strings.HasSuffix(w.Key, "e") || strings.HasSuffix(w.Key, "n") {
			return finite
		}
	}
	return 0
}
