package builtin

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/gold"
	"github.com/synapse-rooms/synapse/graphcore"
)

func parseGold(t testing.TB, path string) []gold.Debate {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	debates, err := gold.Parse(file)
	if err != nil {
		t.Fatal(path, err)
	}
	return debates
}

func debatesIn(t testing.TB, folder string) (debates []gold.Debate) {
	paths, _ := filepath.Glob(filepath.Join(root, "gold", "debates", folder, "*.json"))
	for _, path := range paths {
		debates = append(debates, parseGold(t, path)...)
	}
	return debates
}

func developmentDebates(t testing.TB) []gold.Debate {
	return slices.Concat(debatesIn(t, "dev"), debatesIn(t, "extra"))
}

func linkCorpus(t testing.TB, name string) []gold.Debate {
	path := filepath.Join(*linkGold, name+".jsonl")
	if !filepath.IsAbs(path) {
		path = filepath.Join(root, path)
	}
	return parseGold(t, path)
}

// partOf holds about 30% of a corpus out of all tuning, by a hash that no one chose.
func partOf(d gold.Debate) string {
	if sha256.Sum256([]byte(sourceOf(d)))[0]%10 < 3 {
		return "held out"
	}
	return "tuned on"
}

// sourceOf is the same for all the meetings of one AMI team, as in "ami-ES2002a-1".
func sourceOf(d gold.Debate) string {
	if strings.HasPrefix(d.ID, "ami-") {
		return d.ID[:len("ami-ES2002")]
	}
	return d.ID + d.Title
}

// said is the same for one turn in several conversations.
func said(speaker, text string) string { return speaker + "\n" + text }

// families groups conversations that must not be on both sides of a fold: those of
// one AMI team, and Molweni's overlapping windows on one chat.
func families(corpus []gold.Debate) (all [][]gold.Debate) {
	for _, d := range corpus {
		related := func(other gold.Debate) bool {
			if strings.HasPrefix(d.ID, "ami-") {
				return sourceOf(d) == sourceOf(other)
			}
			return slices.ContainsFunc(d.Turns, func(a gold.Turn) bool {
				return slices.ContainsFunc(other.Turns, func(b gold.Turn) bool { return a.Text == b.Text && a.Speaker == b.Speaker })
			})
		}
		family := []gold.Debate{d}
		all = slices.DeleteFunc(all, func(other []gold.Debate) bool {
			joins := slices.ContainsFunc(other, related)
			if joins {
				family = append(family, other...)
			}
			return joins
		})
		all = append(all, family)
	}
	return all
}

func turnsOf(d gold.Debate) (turns []graphcore.Turn) {
	for _, t := range d.Turns {
		turns = append(turns, graphcore.Turn{ID: strconv.Itoa(t.N), Author: t.Speaker, AuthorName: t.Speaker, Text: t.Text})
	}
	return turns
}
