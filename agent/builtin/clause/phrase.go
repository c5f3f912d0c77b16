package clause

import "strings"

// phrases holds one kind of phrase by first word, longest first.
type phrases map[string][]phrase

type phrase struct {
	words       []string
	cue         Cue
	pauseBefore bool
	follow      byte // one of ",:?~", or 0
}

func (p phrases) add(text string, cue Cue) {
	text, pauseBefore := strings.CutPrefix(strings.TrimSpace(text), ", ")
	added := phrase{cue: cue, pauseBefore: pauseBefore}
	if last := text[len(text)-1]; strings.IndexByte(",:?~", last) >= 0 {
		added.follow, text = last, text[:len(text)-1]
	}
	added.words = strings.Fields(text)
	p[added.words[0]] = append(p[added.words[0]], added)
}

// match gives the length and the cues of the longest phrase that starts at words[at].
func (p phrases) match(words []Word, at int) (length int, cue Cue) {
	first := words[at].Key
	if words[at].Class.Has(Name) {
		first = "@"
	}
	for _, candidate := range p[first] {
		if len(candidate.words) >= length && candidate.fits(words, at) {
			length, cue = len(candidate.words), cue|candidate.cue
		}
	}
	return length, cue
}

func (p phrase) fits(words []Word, at int) bool {
	end := at + len(p.words)
	if end > len(words) || p.pauseBefore && (at == 0 || words[at-1].pause == noPause) {
		return false
	}
	for i, want := range p.words {
		w := words[at+i]
		same := w.Key == want || want == "@" && w.Class.Has(Name) || want == "#" && w.Class.Has(Number)
		if !same || at+i < end-1 && w.pause != noPause {
			return false
		}
	}
	pause := words[end-1].pause
	paused := pause != noPause || end == len(words)
	switch p.follow {
	case ',':
		return paused || words[end].Class.Has(Conjunction) && words[end].Key != "or" && words[end].Key != "o"
	case ':':
		return pause == colon || pause == dash
	case '?':
		return pause == questionMark
	case '~':
		next := words[min(end, len(words)-1)]
		// After "the problem is", the cutter looks for a clause itself.
		return paused || words[end-1].Key == "is" || next.Key == words[end-1].Key || next.Class.Has(Subject|Determiner|Conjunction|Wh|Condition|Name|Filler)
	}
	return true
}

// cuesIn gathers the cues of every phrase in words.
func (p phrases) cuesIn(words []Word) (cues Cue) {
	for at := range words {
		_, cue := p.match(words, at)
		cues |= cue
	}
	return cues
}
