package transcript

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// directionMarks are invisible, and chat programs put them around names.
const directionMarks = "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"

// maxPrefix is how many bytes into a line the colon after a name may stand.
const maxPrefix = 200

// bracketedName is how speech recognisers write a speaker, as in "[SPEAKER_00]".
var bracketedName = regexp.MustCompile(`^\[(\p{Lu}[^\]]+)\]$`)

// cutPrefix splits "prefix: text" at its first colon that is not part of a URL,
// a time of day or a path. Whether the prefix is a name is for the caller to judge.
func cutPrefix(line string) (prefix, text string, ok bool) {
	previous := ' '
	for i, r := range line {
		if i > maxPrefix {
			break
		}
		if r == ':' || r == '：' {
			text = line[i+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(text)
			if strings.HasPrefix(text, "//") || next == '\\' || next == ':' {
				break
			}
			if !unicode.IsDigit(previous) || !unicode.IsDigit(next) {
				prefix = strings.Trim(line[:i], " \t~"+directionMarks)
				if strings.HasPrefix(prefix, "[") {
					prefix = bracketedName.ReplaceAllString(prefix, "$1")
				}
				return prefix, text, prefix != ""
			}
		}
		previous = r
	}
	return "", "", false
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	// labels start a line as a name would, but say what the line is.
	labels = set(`action actions agenda attendees background caveat caveats conclusion con cons context cost date
		deadline decided decision decisions duration edit eg e.g. error evidence example examples fyi goal goals idea
		important issue link links location meeting nb note notes option options participants plan pro pros problem
		proposal proposed ps p.s. question questions reason regrets resolution resolved result results risk risks
		solution source status step subject subtopic summary time title tldr tl;dr todo topic update warning why
		acción acuerdo asistentes asunto conclusión contexto contras decisión desventajas ejemplo enlace fecha fuente
		hora importante lugar motivo nota notas objetivo ojo opción opciones participantes paso pd p.d. pregunta
		problema propuesta resultado resumen reunión riesgo riesgos solución tema título ventajas`)
	// sentenceWords are common in clauses and absent from names.
	sentenceWords = set(`also and another are as at be because but can for from has have here here's i i'm if in is it
		it's its like me more my no not of on one only or our said says see so that that's the there these thing things
		this those three to two was we were what with would yes you your
		algo aquí como cosa cosas dijo dos en es esta esto está hay lo mi más nos nuestro para pero por porque que se
		si son sí tres un una yo`)
	comingUp = set("step steps meeting up time week")
	// pronouns are how people name themselves in their own notes.
	pronouns = set("Me You Yo")
	// particles are the parts of a name that take no capital.
	particles = set("al bin da das de del den der di do dos du el la las le los ter van von y")
	aside     = regexp.MustCompile(`\([^)]*\)|\[[^\]]*\]| [|/@-] .*`)
)

// isLabel holds for "Note", "Option B" and "PROPOSAL 2", and not for "Con Murphy".
func isLabel(prefix string) bool {
	first, rest, _ := strings.Cut(strings.ToLower(prefix), " ")
	return labels[first] && (len(rest) <= 2 || labels[rest] || rest == "items" || rest == "item") || first == "next" && (rest == "" || comingUp[rest])
}

// namesSpeaker judges one line alone.
func namesSpeaker(line string) bool {
	prefix, _, ok := cutPrefix(line)
	return ok && isName(prefix, 1)
}

func hasLabel(line string) bool {
	prefix, _, ok := cutPrefix(line)
	return ok && isLabel(prefix)
}

// isName judges a prefix that starts uses lines of a file. The more often it
// does, the less it has to look like a name.
func isName(prefix string, uses int) bool {
	first, _ := utf8.DecodeRuneInString(prefix)
	if isLabel(prefix) || strings.ContainsRune(`-*•>#"“{<|`, first) && !strings.HasSuffix(prefix, ">") {
		return false
	}
	bare := aside.ReplaceAllString(prefix, "")
	words := strings.Fields(bare)
	if len(words) == 0 || len(words) > 7 || strings.ContainsAny(bare, "?!;=({`") || listMarker.MatchString(prefix) {
		return false
	}
	lowerCase, common := 0, 0
	for _, word := range words {
		if strings.ContainsFunc(word, unicode.IsLower) && !strings.ContainsFunc(word, unicode.IsUpper) && !particles[word] {
			lowerCase++
		}
		if sentenceWords[strings.ToLower(strings.TrimRight(word, ",."))] && !particles[word] {
			common++
		}
	}
	switch {
	case lowerCase == 0 && len(words) > 1 || pronouns[bare]:
		return true
	case common > 0:
		return uses > 2 || uses > 1 && len(words) == 1
	default:
		return uses > 1 || len(words) == 1 || len(words) == 2 && lowerCase == 2
	}
}

// speakers says which prefixes of a file's lines are names, given how many of
// the lines each starts. Where all but a title have a prefix, no message runs on to a
// second line, so an odd prefix is more likely a name than a clause.
func speakers(uses map[string]int, lines int) map[string]bool {
	bare := lines
	for _, count := range uses {
		bare -= count
	}
	names := make(map[string]bool, len(uses))
	for prefix, count := range uses {
		// In an interview, "Question" is a speaker.
		takesTurns := count >= 3 && 3*count > lines && !strings.Contains(prefix, " ")
		if bare <= 1 && strings.Count(prefix, " ") < 3 {
			count++
		}
		names[prefix] = takesTurns || isName(prefix, count)
	}
	return names
}
