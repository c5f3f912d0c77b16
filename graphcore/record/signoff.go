package record

import (
	"github.com/synapse-rooms/synapse/graphcore"
)

// signOff gives each decider's position, who is awaited, and who removed whom. A block stands with the dissent too.
func (p *page) signOff(n *node, open opener) {
	s := n.SignOff
	if s == nil {
		return
	}
	depth := open(signOffLabel)
	for _, a := range s.Answers {
		line := p.say(positionWords[a.Position], p.signer(a.Author))
		if a.Reason != "" && a.Position != graphcore.PositionBlock {
			line += ": " + escapeMarkdown(a.Reason)
		}
		if a.Outdated {
			line += " *(" + p.say(toOtherWording) + ")*"
		} else if !s.Counts(a) {
			line += " *(" + p.say(notADecider) + ")*"
		}
		p.bullet(depth, line)
	}
	if len(s.Awaited) > 0 {
		line := p.say(awaiting, p.nameList(s.Awaited, graphcore.MaxDeciders, p.signer))
		if s.Due != "" {
			line += " (" + p.say(due, escapeMarkdown(s.Due)) + ")"
		}
		p.bullet(depth, line)
	}
	for _, r := range s.Removals {
		p.bullet(depth, p.say(removedDecider, p.signer(r.Author), p.member(r.Member)))
	}
}

// descriptions gives what people wrote about a decision.
func (p *page) descriptions(n *node) {
	for _, d := range n.Descriptions {
		p.bullet(0, p.label(aspectWords[d.Aspect])+" "+escapeMarkdown(d.Text)+" — "+p.signer(d.Author))
	}
}
