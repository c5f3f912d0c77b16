package record

import (
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// phrase is one piece of the record's own wording, in each graphcore.Language. Each "%" takes a value.
type phrase [2]string

// counted is a phrase about a number of things.
type counted struct{ one, many phrase }

// language words phrases for one room.
type language graphcore.Language

func languageOf(room graphcore.Room) language { return language(graphcore.LanguageOf(room.Language)) }

func (l language) say(p phrase, values ...string) string {
	template := p[l]
	var said strings.Builder
	for _, value := range values {
		before, after, _ := strings.Cut(template, "%")
		said.WriteString(before + value)
		template = after
	}
	return said.String() + template
}

func (l language) count(c counted, n int) string {
	if n == 1 {
		return l.say(c.one)
	}
	return l.say(c.many, strconv.Itoa(n))
}

var (
	untitled     = phrase{"Decision record", "Registro de decisiones"}
	dateLabel    = phrase{"Date", "Fecha"}
	dateRange    = phrase{"% to %", "del % al %"}
	participants = phrase{"Participants", "Participantes"}
	outcomeLabel = phrase{"Outcome", "Resultado"}
	outcomeLine  = phrase{"%, % and %, from %", "%, % y %, en %"}
	closedLabel  = phrase{"Closed by", "Cerrada por"}
	noMessages   = phrase{"Nobody has written anything yet.", "Nadie ha escrito nada todavía."}
	legend       = phrase{
		"A person confirmed the items marked ✓; the rest are as a machine extracted them. A decision counts as proposed until a person accepts it.",
		"Una persona confirmó los elementos marcados con ✓; el resto está tal como lo extrajo una máquina. Una decisión figura como propuesta hasta que una persona la acepta.",
	}
	rewordedLegend = phrase{
		"A machine wrote the wording marked †; the link beside it leads to what was said.",
		"La redacción marcada con † es de una máquina; el enlace de al lado lleva a lo que se dijo.",
	}
	withDissent = phrase{"% with dissent", "% con disenso"}
	namesNote   = phrase{
		"Participants choose their own names, and nothing verifies them.",
		"Cada participante elige su nombre y nada lo verifica.",
	}
	verifiedNote = phrase{
		"People choose their own names. Each signed what they wrote with their own key, but for those marked as unverified.",
		"Cada persona elige su nombre. Todas firmaron lo que escribieron con su propia clave, salvo las marcadas como no verificadas.",
	}
	joined    = phrase{"% is shown as %, at the request of %.", "% figura como %, a petición de %."}
	moreJoins = phrase{"% more members are shown as others.", "Otros % miembros figuran como otras personas."}
	headsNote = phrase{"Made from heads %.", "Generado a partir de los heads %."}

	synthesisHeading  = phrase{"Synthesis", "Síntesis"}
	machineWritten    = phrase{"Machine-written, from the graph.", "Escrita por una máquina a partir del grafo."}
	shortHeading      = phrase{"In short", "En resumen"}
	actionsHeading    = phrase{"Actions", "Tareas"}
	checkHeading      = phrase{"To check", "Por comprobar"}
	checkNote         = phrase{"The machine is not sure of these, so they are not part of the record.", "La máquina no está segura de esto, así que no forma parte del registro."}
	topicHeading      = phrase{"Topic: %", "Tema: %"}
	noTopic           = phrase{"Other", "Otros"}
	decisionsHeading  = phrase{"Decisions", "Decisiones"}
	furtherHeading    = phrase{"Further decisions", "Otras decisiones"}
	objectionsHeading = phrase{"Other objections", "Otras objeciones"}
	disputesHeading   = phrase{"Unresolved disputes", "Disputas sin resolver"}
	openHeading       = phrase{"Open questions", "Preguntas abiertas"}
	ideasHeading      = phrase{"Main ideas", "Ideas principales"}
	lateHeading       = phrase{"Arrived after closing", "Llegó después del cierre"}
	diagramHeading    = phrase{"Core of the argument", "Núcleo del argumento"}
	sourcesHeading    = phrase{"Sources", "Fuentes"}
	transcriptHeading = phrase{"Transcript", "Transcripción"}
	noDecisions       = phrase{"No decision was found. One may still have been made.", "No se encontró ninguna decisión. Puede que aun así se tomara alguna."}
	none              = phrase{"None found.", "No se encontró ninguna."}
	nothingYet        = phrase{"Nothing yet", "Nada todavía"}

	turnHeading      = phrase{"Turn %", "Turno %"}
	turnLink         = phrase{"[turn %](#turn-%)", "[turno %](#turno-%)"}
	addedBy          = phrase{"added by %", "añadido por %"}
	mergedWith       = phrase{"merged with a point from %", "unido a una idea de %"}
	done             = phrase{"done", "hecha"}
	unverified       = phrase{"unverified", "sin verificar"}
	goneItem         = phrase{"A point whose words have since been changed or removed", "Una idea cuyas palabras se han cambiado o quitado después"}
	rewritten        = phrase{"unverified since a redaction", "sin verificar desde una eliminación"}
	edited           = phrase{"edited", "editado"}
	withdrawnMessage = phrase{"withdrawn by its author", "retirado por quien lo escribió"}
	redacted         = phrase{"removed for good", "eliminado definitivamente"}
	noOwner          = phrase{"No owner named", "Sin responsable"}
	dissentStands    = phrase{"with dissent", "con disenso"}
	backedBy         = phrase{"backed by %", "con el apoyo de %"}
	assistantFrom    = phrase{"an assistant, from the words of %", "un asistente, a partir de las palabras de %"}
	byAssistant      = phrase{"proposed by an assistant", "propuesta de un asistente"}
	provisional      = phrase{"provisional", "provisional"}
	rejected         = phrase{"rejected in review", "rechazado en revisión"}
	afterClosing     = phrase{"arrived after closing", "llegó después del cierre"}
	afterAccept      = phrase{"arrived after acceptance", "llegó después de la aceptación"}

	proposed       = phrase{"**Proposed** by %.", "**Propuesta** por %."}
	accepted       = phrase{"**Accepted** by %.", "**Aceptada** por %."}
	superseded     = phrase{"**Superseded** by “%”.", "**Sustituida** por «%»."}
	awaiting       = phrase{"Waiting for %", "A la espera de %"}
	toOtherWording = phrase{"to an earlier wording", "a una redacción anterior"}
	notADecider    = phrase{"no longer a decider", "ya no decide"}
	removedDecider = phrase{"% removed % from the deciders", "% quitó a % de quienes deciden"}
	onceAccepted   = phrase{"It had been accepted by %.", "Había sido aceptada por %."}
	proposedBy     = phrase{"Proposed by %.", "Propuesta por %."}
	otherWording   = phrase{"% accepted another wording: “%”.", "% aceptó otra redacción: «%»."}
	seeAlso        = phrase{"See also %.", "Véase también %."}
	mergedInto     = phrase{"A point from % was merged into it.", "Se le unió una idea de %."}
	withdrawn      = phrase{"Withdrawn: “%” — %", "Retirada: «%» — %"}
	answeredWith   = phrase{"Answered: “%” — %", "Respondida: «%» — %"}
	contested      = phrase{"What was said against “%”, as listed under an earlier decision", "Lo dicho contra «%», que figura en una decisión anterior"}
	objectsMutely  = phrase{"% objects", "% objeta"}
	laterAccepted  = phrase{"later accepted it", "después la aceptó"}

	inAnotherRoom       = phrase{"a decision in another room", "una decisión de otra sala"}
	supersededElsewhere = phrase{"**Superseded** by %.", "**Sustituida** por %."}
	citesLabel          = phrase{"Cites", "Cita"}
	meantToReplaceLabel = phrase{"Meant to replace", "Pretende sustituir a"}

	replacesLabel   = phrase{"Replaces", "Sustituye a"}
	signOffLabel    = phrase{"Sign-off", "Aprobación"}
	contextLabel    = phrase{"Context", "Contexto"}
	detailsLabel    = phrase{"Details", "Detalles"}
	optionLabel     = phrase{"Option", "Opción"}
	laterLabel      = phrase{"Options raised afterwards", "Opciones planteadas después"}
	endedLabel      = phrase{"Objections that no longer stand", "Objeciones que ya no se mantienen"}
	due             = phrase{"due: %", "plazo: %"}
	decidedLabel    = phrase{"Decided", "Se decidió"}
	toDoLabel       = phrase{"To do", "Por hacer"}
	disputedLabel   = phrase{"Still disputed", "Sigue en disputa"}
	openLabel       = phrase{"Still open", "Queda abierto"}
	discussedLabel  = phrase{"Also discussed", "También se habló de"}
	topicsLabel     = phrase{"Topics", "Temas"}
	moreBelow       = phrase{"% more below.", "% más abajo."}
	settlesLabel    = phrase{"Settles", "Resuelve"}
	backersLabel    = phrase{"Backed by", "La respaldan"}
	supportLabel    = phrase{"Support", "Apoyo"}
	passedOverLabel = phrase{"Options passed over", "Opciones descartadas"}
	optionsLabel    = phrase{"Options, taken or passed over", "Opciones, elegidas o descartadas"}
	dissentLabel    = phrase{"Dissent", "Disenso"}
	againstLabel    = phrase{"Against", "En contra"}
	conceptsLabel   = phrase{"Recurring concepts", "Conceptos recurrentes"}
	replyLabel      = phrase{"In reply", "Réplica"}
	forLabel        = phrase{"For", "A favor"}
	passedOver      = phrase{"an option passed over", "una opción descartada"}
	otherAnswer     = phrase{"another answer", "otra respuesta"}
	besidesAbove    = phrase{"Besides those above.", "Además de las anteriores."}
	seeAbove        = phrase{"see above (%)", "véase arriba (%)"}
	also            = phrase{"also %", "también %"}
	listedAbove     = phrase{"as under decision %", "como en la decisión %"}
	andMore         = phrase{"and % more", "y % más"}
	leftOut         = phrase{"% more not shown: the `json` format has them all.", "% más sin mostrar: el formato `json` lo incluye todo."}

	messageCount  = counted{phrase{"1 message", "1 mensaje"}, phrase{"% messages", "% mensajes"}}
	decisionCount = counted{phrase{"1 decision", "1 decisión"}, phrase{"% decisions", "% decisiones"}}
	actionCount   = counted{phrase{"1 action", "1 tarea"}, phrase{"% actions", "% tareas"}}
	disputeCount  = counted{phrase{"1 unresolved dispute", "1 disputa sin resolver"}, phrase{"% unresolved disputes", "% disputas sin resolver"}}
	openCount     = counted{phrase{"1 open question", "1 pregunta abierta"}, phrase{"% open questions", "% preguntas abiertas"}}
	unreadNote    = counted{
		phrase{"1 message is still unread, so this record may be incomplete.", "1 mensaje sigue sin leer, así que este registro puede estar incompleto."},
		phrase{"% messages are still unread, so this record may be incomplete.", "% mensajes siguen sin leer, así que este registro puede estar incompleto."},
	}
	provisionalNote = counted{
		phrase{"1 message is still unread by the model: its items are provisional.", "1 mensaje sigue sin leer por el modelo: sus elementos son provisionales."},
		phrase{"% messages are still unread by the model: their items are provisional.", "% mensajes siguen sin leer por el modelo: sus elementos son provisionales."},
	}
	failedNote = counted{
		phrase{"The model failed on 1 message, which keeps its built-in reading.", "El modelo falló en 1 mensaje, que conserva su lectura integrada."},
		phrase{"The model failed on % messages, which keep their built-in reading.", "El modelo falló en % mensajes, que conservan su lectura integrada."},
	}
	lateNote = counted{
		phrase{"1 message arrived after closing.", "1 mensaje llegó después del cierre."},
		phrase{"% messages arrived after closing.", "% mensajes llegaron después del cierre."},
	}
	lateReviewNote = counted{
		phrase{"1 review changed this record after closing.", "1 revisión cambió este registro después del cierre."},
		phrase{"% reviews changed this record after closing.", "% revisiones cambiaron este registro después del cierre."},
	}
	rejectedNote = counted{
		phrase{"1 item was rejected in review and is left out.", "1 elemento se rechazó en revisión y se omite."},
		phrase{"% items were rejected in review and are left out.", "% elementos se rechazaron en revisión y se omiten."},
	}

	madrContext   = phrase{"Context and Problem Statement", "Contexto y planteamiento del problema"}
	madrOptions   = phrase{"Considered Options", "Opciones consideradas"}
	madrOutcome   = phrase{"Decision Outcome", "Resultado de la decisión"}
	madrProsCons  = phrase{"Pros and Cons of the Options", "Pros y contras de las opciones"}
	madrMore      = phrase{"More Information", "Más información"}
	madrFrom      = phrase{"From the debate “%”.", "Del debate «%»."}
	madrChosen    = phrase{`Chosen option: "%".`, "Opción elegida: «%»."}
	madrGood      = phrase{"Good, because %", "A favor, porque %"}
	madrBad       = phrase{"Bad, because %", "En contra, porque %"}
	madrSuccessor = phrase{"See [ADR-%](%).", "Véase [ADR-%](%)."}
	madrFromTopic = phrase{"From the debate “%”, on the topic “%”.", "Del debate «%», sobre el tema «%»."}
	madrReplaces  = phrase{"It replaces [ADR-%](%).", "Sustituye a [ADR-%](%)."}

	actionTitle        = phrase{"Action", "Tarea"}
	supersededDecision = phrase{"Superseded decision", "Decisión sustituida"}
	openQuestion       = phrase{"Open question", "Pregunta abierta"}
	replacesVerb       = phrase{"replaces", "sustituye a"}
	citesVerb          = phrase{"cites", "cita"}
	objectionTitle     = phrase{"Objection", "Objeción"}
)

var nodeTypeWords = map[graphcore.NodeType]phrase{
	graphcore.Claim:    {"Claim", "Afirmación"},
	graphcore.Concept:  {"Concept", "Concepto"},
	graphcore.Question: {"Question", "Pregunta"},
	graphcore.Evidence: {"Evidence", "Evidencia"},
	graphcore.Decision: {"Decision", "Decisión"},
}

// edgeWords has each edge's verb as read from its tail, and as read from its head.
var edgeWords = map[graphcore.EdgeType]struct{ active, passive phrase }{
	graphcore.Supports:    {phrase{"supports", "apoya"}, phrase{"supported by", "se apoya en"}},
	graphcore.Contradicts: {phrase{"contradicts", "contradice"}, phrase{"contradicted by", "choca con"}},
	graphcore.Elaborates:  {phrase{"elaborates", "detalla"}, phrase{"elaborated by", "se detalla en"}},
	graphcore.Answers:     {phrase{"answers", "responde a"}, phrase{"answered by", "se responde con"}},
	graphcore.Resolves:    {phrase{"resolves", "resuelve"}, phrase{"resolved by", "se resuelve con"}},
}

// endedWords has the verb for a contradiction that has ended. Its key is true when it is read from its head.
var endedWords = map[bool]phrase{
	false: {"was raised against", "se planteó contra"},
	true:  {"objection that no longer stands", "objeción que ya no se mantiene"},
}

var suggestionWords = map[graphcore.SuggestionKind]phrase{
	graphcore.SuggestDecision:  {"Decided?", "¿Se decidió?"},
	graphcore.SuggestAction:    {"An action?", "¿Una tarea?"},
	graphcore.SuggestObjection: {"An objection?", "¿Una objeción?"},
	graphcore.SuggestQuestion:  {"Left open?", "¿Quedó abierto?"},
}

// reviewWords says what a review did, from its author and its item. Other actions get changedWords.
var reviewWords = map[graphcore.Action]phrase{
	graphcore.ActionConfirm:   {"% confirmed “%”", "% confirmó «%»"},
	graphcore.ActionReject:    {"% rejected “%”", "% rechazó «%»"},
	graphcore.ActionRename:    {"% changed a wording to “%”", "% cambió una redacción a «%»"},
	graphcore.ActionAdd:       {"% added “%”", "% añadió «%»"},
	graphcore.ActionAccept:    {"% accepted “%”", "% aceptó «%»"},
	graphcore.ActionObject:    {"% objected to “%”", "% objetó a «%»"},
	graphcore.ActionSupersede: {"% superseded “%”", "% sustituyó «%»"},
	graphcore.ActionCite:      {"% linked “%” to a decision in another room", "% enlazó «%» con una decisión de otra sala"},
	graphcore.ActionComplete:  {"% marked “%” as done", "% marcó «%» como hecha"},
	graphcore.ActionEdit:      {"% edited “%”", "% editó «%»"},
	graphcore.ActionWithdraw:  {"% withdrew “%”", "% retiró «%»"},
	graphcore.ActionAnswer:    {"% answered the request to sign off “%”", "% respondió a la petición de aprobar «%»"},
	graphcore.ActionUndo:      {"% undid a review of “%”", "% deshizo una revisión de «%»"},
}

var changedWords = phrase{"% changed “%”", "% cambió «%»"}

var positionWords = map[graphcore.Position]phrase{
	graphcore.PositionAgree:   {"% agrees", "% está de acuerdo"},
	graphcore.PositionCommit:  {"% disagrees, but commits", "% discrepa, pero se compromete"},
	graphcore.PositionAbstain: {"% abstains", "% se abstiene"},
	graphcore.PositionBlock:   {"% blocks", "% la bloquea"},
}

var aspectWords = map[graphcore.Aspect]phrase{
	graphcore.AspectContext:      contextLabel,
	graphcore.AspectConsequences: {"Consequences", "Consecuencias"},
	graphcore.AspectRevisit:      {"Revisit", "Revisar"},
}
