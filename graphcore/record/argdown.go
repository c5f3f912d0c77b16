package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// renderArgdown writes the whole graph, a statement for each node. Argdown has
// relations only for support and attack, so the other edges are in each statement's data.
func renderArgdown(view *graphcore.View, options Options) string {
	lang, outcome := languageOf(view.Room()), Analyze(view)
	nodes := slices.DeleteFunc(view.Nodes(), func(n *node) bool {
		return n.Type == graphcore.Person || !n.InRecord() && len(n.Objections) == 0
	})
	titles := make(map[*node]string, len(nodes))
	counts := map[graphcore.NodeType]int{}
	for _, n := range nodes {
		counts[n.Type]++
		titles[n] = lang.say(nodeTypeWords[n.Type]) + " " + strconv.Itoa(counts[n.Type])
	}

	var text strings.Builder
	text.WriteString("===\ntitle: " + quoteYAML(cmp.Or(view.Room().Title, lang.say(untitled))) + "\n")
	if heads := options.heads(); len(heads) > 0 {
		text.WriteString("heads: " + listYAML(heads) + "\n")
	}
	text.WriteString("===\n")
	if len(nodes)+len(outcome.Actions) == 0 {
		text.WriteString("\n" + lang.say(nothingYet) + "\n")
	}
	objections := 0
	superseded := graphcore.Superseded(nodes)
	for _, n := range nodes {
		text.WriteString("\n[" + titles[n] + "]: " + escapeArgdown(n.Name) + " #" + strings.ToLower(string(n.Type)))
		text.WriteString(" {" + strings.Join(argdownData(outcome, n, superseded[n.ID], titles), ", ") + "}\n")
		for _, b := range withRole(view.Branches(n.ID), graphcore.RoleFor, graphcore.RoleAgainst) {
			sign := "+"
			if b.Role == graphcore.RoleAgainst {
				sign = "-"
			}
			if b.Role == graphcore.RoleAgainst && !b.Edge.Stands {
				continue
			}
			text.WriteString("  <" + sign + " [" + titles[b.Node] + "]\n")
		}
		for _, o := range n.Objections {
			objections++
			reason := cmp.Or(escapeArgdown(o.Reason), lang.say(objectionTitle))
			text.WriteString("  <- [" + lang.say(objectionTitle) + " " + strconv.Itoa(objections) + "]: " + reason)
			text.WriteString(" #objection {author: " + quoteYAML(memberNames(view, []string{o.Author})[0]) + ", late: " + strconv.FormatBool(o.Late) + "}\n")
		}
	}
	for i, a := range outcome.Actions {
		data := append(argdownSource(outcome, a.Sources[0]), "owner: "+quoteYAML(a.Owner), "due: "+quoteYAML(a.Due), "done: "+strconv.FormatBool(a.Done))
		text.WriteString("\n[" + lang.say(actionTitle) + " " + strconv.Itoa(i+1) + "]: " + escapeArgdown(a.Text) + " #action {" + strings.Join(data, ", ") + "}\n")
	}
	for i, s := range outcome.shortlist() {
		data := append(argdownSource(outcome, s.Sources[0]), "kind: "+string(s.Kind))
		text.WriteString("\n[" + lang.say(checkHeading) + " " + strconv.Itoa(i+1) + "]: " + escapeArgdown(s.Text) + " #suggestion {" + strings.Join(data, ", ") + "}\n")
	}
	return text.String()
}

func argdownSource(o Outcome, source graphcore.Source) []string {
	view := o.graph.view
	data := []string{"author: " + quoteYAML(memberNames(view, []string{source.Author})[0])}
	if at, ok := view.Position(source.Message); ok {
		data = append(data, "turn: "+strconv.Itoa(at+1), "quote: "+quoteYAML(source.Quote))
	}
	if topic := o.topicOf(source); topic >= 0 {
		data = append(data, "topic: "+quoteYAML(o.Topics[topic].Title))
	}
	return data
}

func argdownData(o Outcome, n *node, replaces []*node, titles map[*node]string) []string {
	view := o.graph.view
	data := append(argdownSource(o, n.Origin()), "status: "+string(n.Status))
	if n.Type == graphcore.Question {
		data = append(data, "open: "+strconv.FormatBool(n.Open))
	}
	if n.Reworded {
		data = append(data, "reworded: true")
	}
	if n.Assistant {
		data = append(data, "assistant: true")
	}
	if n.Provisional {
		data = append(data, "provisional: true")
	}
	if names := memberNames(view, accepters(n)); len(names) > 0 {
		data = append(data, "acceptedBy: "+listYAML(names))
	}
	if n.SupersededBy != "" {
		data = append(data, "supersededBy: "+quoteYAML(titles[view.Node(n.SupersededBy)]))
	}
	targets := map[string][]string{}
	for _, replaced := range replaces {
		targets["supersedes"] = append(targets["supersedes"], titles[replaced])
	}
	if other := n.SupersededElsewhere; other != nil {
		data = append(data, "supersededElsewhere: "+quoteYAML(graphcore.DecisionPath(other.Room, other.ID)))
	}
	for _, c := range n.Citations {
		key := "cites"
		if c.Supersedes {
			key = "supersedesElsewhere"
		}
		targets[key] = append(targets[key], graphcore.DecisionPath(c.Room, c.ID))
	}
	for _, b := range view.Stems(n.ID) {
		key := strings.ToLower(string(b.Edge.Type))
		if b.Role == graphcore.RoleAgainst && !b.Edge.Stands {
			key = "noLongerContradicts"
		}
		targets[key] = append(targets[key], titles[b.Node])
	}
	for _, key := range []string{"answers", "resolves", "elaborates", "supersedes", "supersedesElsewhere", "cites", "noLongerContradicts"} {
		if len(targets[key]) > 0 {
			data = append(data, key+": "+listYAML(targets[key]))
		}
	}
	return data
}

func memberNames(view *graphcore.View, ids []string) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		if names[i] = view.Member(id).Name; !graphcore.IsVerified(id) && graphcore.IsVerified(view.ShownAs(id)) {
			names[i] += " (" + languageOf(view.Room()).say(unverified) + ")"
		}
	}
	return names
}

func listYAML(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quoteYAML(value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
