package main

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/graphcore"
)

// demoAgentWait is how long the cast waits for the agent before it goes on without it.
const demoAgentWait = time.Minute

// demoPlay takes a cast through a script, from the question to the closing of the room.
type demoPlay struct {
	*demoCast
	script demoScript
	// answerWait is how long visitors have to sign off.
	answerWait time.Duration
	// decision is the id of the decision's node, once there is one.
	decision string
}

func (p *demoPlay) chair() string { return p.script.debate[0].speaker }

func (p *demoPlay) run(ctx context.Context) error {
	for _, step := range []func(context.Context) error{p.argue, p.decide, p.signOff, p.awaitVisitors, p.closeRoom} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (p *demoPlay) argue(ctx context.Context) error {
	for _, line := range p.script.debate {
		if _, err := p.say(ctx, line); err != nil {
			return err
		}
	}
	return nil
}

// decide has the chair state the decision, and write its context and consequences once the agent has found it.
func (p *demoPlay) decide(ctx context.Context) error {
	message, err := p.say(ctx, demoLine{p.chair(), p.script.decision})
	if err != nil {
		return err
	}
	if _, err := p.say(ctx, p.script.action); err != nil {
		return err
	}
	if err := p.review(ctx, p.chair(), graphcore.Review{Action: graphcore.ActionLook}); err != nil {
		return err
	}
	p.await(ctx, demoAgentWait, func(v *graphcore.View) bool { return v.UnlookedCount(graphcore.KindBuiltinLook) == 0 })
	if !p.findDecision(message) {
		// A model may read the talk otherwise. The chair then marks the message, as a person would.
		mark := graphcore.Review{Action: graphcore.ActionMark, Message: message, Type: string(graphcore.MarkDecision)}
		if err := p.review(ctx, p.chair(), mark); err != nil {
			return err
		}
		p.findDecision(message)
	}
	describe := func(aspect graphcore.Aspect, text string) graphcore.Review {
		return graphcore.Review{Action: graphcore.ActionDescribe, Item: p.decision, Type: string(aspect), Text: text}
	}
	return p.review(ctx, p.chair(), describe(graphcore.AspectContext, p.script.context), describe(graphcore.AspectConsequences, p.script.consequences))
}

// findDecision notes the decision that a message states, and reports whether there is one.
func (p *demoPlay) findDecision(message string) bool {
	p.look(func(v *graphcore.View) {
		at, _ := v.Position(message)
		for _, n := range v.NodesIn(at, at+1) {
			if n.Type == graphcore.Decision && n.InRecord() {
				p.decision = n.ID
			}
		}
	})
	return p.decision != ""
}

// signOff names the script's deciders and the visitors, and has the former answer.
func (p *demoPlay) signOff(ctx context.Context) error {
	request := graphcore.Review{Action: graphcore.ActionRequest, Item: p.decision}
	for _, answer := range p.script.answers {
		request.Members = append(request.Members, p.players[answer.decider].member)
	}
	var mentions []string
	p.look(func(v *graphcore.View) {
		for _, visitor := range p.visitors(v) {
			if len(request.Members) < graphcore.MaxDeciders {
				request.Members, mentions = append(request.Members, visitor.ID), append(mentions, "@"+visitor.Name)
			}
		}
	})
	if err := p.review(ctx, p.chair(), request); err != nil {
		return err
	}
	for _, answer := range p.script.answers {
		review := graphcore.Review{Action: graphcore.ActionAnswer, Item: p.decision, Type: string(answer.position), Reason: answer.reason}
		if err := p.review(ctx, answer.decider, review); err != nil {
			return err
		}
	}
	if len(mentions) == 0 || len(p.awaited()) == 0 {
		return nil
	}
	fmt.Printf("You are one of the deciders. Answer in the room's Inbox within %s.\n", p.answerWait)
	_, err := p.say(ctx, demoLine{p.chair(), fmt.Sprintf(p.script.invitation, strings.Join(mentions, ", "))})
	return err
}

// awaited returns the deciders who have still to answer.
func (p *demoPlay) awaited() (members []string) {
	p.look(func(v *graphcore.View) { members = awaitedBy(v.Node(p.decision)) })
	return members
}

func awaitedBy(decision *graphcore.ViewNode) []string {
	if decision == nil || decision.SignOff == nil {
		return nil
	}
	return decision.SignOff.Awaited
}

// awaitVisitors goes on without a visitor who does not answer, but never over a block.
func (p *demoPlay) awaitVisitors(ctx context.Context) error {
	p.await(ctx, p.answerWait, func(v *graphcore.View) bool { return len(awaitedBy(v.Node(p.decision))) == 0 })
	var removals []graphcore.Review
	for _, member := range p.awaited() {
		removals = append(removals, graphcore.Review{Action: graphcore.ActionRemove, Item: p.decision, Member: member})
	}
	if len(removals) > 0 {
		fmt.Printf("%s takes whoever has not answered off the list of deciders, and the record says so.\n", p.chair())
		if err := p.review(ctx, p.chair(), removals...); err != nil {
			return err
		}
	}
	isAccepted := func(v *graphcore.View) bool {
		n := v.Node(p.decision)
		return n != nil && n.Status == graphcore.StatusAccepted
	}
	if !p.await(ctx, 0, isAccepted) && ctx.Err() == nil {
		fmt.Println("The decision is not accepted, so the room stays open. The demo goes on when it is: a decider can change their answer.")
		p.await(ctx, math.MaxInt64, isAccepted)
	}
	return ctx.Err()
}

// closeRoom returns once the agent has had its last look, so that the ADR is the final one.
func (p *demoPlay) closeRoom(ctx context.Context) error {
	if err := p.review(ctx, p.chair(), graphcore.Review{Action: graphcore.ActionClose}); err != nil {
		return err
	}
	p.await(ctx, demoAgentWait, func(v *graphcore.View) bool { return v.UnlookedCount(graphcore.KindBuiltinLook) == 0 })
	return ctx.Err()
}
