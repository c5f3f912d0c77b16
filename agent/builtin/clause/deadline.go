package clause

import (
	"regexp"
	"strings"
)

// These are the parts of a date, in English and Spanish.
const (
	weekday = `(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu|thurs|fri|lunes|martes|mi[eé]rcoles|jueves|viernes|s[aá]bado|domingo`
	month   = `jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|` +
		`enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre`
	period = `day|week|weekend|month|quarter|sprint|year|morning|afternoon|evening|d[ií]a|semana|mes|trimestre|mañana|tarde|noche|` + weekday
	day    = `\d{1,2}(?:st|nd|rd|th)?`
	date   = `(?:(?:early|late|later) )?(?:this|next|est[ae]|(?:el|la) pr[oó]xim[oa]) (?:` + period + `)|(?:el|la) (?:` + period + `) que viene|` +
		`(?:the )?(?:end of|fin(?:al|ales)? del?) (?:the |this |next |la |est[ae] )?(?:` + period + `|` + month + `)|` +
		`(?:el )?(?:(?:` + weekday + `),? )?(?:(?:` + month + `)\.? ` + day + `|(?:the )?` + day + `(?: of| de)? (?:` + month + `))|` +
		`(?:(?:el )?(?:` + weekday + `)|(?:later )?today|tomorrow|tonight|hoy|(?:pasado )?mañana)(?: morning| afternoon| evening| mismo| por la (?:mañana|tarde))?|` +
		`eod|eow|the \d{1,2}(?:st|nd|rd|th)|el d[ií]a \d{1,2}|\d{4}-\d\d-\d\d`
	// These are dates only after "by" or the like.
	looseDate = month + `|noon|\d{1,2}/\d{1,2}(?:/\d{2,4})?|\d{1,2}(?::\d\d)? ?[ap]m|(?:el )?\d{1,2}$`
)

// deadline matches a word such as "by" and its date (groups 1 and 2), or any other date and the preposition before it (3 and 4).
var deadline = regexp.MustCompile(`(?i)(?:^|[ (]+)(?:(by|before|due(?: by| on)?|no later than|para|antes del?|a más tardar) (` + date + `|` + looseDate + `)|` +
	`(?:(on|to|for|from|of|last|since|until|del?|al?|hasta) )?(` + date + `))(?:$|[^\pL\d'’])`)

// cutDeadline finds a task's deadline, and takes it off the text if the text ends with it. A date
// that the work is about, as in "move the launch to Friday", is none. stated is true after "by" or the like.
func cutDeadline(text string) (rest, due string, stated bool) {
	rest = text
	for _, at := range deadline.FindAllStringSubmatchIndex(text, -1) {
		switch {
		case at[4] >= 0:
			due, stated = text[at[4]:at[5]], true
		case !stated && (at[6] < 0 || strings.EqualFold(text[at[6]:at[7]], "on")):
			due = text[at[8]:at[9]]
		default:
			continue
		}
		if rest = text; at[1] == len(text) && at[0] > 0 {
			rest = strings.TrimRight(text[:at[0]], ",-–— ")
		}
	}
	return rest, due, stated
}

// Deadline returns the date by which a text says that something is to be done, as it is written, or "".
func Deadline(text string) string {
	_, due, _ := cutDeadline(text)
	return due
}
