package llm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// The prompt asks a model to keep negations and conditions. These checks hold it
// to that in English and Spanish, since a record that drops one says the opposite
// of what was meant.
const conditions = `unless|only if|only when|if|except|until|provided that|as long as|` +
	`a menos que|a no ser que|salvo|excepto|siempre que|siempre y cuando|s[oó]lo si|hasta que|con tal de que`

var (
	negation = regexp.MustCompile(`(?i)(?:^|\PL)(?:not|no|never|cannot|neither|without|nunca|jamás|tampoco|sin|` +
		`(?:do|does|did|is|are|was|ca|wo|should|would|could)nt)(?:$|[^\pL-])|\pLn['’]t`)
	condition = regexp.MustCompile(`(?i)(?:^|\PL)(?:` + conditions + `|si)\s`)
	// A bare "si" is often "sí" typed in haste, so it counts only inside a clause.
	trailingCondition = regexp.MustCompile(`(?i)^,?\s+(?:(?:but|pero)\s+)?(?:` + conditions + `|si)\s.*?(?:[.;!?](?:\s|$)|\n|$)`)
	leadingCondition  = regexp.MustCompile(`(?i)(?:^|[.;!?]\s+|\n)((?:` + conditions + `|si)\s[^.;!?,\n]+,\s*)$`)
	clauseBreak       = regexp.MustCompile(`(?i)[,.;:!?]\s+|\n|\s(?:[-–—]|and|but|so|because|since|y|pero|porque|así que)\s+`)
	interjection      = regexp.MustCompile(`(?i)^(?:no|nope)[,.!]+\s*`)
)

const conceptLength = 60

// faithful widens a node's quote over a negation or a condition that it cut off,
// and names the node by its quote where the model's name says something else.
// The quote must be part of text.
func faithful(node graphcore.ProposedNode, text string) graphcore.ProposedNode {
	if node.Type == graphcore.Concept {
		if !grounded(node.Name, text) {
			node.Name = graphcore.Shorten(node.Quote, conceptLength)
		}
		return node
	}
	before, after, _ := strings.Cut(text, node.Quote)
	clause := before
	if breaks := clauseBreak.FindAllStringIndex(before, -1); breaks != nil {
		clause = before[breaks[len(breaks)-1][1]:]
	}
	if leading := leadingCondition.FindStringSubmatch(strings.TrimSuffix(before, clause)); leading != nil {
		node.Quote = leading[1] + clause + node.Quote
	} else if negation.MatchString(clause) || condition.MatchString(clause) {
		node.Quote = clause + node.Quote
	}
	node.Quote = strings.TrimSpace(node.Quote + trailingCondition.FindString(after))
	if !sameQualifiers(node.Name, node.Quote) || !grounded(node.Name, text) {
		node.Name = graphcore.Shorten(strings.TrimRight(interjection.ReplaceAllString(node.Quote, ""), ".;"), graphcore.MaxNodeNameLength)
	}
	return node
}

// sameQualifiers reports whether two statements are alike in being negated, and
// in being conditional.
func sameQualifiers(a, b string) bool {
	a, b = interjection.ReplaceAllString(a, ""), interjection.ReplaceAllString(b, "")
	return negation.MatchString(a) == negation.MatchString(b) && condition.MatchString(a) == condition.MatchString(b)
}

// grounded reports whether a third of a name's words are the speaker's. One that
// was translated or made up has fewer.
func grounded(name, text string) bool {
	said, named := words(graphcore.NormalizeName(text)), words(graphcore.NormalizeName(name))
	shared := slices.DeleteFunc(slices.Clone(named), func(word string) bool { return !slices.Contains(said, word) })
	return len(shared) > 0 && len(shared)*3 >= len(named)
}

// canMerge reports whether a node may be taken for the known one that the model
// says it repeats.
func canMerge(node graphcore.ProposedNode, known graphcore.NodeRef) bool {
	if (node.Type == graphcore.Concept) != (known.Type == graphcore.Concept) {
		return false
	}
	// Settling on a proposal is a new step in the argument, even in the same words.
	if node.Type == graphcore.Decision && known.Type != graphcore.Decision {
		return false
	}
	return node.Type == graphcore.Concept || sameQualifiers(node.Quote, known.Name)
}
