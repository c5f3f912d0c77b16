package record

import (
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// phrase is one piece of the record's own wording. Each "%" takes a value.
type phrase struct{ en, es string }

// counted is a phrase about a number of things.
type counted struct{ one, many phrase }

// language is true for Spanish. A room in any other language gets English headings.
type language bool

func languageOf(room graphcore.Room) language {
	primary, _, _ := strings.Cut(room.Language, "-")
	return language(strings.EqualFold(primary, "es"))
}

func (spanish language) say(p phrase, values ...string) string {
	template := p.en
	if spanish {
		template = p.es
	}
	var said strings.Builder
	for _, value := range values {
		before, after, _ := strings.Cut(template, "%")
		said.WriteString(before + value)
		template = after
	}
	return said.String() + template
}

func (spanish language) count(c counted, n int) string {
	if n == 1 {
		return spanish.say(c.one)
	}
	return spanish.say(c.many, strconv.Itoa(n))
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
	namesNote = phrase{
		"Participants choose their own names, and nothing verifies them.",
		"Cada participante elige su nombre y nada lo verifica.",
	}
	headsNote = phrase{"Made from heads %.", "Generado a partir de los heads %."}

	synthesisHeading  = phrase{"Synthesis", "Síntesis"}
	machineWritten    = phrase{"Machine-written, from the graph.", "Escrita por una máquina a partir del grafo."}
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
	noDecisions       = phrase{"No decision was recorded.", "No consta ninguna decisión."}
	none              = phrase{"None.", "Ninguna."}
	nothingYet        = phrase{"Nothing yet", "Nada todavía"}

	turnHeading  = phrase{"Turn %", "Turno %"}
	turnLink     = phrase{"[turn %](#turn-%)", "[turno %](#turno-%)"}
	addedBy      = phrase{"added by %", "añadido por %"}
	backedBy     = phrase{"backed by %", "con el apoyo de %"}
	provisional  = phrase{"provisional", "provisional"}
	rejected     = phrase{"rejected in review", "rechazado en revisión"}
	afterClosing = phrase{"arrived after closing", "llegó después del cierre"}
	afterAccept  = phrase{"arrived after acceptance", "llegó después de la aceptación"}

	proposed      = phrase{"**Proposed** by %.", "**Propuesta** por %."}
	accepted      = phrase{"**Accepted** by %.", "**Aceptada** por %."}
	superseded    = phrase{"**Superseded** by “%”.", "**Sustituida** por «%»."}
	onceAccepted  = phrase{"It had been accepted by %.", "Había sido aceptada por %."}
	proposedBy    = phrase{"Proposed by %.", "Propuesta por %."}
	otherWording  = phrase{"% accepted another wording: “%”.", "% aceptó otra redacción: «%»."}
	objects       = phrase{"% objects: %", "% objeta: %"}
	objectsMutely = phrase{"% objects", "% objeta"}
	laterAccepted = phrase{"later accepted it", "después la aceptó"}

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
	rejectedNote = counted{
		phrase{"1 item was rejected in review and is left out.", "1 elemento se rechazó en revisión y se omite."},
		phrase{"% items were rejected in review and are left out.", "% elementos se rechazaron en revisión y se omiten."},
	}

	madrContext    = phrase{"Context and Problem Statement", "Contexto y planteamiento del problema"}
	madrOptions    = phrase{"Considered Options", "Opciones consideradas"}
	madrOutcome    = phrase{"Decision Outcome", "Resultado de la decisión"}
	madrProsCons   = phrase{"Pros and Cons of the Options", "Pros y contras de las opciones"}
	madrMore       = phrase{"More Information", "Más información"}
	madrFrom       = phrase{"From the debate “%”.", "Del debate «%»."}
	madrChosen     = phrase{`Chosen option: "%".`, "Opción elegida: «%»."}
	madrGood       = phrase{"Good, because %", "A favor, porque %"}
	madrBad        = phrase{"Bad, because %", "En contra, porque %"}
	madrSuccessor  = phrase{"See [ADR-%](%).", "Véase [ADR-%](%)."}
	objectionTitle = phrase{"Objection", "Objeción"}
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
