package main

import "github.com/synapse-rooms/synapse/graphcore"

// demoScript is what the demo's made-up team says and signs. It holds no cards: the agent finds those in the talk.
type demoScript struct {
	title string
	// The first to speak chairs the meeting.
	debate []demoLine
	// decision is what the chair says to end the debate, and action the task that someone then takes on.
	decision string
	action   demoLine
	// context and consequences are what the chair writes for the ADR.
	context, consequences string
	answers               []demoAnswer
	// invitation asks the visitors to sign off. Its "%s" takes their names.
	invitation string
}

type demoLine struct{ speaker, text string }

type demoAnswer struct {
	decider  string
	position graphcore.Position
	reason   string
}

var demoScripts = map[string]demoScript{
	"en": {
		title: "Postgres or DynamoDB for orders?",
		debate: []demoLine{
			{"Ingrid", "Should the order service stay on Postgres or move to DynamoDB?"},
			{"Wale", "We should move to DynamoDB, because we only ever fetch an order by id."},
			{"Chen", "I disagree, finance joins orders against five other tables every day."},
			{"Rosa", "I think we should stay on Postgres and add a connection pooler."},
			{"Chen", "Agreed. We measured 12,000 writes a second on Postgres with the pooler."},
			{"Wale", "The problem with staying on Postgres is that one primary cannot handle Black Friday."},
		},
		decision:     "We decided to stay on Postgres with a pooler.",
		action:       demoLine{"Rosa", "I'll run a load test at twice last year's peak by Friday."},
		context:      "Orders ran out of database connections twice last month.",
		consequences: "Finance keeps its reports, and we have a pooler to run.",
		answers: []demoAnswer{
			{"Chen", graphcore.PositionAgree, ""},
			{"Rosa", graphcore.PositionAgree, ""},
			{"Wale", graphcore.PositionCommit, "I still fear the peak, but the load test will tell."},
		},
		invitation: "%s, your sign-off is waiting in your inbox.",
	},
	"es": {
		title: "¿Postgres o DynamoDB para los pedidos?",
		debate: []demoLine{
			{"Inés", "¿Dejamos los pedidos en Postgres o los pasamos a DynamoDB?"},
			{"Mateo", "Deberíamos pasar a DynamoDB, porque solo buscamos los pedidos por su id."},
			{"Lucía", "No estoy de acuerdo, finanzas cruza los pedidos con otras cinco tablas cada día."},
			{"Rosa", "Creo que deberíamos seguir en Postgres y añadir un pool de conexiones."},
			{"Lucía", "De acuerdo. Medimos 12.000 escrituras por segundo en Postgres con el pool."},
			{"Mateo", "El problema de seguir en Postgres es que un solo primario no aguantará las rebajas."},
		},
		decision:     "Decidimos seguir en Postgres con un pool de conexiones.",
		action:       demoLine{"Rosa", "Yo me encargo de hacer una prueba de carga para el viernes."},
		context:      "El mes pasado, los pedidos agotaron dos veces las conexiones a la base de datos.",
		consequences: "Finanzas conserva sus informes, y tenemos un pool que mantener.",
		answers: []demoAnswer{
			{"Lucía", graphcore.PositionAgree, ""},
			{"Rosa", graphcore.PositionAgree, ""},
			{"Mateo", graphcore.PositionCommit, "Sigo temiendo el pico, pero la prueba de carga lo dirá."},
		},
		invitation: "%s, falta tu visto bueno: lo tienes en Avisos.",
	},
}
