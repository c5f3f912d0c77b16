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
const (
	// Provisos qualify what came before, even from a sentence of their own.
	provisos = `unless|only if|only when|except|provided that|as long as|` +
		`a menos que|a no ser que|salvo|excepto|siempre que|siempre y cuando|s[oó]lo si|con tal de que`
	conditions = provisos + `|if|until|si|hasta que`
	but        = `(?:(?:but|pero)\s+)?`
)

var (
	condition         = regexp.MustCompile(`(?i)(?:^|\PL)(?:` + conditions + `)\s`)
	trailingCondition = regexp.MustCompile(`(?i)^(?:,?[ (–—-]+` + but + `(?:` + conditions + `)|[.;!]*\s+` + but + `(?:` + provisos + `))\s.*?(?:[.;!?](?:\s|$)|\n|$)`)
	leadingCondition  = regexp.MustCompile(`(?i)(?:^|[.;!?]\s+|\n)((?:` + conditions + `)\s[^.;!?,\n]+,\s*)$`)
	clauseBreak       = regexp.MustCompile(`(?i)[,.;:!?](?:\s+|$)|\n|\s(?:[-–—]|and|but|so|because|since|y|pero|porque|así que)\s+`)
	sentenceEnd       = regexp.MustCompile(`[.;!?]+(?:\s+|$)|\n`)
	interjection      = regexp.MustCompile(`(?i)^(?:(?:well|pues|para m[ií]|creo que),? )?(?:no|nope)[,.!]+\s*`)
	digits            = regexp.MustCompile(`\d+`)
)

const (
	conceptLength = 60
	closingMarks  = ".,;!?"
)

// faithful widens a node's quote over a negation or a condition that it cut off,
// and names the node by the speaker's words where the model's name says something
// else. The quote must be part of text.
func faithful(node graphcore.ProposedNode, text string) graphcore.ProposedNode {
	if node.Type == graphcore.Concept {
		if !grounded(node.Name, text) {
			node.Name = graphcore.Shorten(node.Quote, conceptLength)
		}
		return node
	}
	said := widen(sentenceOf(node.Name, node.Quote), text)
	node.Quote = widen(node.Quote, text)
	if !sameQualifiers(node.Name, said) || !grounded(node.Name, text) {
		node.Name = nameFromWords(said)
	}
	return node
}

// reworded lets a look's own wording of a node through, unless it loses the quote's
// negation or has a figure that is nowhere in said. A node with no name, or with
// one copied from text, is named by the speaker's words.
func reworded(node graphcore.ProposedNode, text, said string) graphcore.ProposedNode {
	if strings.TrimSpace(node.Name) == "" {
		node.Name = nameFromWords(node.Quote)
	}
	if graphcore.FindQuote(text, strings.TrimRight(node.Name, closingMarks)) != "" {
		return faithful(node, text)
	}
	node.Quote = widen(node.Quote, text)
	spoken := nameFromWords(node.Quote)
	if graphcore.IsNegated(spoken) && !graphcore.IsNegated(node.Name) || !hasFigures(said, node.Name) {
		node.Name = spoken
	}
	node.Name, node.Reworded = graphcore.Shorten(node.Name, graphcore.MaxNodeNameLength), node.Name != spoken
	return node
}

func nameFromWords(said string) string {
	return graphcore.Shorten(strings.TrimRight(interjection.ReplaceAllString(said, ""), ".;,"), graphcore.MaxNodeNameLength)
}

// plainHyphens replaces the non-breaking hyphens that models write, which would
// make "co-op" a second name.
func plainHyphens(name string) string { return strings.ReplaceAll(name, "\u2011", "-") }

// sentenceOf narrows a quote to the sentence from which a name was copied, so that
// a "not" in another does not count against it. A question keeps its answer.
func sentenceOf(name, quote string) string {
	copied := graphcore.FindQuote(quote, strings.TrimRight(name, closingMarks))
	if copied == "" {
		return quote
	}
	before, after, _ := strings.Cut(quote, copied)
	rest := upTo(sentenceEnd, after)
	if strings.HasPrefix(after[len(rest):], "?") {
		rest = after
	}
	return since(sentenceEnd, before) + copied + rest
}

// widen takes in the negations and conditions that stand around a quote in text.
func widen(quote, text string) string {
	before, after, _ := strings.Cut(text, quote)
	start := since(clauseBreak, before)
	if leading := leadingCondition.FindStringSubmatch(strings.TrimSuffix(before, start)); leading != nil {
		start = leading[1] + start
	} else if !qualified(start) {
		start = ""
	}
	// The marks that close the quote say whether its clause goes on.
	bare := strings.TrimRight(quote, closingMarks)
	after = quote[len(bare):] + after
	end := upTo(clauseBreak, after)
	if trailing := trailingCondition.FindString(after[len(end):]); trailing != "" || qualified(end) {
		quote = bare + end + trailing
	}
	return strings.TrimSpace(start + quote)
}

// since is the text after the last boundary.
func since(boundary *regexp.Regexp, text string) string {
	if all := boundary.FindAllStringIndex(text, -1); all != nil {
		return text[all[len(all)-1][1]:]
	}
	return text
}

// upTo is the text before the first boundary.
func upTo(boundary *regexp.Regexp, text string) string {
	if first := boundary.FindStringIndex(text); first != nil {
		return text[:first[0]]
	}
	return text
}

func qualified(text string) bool { return graphcore.IsNegated(text) || condition.MatchString(text) }

// sameQualifiers reports whether two statements are alike in being negated, and
// in being conditional.
func sameQualifiers(a, b string) bool {
	a, b = interjection.ReplaceAllString(a, ""), interjection.ReplaceAllString(b, "")
	return graphcore.IsNegated(a) == graphcore.IsNegated(b) && condition.MatchString(a) == condition.MatchString(b)
}

// grounded reports whether a name's figures, and a third of its words, are the
// speaker's. One that was translated or made up has fewer.
func grounded(name, text string) bool {
	said, named := words(graphcore.NormalizeName(text)), words(graphcore.NormalizeName(name))
	shared := slices.DeleteFunc(slices.Clone(named), func(word string) bool { return !slices.Contains(said, word) })
	return len(shared) > 0 && len(shared)*3 >= len(named) && hasFigures(text, name)
}

// hasFigures reports whether text has every figure of name.
func hasFigures(text, name string) bool {
	given := digits.FindAllString(text, -1)
	return !slices.ContainsFunc(digits.FindAllString(name, -1), func(figure string) bool { return !slices.Contains(given, figure) })
}

// canMerge reports whether a node may be taken for the known one that the model
// says it repeats.
func canMerge(node graphcore.ProposedNode, known graphcore.NodeRef) bool {
	differ := func(t graphcore.NodeType) bool { return (node.Type == t) != (known.Type == t) }
	// Settling on a proposal is a new step in the argument, even in the same words.
	settles := node.Type == graphcore.Decision && known.Type != graphcore.Decision
	if differ(graphcore.Concept) || differ(graphcore.Question) || settles || !hasFigures(known.Name, node.Name) {
		return false
	}
	return node.Type == graphcore.Concept || sameQualifiers(node.Name, known.Name)
}
