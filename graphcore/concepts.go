package graphcore

import (
	"slices"
	"strings"
)

// About takes all of a view's nodes. It returns, for each concept's id, the statements whose names or quotes
// mention it, in order. What is rejected or set aside is left out.
func About(nodes []*ViewNode) map[string][]*ViewNode {
	type concept struct {
		id    string
		words []string
	}
	nodes = where(nodes, func(n *ViewNode) bool { return n.Type != Person && n.InRecord() })
	byFirstWord := map[string][]concept{}
	for _, n := range nodes {
		if n.Type != Concept {
			continue
		}
		if words := strings.Fields(NormalizeName(n.Name)); len(words) > 0 {
			byFirstWord[words[0]] = append(byFirstWord[words[0]], concept{n.ID, words})
		}
	}
	about := map[string][]*ViewNode{}
	for _, n := range nodes {
		if n.Type == Concept || len(byFirstWord) == 0 {
			continue
		}
		text := n.Name
		if n.Reworded {
			text += " " + n.Origin().Quote
		}
		words := strings.Fields(NormalizeName(text))
		for i, word := range words {
			for _, c := range byFirstWord[word] {
				listed := about[c.id]
				if len(c.words) <= len(words)-i && slices.Equal(words[i:i+len(c.words)], c.words) && (len(listed) == 0 || listed[len(listed)-1] != n) {
					about[c.id] = append(listed, n)
				}
			}
		}
	}
	return about
}
