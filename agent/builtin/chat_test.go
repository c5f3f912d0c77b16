package builtin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/graphcore"
)

// These tests put many wordings of one move into the same short chat, in English and in Spanish.

// named gives the name of the first finding of a type that holds some words, or "".
func named(found []string, kind graphcore.NodeType, words string) string {
	for _, f := range found {
		if name, is := strings.CutPrefix(f, string(kind)+": "); is && strings.Contains(strings.ToLower(name), strings.ToLower(words)) {
			return name
		}
	}
	return ""
}

// lastEdges lists the edges that the last line of a chat gives, as "from TYPE to" with the nodes' names in lower case.
func lastEdges(lines ...string) (edges []string) {
	r := NewReader("")
	var last graphcore.Proposal
	for _, turn := range chat(lines...) {
		last = r.Read(turn)
	}
	for _, e := range last.Edges {
		edges = append(edges, fmt.Sprintf("%s %s %s", strings.ToLower(e.From.Name), e.Type, strings.ToLower(e.To.Name)))
	}
	return edges
}

func hasEdge(edges []string, from string, kind graphcore.EdgeType, to string) bool {
	return slices.ContainsFunc(edges, func(edge string) bool {
		before, after, found := strings.Cut(edge, " "+string(kind)+" ")
		return found && strings.Contains(before, strings.ToLower(from)) && strings.Contains(after, strings.ToLower(to))
	})
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

var choices = map[string][]string{
	"en": {"Where should we hold the workshop?", "Which city do we pick for the workshop?", "any suggestions for the workshop venue?", "We need to choose a city for the workshop.", "Ghent or Turin for the workshop?", "Where do we hold the meeting this year?"},
	"es": {"¿Dónde hacemos el taller?", "¿Qué ciudad elegimos para el taller?", "¿Alguna idea para la sede del taller?", "Hay que elegir ciudad para el taller.", "¿Ghent o Turin para el taller?", "¿Dónde hacemos la reunión anual?"},
}

func TestAVoteOrAPreferenceIsAnOption(t *testing.T) {
	for language, wordings := range map[string]string{"en": `
I vote for Ghent.
i vote ghent
I prefer Ghent.
Another option is Ghent.
Ghent
Ghent!
My pick would be Ghent
I'd go with Ghent
Ghent has my vote
Ghent, definitely.
How about Ghent?
What about Ghent?
Why not Ghent?
We could try Ghent.
Personally I'd rather go to Ghent.
I'm leaning towards Ghent
I'm in favour of Ghent.
Let's go to Ghent
There's also Ghent.
Ghent is another possibility.
One more option: Ghent.
Maybe Ghent?
I'd say Ghent.
I think Ghent is best.
Ghent would be good.
Ghent for me.
+1 for Ghent
I recommend Ghent.
Have we considered Ghent?
Could do Ghent
I'd like Ghent.
Ghent, please
My preference would be Ghent.
I'd be happy with Ghent.
Alternatively, Ghent.
my two cents: Ghent
One idea would be Ghent.
ghent is also worth a look
I'm team Ghent`, "es": `
Voto por Ghent.
yo voto ghent
Prefiero Ghent.
Otra opción es Ghent.
Ghent
Yo me quedo con Ghent
Mi voto va para Ghent.
¿Y si vamos a Ghent?
¿Qué tal Ghent?
¿Por qué no Ghent?
Podríamos ir a Ghent.
Yo iría a Ghent.
Me decanto por Ghent
También está Ghent.
Ghent es otra posibilidad.
Yo diría Ghent.
Para mí, Ghent.
A mí me gusta Ghent.
Me gustaría Ghent.
Propongo Ghent
Yo tiraría por Ghent
En Ghent.
Ghent estaría bien.
Yo optaría por Ghent.
Sugiero Ghent.
Mi preferida es Ghent.
Se me ocurre Ghent.
Otra posibilidad sería Ghent`} {
		for _, question := range choices[language] {
			for _, wording := range lines(wordings) {
				if edges := lastEdges("Ana: "+question, "Ben: "+wording); !hasEdge(edges, "ghent", graphcore.Answers, "") {
					t.Errorf("%q after %q gave %q", wording, question, edges)
				}
			}
		}
	}
}

func TestAReasonSupportsItsOptionAndIsNoOptionItself(t *testing.T) {
	for language, wordings := range map[string]string{"en": `
I suggest Ghent, because trains are cheap
I suggest Ghent because trains are cheap.
Ghent, because trains are cheap
Ghent, since trains are cheap.
I'd go with Ghent as trains are cheap.
I vote Ghent - trains are cheap.
Ghent: trains are cheap
Ghent. Trains are cheap.
I prefer Ghent, trains are cheap there
Let's do Ghent, cause trains are cheap
We could go to Ghent because trains are cheap.
How about Ghent? Trains are cheap.
Trains are cheap, so I suggest Ghent.
Since trains are cheap, I'd pick Ghent.
I'd choose Ghent (trains are cheap)
I propose Ghent, given that trains are cheap.`, "es": `
Propongo Ghent, porque los trenes son baratos
Ghent, porque los trenes son baratos
Yo iría a Ghent, que los trenes son baratos.
Prefiero Ghent ya que los trenes son baratos.
Voto por Ghent: los trenes son baratos.
Ghent. Los trenes son baratos.
¿Y si vamos a Ghent? Los trenes son baratos.
Los trenes son baratos, así que propongo Ghent.
Sugiero Ghent, pues los trenes son baratos.
yo votaría por Ghent xq los trenes son baratos`} {
		reason := map[string]string{"en": "trains", "es": "trenes"}[language]
		for _, wording := range lines(wordings) {
			edges := lastEdges("Ana: "+choices[language][0], "Ben: "+wording)
			whole := hasEdge(edges, "ghent (trains", graphcore.Answers, "")
			if !whole && (!hasEdge(edges, "ghent", graphcore.Answers, "") || !hasEdge(edges, reason, graphcore.Supports, "ghent") || hasEdge(edges, reason, graphcore.Answers, "")) {
				t.Errorf("%q gave %q", wording, edges)
			}
		}
	}
}

func TestASecondVoteIsAnotherSourceOfTheSameOption(t *testing.T) {
	found := findings("Ana: Which provider do we use?", "Ben: We could use Mollie.", "Cy: I prefer Paddle.", "Dee: Mollie gets my vote", "Eli: I vote for not using Mollie")
	expect(t, found, "Claim: We could use Mollie", "Claim: Paddle", "no Claim: Mollie", "Claim: not using Mollie")
}

func TestNewsOfOneselfIsNoOption(t *testing.T) {
	for language, wordings := range map[string]string{"en": `
I'm out until tomorrow
I'll be offline this afternoon.
OOO Friday
Off to lunch, back at 2
Sorry, in meetings all day today.
I'm on leave next week, carry on without me.
Running 10 minutes late
Heading to the airport now, will read later
I have a dentist appointment at three.
Away from my desk for an hour
FYI I won't be in on Monday.
Just got back from holiday, catching up.
My train is delayed.
Taking tomorrow off
Cy is out sick today.
Back Monday!
Gotta pick up my daughter, talk later
I'm travelling to Berlin this week.
Not feeling well, logging off early
On a plane until 6pm`, "es": `
Estoy fuera hasta mañana
Esta tarde no estaré.
Me voy a comer, vuelvo a las 3
Perdón, hoy tengo reuniones todo el día.
La semana que viene estoy de vacaciones.
Llego diez minutos tarde
Voy camino del aeropuerto, luego os leo
Tengo dentista a las tres.
El lunes no vengo.
Acabo de volver de vacaciones.
Mi tren va con retraso.
Mañana me tomo el día libre
Hoy ando con fiebre, me desconecto
Vuelvo el lunes
Estaré en Berlín toda la semana.`} {
		for _, question := range []string{choices[language][0], map[string]string{"en": "When should we hold the workshop?", "es": "¿Cuándo hacemos el taller?"}[language]} {
			for _, wording := range lines(wordings) {
				for _, between := range [][]string{nil, {"Cy: Propongo Turin"}} {
					if edges := lastEdges(slices.Concat([]string{"Ana: " + question}, between, []string{"Ben: " + wording})...); len(edges) > 0 {
						t.Errorf("%q after %q gave %q", wording, question, edges)
					}
				}
			}
		}
	}
}

func TestARecapIsADecisionOnlyOnceSomeoneElseAssents(t *testing.T) {
	for _, c := range []struct{ recaps, assents, doubts string }{{`
To recap: we keep the invoices in Xero.
So to sum up, invoices stay in Xero.
OK, summarising: we'll keep the invoices in Xero.
Just to confirm, we're keeping the invoices in Xero?
So we keep the invoices in Xero, right?
Recap: invoices remain in Xero
Sounds like we're sticking with Xero.
If I understand correctly, we stay on Xero for invoices.
So we're staying with Xero. Any objections?
Summary - we keep Xero for invoices
In short, we keep Xero. Everyone OK with that?
Alright, so the plan is to keep Xero, yes?
tl;dr we keep Xero
So the upshot is that we keep Xero.
To be clear, we are keeping Xero. Agreed?
Wrapping up: Xero stays.`, "Yes\nAgreed.\n+1\n👍\nSounds good to me\nyep, that's it\nCorrect\nNo objections.\nok\nPerfect, thanks\nExactly right.\nFine with me!", "No, that's not what we said.\nI disagree\nYes, but only until March.\nAre we sure?\nI'm out until tomorrow"}, {`
Resumiendo: dejamos las facturas en Xero.
En resumen, las facturas se quedan en Xero.
Entonces seguimos con Xero, ¿no?
Recapitulo: mantenemos Xero para las facturas
Para confirmar, ¿nos quedamos con Xero?
O sea que seguimos en Xero, ¿verdad?
Si he entendido bien, mantenemos Xero.
Vale, pues seguimos con Xero. ¿Alguna objeción?
Total, que nos quedamos con Xero. ¿Todos de acuerdo?
Resumen: Xero se queda`, "Sí\nDe acuerdo.\nVale\nPerfecto\nEso es\nPor mí bien\nCorrecto, gracias\nDale\nSin objeciones\nAsí es.\nMe parece bien", "No, eso no es lo que dijimos.\nNo estoy de acuerdo\nSí, pero solo hasta marzo.\n¿Seguro?"}} {
		for _, recap := range lines(c.recaps) {
			for _, assent := range lines(c.assents) {
				if found := findings("Ana: "+recap, "Ben: "+assent); named(found, graphcore.Decision, "xero") == "" {
					t.Errorf("%q then %q gave %q", recap, assent, found)
				}
			}
		}
		recap := "Ana: " + lines(c.recaps)[0]
		expect(t, findings(recap, "Ana: "+lines(c.assents)[0]), "no Decision")
		for _, doubt := range lines(c.doubts) {
			expect(t, findings(recap, "Ben: "+doubt), "no Decision")
		}
		expect(t, findings(recap, "Ben: "+lines(c.doubts)[1], "Cy: +1"), "no Decision")
	}
}

func TestARecapOfAKnownDecisionOrOfFindingsIsNoNewDecision(t *testing.T) {
	expect(t, findings("Ana: Decision: we keep the invoices in Xero.", "Ben: The printer is fixed.", "Cy: To recap, we keep Xero.", "Ben: Yes"), "no Decision: we keep Xero")
	expect(t, findings("Ana: To recap, the import is slow and nobody knows why.", "Ben: Yes"), "no Decision")
	expect(t, findings("Ana: En resumen, la importación falló dos veces.", "Ben: Sí"), "no Decision")
}

func TestAConsensusADeferralOrAConclusionIsADecisionOnTheOpenQuestion(t *testing.T) {
	for question, wordings := range map[string]string{"Should we add the export button?": `
OK, consensus is to leave it out.
The consensus seems to be to skip it.
I think the consensus here is that we leave it out
Looks like we have consensus: no export button.
Seems everyone agrees to leave it out.
We're all agreed, the export button goes in.
The general feeling is to leave it out, so that's what we'll do.
The team's consensus was that we leave it out.
We have rough consensus to skip it.
Conclusion: no change to it for now.
Rough consensus: drop the export button.
Sounds like there's agreement to add the button.
Let's defer this to next quarter.
Let's table it until we hear from sales.
We'll postpone the decision until March.
OK, parking this until after the release.
Let's come back to this next week.
Let's hold off for now.
We're putting it on hold.
Deferred to the next planning meeting.
Let's leave this for the next meeting.
We'll decide after the user interviews.
Let's push this back to Q3.
Let's revisit once we have the numbers.
Conclusion: we leave the button out.
Conclusion\nWe leave the button out.
## Conclusion\nThe export button is left out.
**Conclusions**\n- No export button in this release.
CONCLUSION - leave the button out
Outcome: the button will be added in May.
### Decisions\n1. Add the export button.`, "¿Añadimos el botón de exportar?": `
El consenso es dejarlo fuera.
Parece que hay consenso en no añadirlo.
Creo que el consenso es que lo dejamos fuera
Estamos todos de acuerdo en añadir el botón.
Por lo que veo, el consenso está en añadirlo.
Hay consenso: sin botón de exportar.
Lo aplazamos al próximo trimestre.
Dejémoslo para después del lanzamiento.
Lo dejamos para la próxima reunión.
Vamos a posponerlo hasta marzo.
Aparcamos el tema por ahora.
Lo retomamos la semana que viene.
Queda pospuesto hasta tener los datos.
Se aplaza la decisión hasta junio.
Lo decidimos después de las entrevistas.
Conclusión: no añadimos el botón.
Conclusión\nEl botón se queda fuera.
## Conclusiones\n- Añadimos el botón en mayo.
Acuerdos:\n1. No habrá botón de exportar.`} {
		for _, wording := range lines(wordings) {
			found := findings("Ana: "+question, "Ben: Hmm.", "Ana: "+strings.ReplaceAll(wording, `\n`, "\n"))
			decisions := slices.DeleteFunc(slices.Clone(found), func(f string) bool { return !strings.HasPrefix(f, "Decision") })
			if len(decisions) != 1 || !slices.Contains(found, "3 RESOLVES 1") {
				t.Errorf("%q gave %q", wording, found)
			}
		}
	}
}

func TestAHeadingMayBeAMessageATopicOrASpeaker(t *testing.T) {
	const want = "Decision: The old API stays for six months"
	expect(t, findings("Ana: Conclusion", "Ana: The old API stays for six months.", "Ana: Thanks, everyone!", "Ben: The docs are slow to build."), want, "no Decision: The docs", "no Decision: Thanks")
	expect(t, findings("Ana: Topic: Conclusion", "Ben: The old API stays for six months."), want, "no Question")
	expect(t, findings("Conclusion: The old API stays for six months."), want)
	expect(t, findings("Ana: Conclusion\nThe old API stays for six months.\n\nOpen points:\nThe budget is unclear."), want, "no Decision: The budget")
}

func TestWordsOfConsensusOrDelayDoNotAlwaysDecide(t *testing.T) {
	for _, wording := range lines(`
There is no consensus to drop it.
Is the consensus to drop it?
We need consensus before we drop it.
If the consensus is to drop it, I'll complain.
I don't think the consensus is to drop it.
Consensus is hard to reach here.
The consensus is fragile.
We should build consensus on this first.
Their consensus algorithm is slow.
We can't postpone this again.
Let's not postpone it.
Should we defer this?
Maybe we could park this until March.
I'd rather postpone it.
They postponed their launch until May.
We postponed it last year.
That conclusion is wrong.
Conclusion: still no decision.
No hay consenso para quitarlo.
¿El consenso es quitarlo?
No podemos aplazarlo otra vez.
No lo aplacemos más.
Quizás podríamos posponerlo.
Ellos aplazaron su lanzamiento.
Si lo aplazamos perdemos al cliente.`) {
		if found := findings("Ana: Should we drop the export button?", "Ben: "+wording); named(found, graphcore.Decision, "") != "" {
			t.Errorf("%q gave %q", wording, found)
		}
	}
}

func TestAProposalThatGetsAssentIsADecisionUnlessItIsProcedureOrSmallTalk(t *testing.T) {
	expect(t, findings("Ana: Let's drop the nightly build.", "Ben: Agreed"), "Decision: drop the nightly build")
	expect(t, findings("Ana: Porto wins. Locking that in."), "Decision: Porto wins")
	expect(t, findings("Ana: Decision: we don't sign the agreement."), "Decision: we don't sign the agreement")
	for _, wording := range []string{"Let's get lunch.", "Let's talk about the budget now.", "Let's hope the tests pass.", "OK, let's move on to billing."} {
		expect(t, findings("Ana: "+wording, "Ben: Sure"), "no Decision")
	}
}

func TestARebuttalContradictsWhatItAnswers(t *testing.T) {
	for proposal, wordings := range map[string]string{"We could use Kafka instead.": `
No, Kafka is one more system to be on call for
Nope, nobody here has run it in production.
But that needs three more servers.
That's way too expensive.
Kafka is overkill for ten messages a day.
I disagree, the queue we have is enough.
I don't think that would work, our host doesn't offer it.
Please no, we only just got rid of ZooKeeper.
The problem is that it needs a JVM.
-1, too much to operate
I'm against that. It doubles the hosting bill.
Not a fan, it's a lot of moving parts.
Sure, but it costs twice as much.
It's fast, but nobody knows how to run it.
That won't scale down to our budget.
I'd rather not, we have enough systems already.
Nah that's another thing to patch
Kafka doesn't run on our platform though.
I doubt Kafka helps here.
Bad idea, it loses messages when misconfigured.
Too heavy for us.
No. We tried it last year and it fell over.`, "Podríamos usar Kafka.": `
No, Kafka es otro sistema más que mantener
Pero eso necesita tres servidores más.
Eso es carísimo.
Kafka es demasiado para diez mensajes al día.
No estoy de acuerdo, la cola actual es suficiente.
No creo que funcione, nuestro proveedor no lo ofrece.
El problema es que necesita una JVM.
Sí, pero cuesta el doble.
Ni hablar, acabamos de quitar ZooKeeper.
No me convence, son muchas piezas.
Ya, pero nadie sabe administrarlo.
Es rápido, pero nadie sabe administrarlo.
Mejor no, ya tenemos bastantes sistemas.
Qué va, eso se cae cada dos por tres.
Kafka no funciona en nuestra plataforma.
Uf, no. Lo probamos el año pasado y se cayó.
Demasiado pesado para nosotros.`} {
		for _, wording := range lines(wordings) {
			for _, speaker := range []string{"Ben", "Ben>1"} {
				edges := lastEdges("Ana: "+proposal, speaker+": "+wording)
				if !hasEdge(edges, "", graphcore.Contradicts, proposal[:14]) || hasEdge(edges, "", graphcore.Supports, proposal[:14]) {
					t.Errorf("%s: %q gave %q", speaker, wording, edges)
				}
			}
		}
	}
}

func TestAnObjectionIsNamedByWhatFollowsItsPraise(t *testing.T) {
	expect(t, findings("Ana: Which provider do we pick?", "Ben: My vote is Stripe.", "Cy: Stripe is fine too but the payouts take a week"),
		"Claim: the payouts take a week", "3 CONTRADICTS 2", "no Claim: Stripe is fine")
}

func TestAnAnswerToAnObjectionContradictsIt(t *testing.T) {
	for _, c := range [][3]string{
		{"Propongo el hotel del puerto.", "No, el hotel es muy caro.", "Pero el hotel nos hace descuento"},
		{"Podríamos ir en tren.", "El tren es demasiado lento.", "Ya, pero el tren nos deja en el centro."},
		{"Propongo abrir los sábados.", "Los sábados no viene nadie.", "Sin embargo, el mes pasado hubo cola."},
		{"I suggest the harbour hotel.", "That hotel is too expensive.", "But the hotel gives us a discount."},
		{"We could take the train.", "No, the train takes five hours.", "True, but we can work on the train."},
		{"Let's open on Saturdays.", "Nobody comes in on Saturdays.", "Actually, there was a queue last month."},
	} {
		for _, speaker := range []string{"Ana", "Cy"} {
			expect(t, findings("Ana: "+c[0], "Ben: "+c[1], speaker+": "+c[2]), "3 CONTRADICTS 2", "no 3 SUPPORTS 2", "no 3 CONTRADICTS 1")
		}
	}
}

func TestPeopleWhoAgreeAreNotOpponents(t *testing.T) {
	for _, c := range []struct{ before, wordings string }{
		{"Ana: We should move the jobs to a queue.", `
Agreed, cron doesn't retry failed jobs.
Yes, and we wouldn't lose jobs on deploy.
No doubt, cron is too fragile.
No objection, the jobs aren't urgent.
I don't see a problem with a queue.
I can't think of a reason not to.
Not a bad idea at all.
No, you're right, cron is a mess.
Couldn't agree more. Cron never tells us when it fails.
Exactly, the jobs shouldn't run on the web servers.
Actually, that would also fix the timeouts.
Nothing wrong with that.
I was against it, but you've convinced me.
Why not, the queue is already there.`},
		{"Ana: We shouldn't build our own billing.", `
No, we shouldn't.
No, billing is too risky to build.
Definitely not, tax rules are a nightmare.
I don't think we should either.
Me neither, we don't have the people.
Right, it's a bad idea.
No way, that would take a year.`},
		{"Cy: We could use Kafka.\nAna: No, Kafka is too heavy for us.", `
No, and it's expensive too.
Yeah, Kafka isn't worth it.
I don't like Kafka either.
Same here, it's too much to run.
I'm also against Kafka.
But worse, nobody knows how to run it.
+1, we don't need it`},
		{"Ana: Deberíamos pasar las tareas a una cola.", `
De acuerdo, cron no reintenta nada.
Sí, y no perderíamos tareas al desplegar.
No es mala idea.
No, si tienes razón, cron es un desastre.
No veo ningún problema.
Sin duda, cron es demasiado frágil.
No me parece mal.`},
		{"Ana: No deberíamos hacer nuestra propia facturación.", `
No, es demasiado arriesgado.
Yo tampoco lo veo.
Ni hablar, los impuestos son un lío.
Exacto, no tenemos gente.`},
		{"Cy: Podríamos usar Kafka.\nAna: No, Kafka es demasiado pesado.", `
No, y además es caro.
A mí tampoco me convence Kafka.
Eso, no nos hace falta.
Yo también estoy en contra.`},
	} {
		before := lines(c.before)
		for _, wording := range lines(c.wordings) {
			for _, speaker := range []string{"Ben", fmt.Sprintf("Ben>%d", len(before))} {
				if found := findings(append(before, speaker+": "+wording)...); slices.Contains(found, fmt.Sprintf("%d CONTRADICTS %d", len(before)+1, len(before))) {
					t.Errorf("%s: %q gave %q", speaker, wording, found)
				}
			}
		}
	}
}

func TestAReplyPointsAtItsParentOrAtNothing(t *testing.T) {
	const bystander = "Cy: I think we should rewrite the importer in Rust."
	parents := lines("Redis?\nTuesday\nok\n👍\n+1\nShould we use Redis?\nWho owns the importer?\nWe could use Redis instead.\nhttps://example.com/plan\n¿Usamos Redis?")
	replies := lines("No, that would be far too slow.\nI disagree, the importer is fine in Go.\nAgreed, the importer is too slow.\n-1\n+1\nI prefer Rust.\nNo estoy de acuerdo, es demasiado caro.\nPero eso cuesta el doble.")
	for _, parent := range parents {
		for _, reply := range replies {
			for _, between := range []int{0, Memory + 10} {
				turns := chat(slices.Concat([]string{"Ana: " + parent}, slices.Repeat([]string{"Dee: hi"}, between), []string{bystander, "Ben>1: " + reply})...)
				r, last := NewReader(""), turns[len(turns)-1]
				for _, turn := range turns[:len(turns)-1] {
					r.Read(turn)
				}
				p := r.ReadReply(last, turns[0])
				for _, n := range p.Nodes {
					if n.Type != graphcore.Concept && n.Message != "1" && n.Message != last.ID {
						t.Errorf("%q in reply to %q, %d turns on, gave %+v", reply, parent, between, p)
					}
				}
				if disputes := len(p.Edges) == 1 && p.Edges[0].Type == graphcore.Contradicts; reply == replies[0] && parent == parents[7] && !disputes {
					t.Errorf("%d turns on, the objection was lost: %+v", between, p)
				}
			}
		}
	}
	expect(t, findings(bystander, "Ben>unknown: I disagree, that would be far too slow."), "no 2 ")
}
