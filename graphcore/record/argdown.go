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
	lang := languageOf(view.Room())
	nodes := slices.DeleteFunc(view.Nodes(), func(n *node) bool {
		return n.Type == graphcore.Person || n.Status == graphcore.StatusRejected && len(n.Objections) == 0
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
	if len(nodes) == 0 {
		text.WriteString("\n" + lang.say(nothingYet) + "\n")
	}
	objections := 0
	for _, n := range nodes {
		text.WriteString("\n[" + titles[n] + "]: " + escapeArgdown(n.Name) + " #" + strings.ToLower(string(n.Type)))
		text.WriteString(" {" + strings.Join(argdownData(view, n, titles), ", ") + "}\n")
		for _, b := range withRole(view.Branches(n.ID), graphcore.RoleFor, graphcore.RoleAgainst) {
			sign := "+"
			if b.Role == graphcore.RoleAgainst {
				sign = "-"
			}
			text.WriteString("  <" + sign + " [" + titles[b.Node] + "]\n")
		}
		for _, o := range n.Objections {
			objections++
			reason := cmp.Or(escapeArgdown(o.Reason), lang.say(objectionTitle))
			text.WriteString("  <- [" + lang.say(objectionTitle) + " " + strconv.Itoa(objections) + "]: " + reason)
			text.WriteString(" #objection {author: " + quoteYAML(view.MemberName(o.Author)) + ", late: " + strconv.FormatBool(o.Late) + "}\n")
		}
	}
	return text.String()
}

func argdownData(view *graphcore.View, n *node, titles map[*node]string) []string {
	source := n.Sources[0]
	data := []string{"author: " + quoteYAML(view.MemberName(source.Author)), "status: " + string(n.Status)}
	if at, ok := view.Position(source.Message); ok {
		data = append(data, "turn: "+strconv.Itoa(at+1), "quote: "+quoteYAML(source.Quote))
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
	stems := view.Stems(n.ID)
	for _, edgeType := range []graphcore.EdgeType{graphcore.Answers, graphcore.Resolves, graphcore.Elaborates} {
		var targets []string
		for _, b := range stems {
			if b.Edge.Type == edgeType {
				targets = append(targets, titles[b.Node])
			}
		}
		if len(targets) > 0 {
			data = append(data, strings.ToLower(string(edgeType))+": "+listYAML(targets))
		}
	}
	return data
}

func memberNames(view *graphcore.View, ids []string) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = view.MemberName(id)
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
