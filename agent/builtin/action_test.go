package builtin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/graphcore"
)

func describe(a graphcore.ActionItem) string {
	return fmt.Sprintf("%s | %s | %s", a.Owner, a.Text, a.Due)
}

func TestATaskIsAnActionWithItsOwnerAndDateAndNoDecision(t *testing.T) {
	for said, want := range map[string]string{
		"Ana: Ben to migrate the mailer by Jan 22":                             "Ben | migrate the mailer | Jan 22",
		"Ana: Priya to sign the lease before 3 March.":                         "Priya | sign the lease | 3 March",
		"Ana: Ben will renew the certificate on Friday":                        "Ben | renew the certificate | Friday",
		"Ana: @ben to chase the invoice (by EOD)":                              "Ben | chase the invoice | EOD",
		"Ana: Ben is going to draft the post next week.":                       "Ben | draft the post | next week",
		"Ana: Ben owns the rollout, due 2027-02-01":                            "Ben | the rollout | 2027-02-01",
		"Ana: Action item: Ben - order the badges":                             "Ben | order the badges | ",
		"Ana: Next steps:\n- Ben: order the badges by the end of the month":    "Ben | order the badges | the end of the month",
		"Ana: Ben, please update the wiki by Thursday.":                        "Ben | update the wiki | Thursday",
		"Ana: Ben, could you book the room?\nBen: Sure, tomorrow morning":      "Ben | book the room | tomorrow morning",
		"Ana: Can someone take the minutes to the bank?\nBen: I can":           "Ben | take the minutes to the bank | ",
		"Ana: ben can you rotate the keys\nBen: on it":                         "Ben | rotate the keys | ",
		"Ana: Someone has to renew the domain.\nBen: I'll do that tomorrow":    "Ben | Someone has to renew the domain | tomorrow",
		"Ben: I'll send the figures tomorrow.":                                 "Ben | send the figures | tomorrow",
		"Ben: OK, I will move the launch to Friday":                            "Ben | move the launch to Friday | ",
		"Ben: I can have the draft ready by Monday":                            "Ben | have the draft ready | Monday",
		"Ben: Shall I cancel the old plan?\nAna: Yes please":                   "Ben | cancel the old plan | ",
		"Ana: Ben se encarga de migrar el correo antes del 22 de enero":        "Ben | migrar el correo | 22 de enero",
		"Ana: Ben va a llamar al banco el lunes.":                              "Ben | llamar al banco | el lunes",
		"Ana: Ben enviará el contrato mañana":                                  "Ben | enviará el contrato | mañana",
		"Ana: Ben prepara la demo para el jueves":                              "Ben | prepara la demo | el jueves",
		"Ana: Tarea: Ben, pedir las tarjetas":                                  "Ben | pedir las tarjetas | ",
		"Ana: Ben, ¿puedes reservar la sala?\nBen: Claro":                      "Ben | reservar la sala | ",
		"Ana: ¿Quién se encarga de avisar a los clientes?\nBen: Yo":            "Ben | avisar a los clientes | ",
		"Ben: Me encargo de renovar el dominio esta semana.":                   "Ben | renovar el dominio | esta semana",
		"Ben: Yo preparo el informe para el viernes":                           "Ben | Yo preparo el informe | el viernes",
		"Ben: Hablaré con el proveedor la semana que viene":                    "Ben | Hablaré con el proveedor | la semana que viene",
		"Ana: Ben to order the badges\nBen: OK, I'll order the badges tonight": "Ben | order the badges | tonight",
	} {
		chatLines := slices.Concat([]string{"Ben: hello", "Ana: Decision: we move to Postmark."}, strings.Split(strings.NewReplacer("\nAna:", "\x00Ana:", "\nBen:", "\x00Ben:").Replace(said), "\x00"))
		if actions := FindActions("", chat(chatLines...)); len(actions) != 1 || describe(actions[0]) != want {
			t.Errorf("%q gave %+v, want %q", said, actions, want)
		}
		found := findings(chatLines...)
		if decisions := slices.DeleteFunc(found, func(f string) bool { return !strings.HasPrefix(f, "Decision") }); len(decisions) != 1 {
			t.Errorf("%q gave the decisions %q", said, decisions)
		}
	}
}

func TestATaskUnderAConclusionIsNoDecision(t *testing.T) {
	expect(t, findings("Ana: Conclusion:\n- We move to Postmark.\n- Ben to migrate the mailer by Jan 22\n- Marta to tell support"),
		"Decision: We move to Postmark", "no Decision: Ben", "no Decision: Marta")
	expect(t, findings("Ana: Decision: Redis to replace Memcached."), "Decision: Redis to replace Memcached")
}

func TestWhatOnlyLooksLikeATaskIsNoAction(t *testing.T) {
	for _, said := range lines(`
Ben: I'll admit the design is clever.
Ben: I'll be out until Monday.
Ben: I won't sign that contract.
Ben: I'll go with Mollie.
Ben: I sent the figures yesterday.
Ben: Someone should fix the build.
Ben: If it breaks again I'll rewrite it.
Ben: I can see why you want that.
Ben: Stripe will raise its prices in March.
Ana: Ben, can you explain the second chart?|Ben: Sure
Ana: Ben, could you book the room?|Ben: Sorry, I can't this week.
Ana: Ben to book the room by Friday|Ben: No, I'm away.
Ana: Can someone book the room?
Ben: Mañana estaré fuera.
Ben: Ayer miré el contrato.
Ben: Voy a ser sincero, no me gusta.
Ana: Ben, ¿puedes reservar la sala?|Ben: No puedo, lo siento`) {
		if actions := FindActions("", chat(strings.Split(said, "|")...)); len(actions) > 0 {
			t.Errorf("%q gave %+v", said, actions)
		}
	}
}

func TestActionAtWordsAnyTurn(t *testing.T) {
	turns := chat("Ana: Thanks. Expect the slides from me by Wednesday.", "Ben: 👍", "Ana: Ben, can you print them?", "Ben: Will do")
	for at, want := range []string{"Ana | Expect the slides from me by Wednesday | Wednesday", " | 👍 | ", "Ben | print them | "} {
		if got := describe(ActionAt("en", turns, at)); got != want {
			t.Errorf("turn %d gave %q, want %q", at, got, want)
		}
	}
}

func TestAWithdrawalIsFoundAndIsNoNewObjection(t *testing.T) {
	for text, want := range map[string]bool{
		"Fair enough, I withdraw my objection.": true, "OK, you've convinced me.": true, "I stand corrected": true, "Ah, I was wrong about that.": true,
		"Good point, fine by me then.": true, "Vale, me has convencido.": true, "Retiro lo dicho": true, "Entonces ya no me opongo.": true,
		"You haven't convinced me.": false, "I was wrong about the price, but it is still too slow.": false, "No me has convencido.": false,
		"Fair enough, but it is still too slow.": false, "If it is free, I withdraw my objection.": false,
	} {
		chatLines := []string{"Ana: We could use Kafka.", "Ben: No, it costs too much.", "Ana: It is free for us.", "Ben: " + text}
		if got := FindWithdrawals("", chat(chatLines...)); (len(got) == 1) != want {
			t.Errorf("%q gave %+v", text, got)
		}
		if want {
			expect(t, findings(chatLines...), "no 4 CONTRADICTS")
		}
	}
}
