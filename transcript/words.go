package transcript

import "strings"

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
		problema propuesta resultado resumen reunión riesgo riesgos solución tema título ventajas
		tags from to cc bcc sent para enviado`)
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
	// topics are words that people put before a colon inside a message. Unlike a
	// label, one that starts many lines is taken for a speaker, such as a team.
	topics = set(`accuracy actual actually advantage alternative alternatively analysis anyway approach aside
		assumption availability background backup bandwidth baseline basically before after behavior behaviour benchmark
		benefit blocker bonus bottom budget bug build capacity catch cause change clarification code command comment
		comparison compatibility complexity compromise concern condition config configuration consequence constraint
		correction counterpoint coverage cpu criteria current currently danger data database default definition
		deliverable dependency deployment description detail diagnosis difference disadvantage disclaimer disk
		documentation downside downtime drawback due effect effort environment estimate eta exception expected
		explanation fact failure fallback feature feedback fifth finally finding first firstly fix follow-up followup
		format fourth frankly frequency headline hint history honestly however hypothesis impact implementation info
		input instead item language last lastly latency lesson license limit limitation listen load look log memory method metric
		migration milestone mitigation motivation name number objection objective observation os otherwise outcome
		output overall overhead overview owner path payload performance personally phase point port price pricing
		priority progress purpose quote rationale recap recommendation ref reference release remember reminder repo
		repro reproduction request requirement rollback rollout rule runtime scenario schedule scope sdk second secondly
		server severity size spec specifically speed staging state storage strategy suggestion symptom takeaway target
		task term third thirdly thought throughput ticket timeframe timeline timeout timing tip total trade-off
		tradeoff type upside uptime url usage value verdict version vote workaround aclaración además advertencia
		alcance alternativa análisis antes aviso beneficio calendario capacidad causa comentario consecuencia corrección
		coste costo cronograma dato descripción desventaja después detalle duda duración entorno esfuerzo estado
		estimación finalmente impacto latencia límite memoria observación pendiente plazo precio presupuesto primero
		prioridad prueba razón recomendación recordatorio referencia rendimiento requisito responsable segundo
		sugerencia tamaño tarea tercero tiempo velocidad ventaja versión`)
	// fields say who was there, at the top of minutes or of a section. Elsewhere they may be speakers.
	fields = set(`absent apologies attendance attending author authors chair chairs champion facilitator guests host
		invited moderator notetaker note-taker organiser organizer present presenter presenters project recorder scribe
		scribes secretary speakers team venue ausentes equipo moderador moderadora preside presentes proyecto
		secretaria secretario`)
	// authorFields name the writer of a post, in a block of fields above it.
	authorFields = set("author autor by commenter remitente sender speaker user username usuario")
	// talkOpeners start what people say, and start neither names nor values.
	talkOpeners = set(`+1 absolutely ack agree agreed ah alright and because but bye cool correct disagree exactly fine
		good great haha hello hey hi hm hmm how indeed it lgtm let lol looks makes maybe nice no nope not oh ok okay please
		right same seconded sgtm sorry sounds sure thank thanks that this uh um well what when where who why works yay yeah
		yep yes yup
		adiós bien buenas buenos bueno claro exacto genial gracias hola perfecto sí vale`)
	personalWords = set("i we you my our your let yo nosotros creo propongo estoy podemos deberíamos")
)
