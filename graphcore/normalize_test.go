package graphcore_test

import (
	"testing"

	"github.com/synapse-rooms/synapse/graphcore"
)

func TestSpellingsOfOneNameFoldTogether(t *testing.T) {
	for _, pair := range [][2]string{
		{"The Cache", "caches"}, {"  ship   on\nFriday. ", "Ship on Friday!"}, {"¿Cuándo lanzamos?", "cuando lanzamos"},
		{"las decisiones", "Decisión"}, {"los servidores", "un servidor"}, {"bases de datos", "la base de datos"},
		{"queries", "a query"}, {"cookies", "cookie"}, {"statuses", "status"}, {"classes", "class"}, {"boxes", "box"},
		{"luces", "luz"}, {"países", "país"}, {"leyes", "ley"}, {"APIs", "API"}, {"LLMs", "LLM"}, {"PRs", "PR"},
		{"use the cache", "use a cache"}, {"local-first", "local first"}, {"don’t ship", "don't ship"},
		{"“Plan A”", "plan a"}, {"cafe\u0301", "CAFÉ"}, {"ΟΔΟΣ", "οδος"}, {"Ship on Friday, unless", "ship on friday unless"},
	} {
		if a, b := graphcore.NormalizeName(pair[0]), graphcore.NormalizeName(pair[1]); a != b {
			t.Errorf("%q is %q but %q is %q", pair[0], a, pair[1], b)
		}
	}
}

func TestDifferentNamesStayApart(t *testing.T) {
	seen := map[string]string{}
	for _, name := range []string{
		"Plan A", "Plan", "Plan B", "Plan A is better", "Plan is better", "A or B", "or B", "HTTP", "HTTPS", "C++", "C#", "C",
		".NET", "net", "small model", "large model", "ship", "do not ship", "no", "nos", "news", "new", "iOS", "IO", "the", "a",
		"5 ms", "5 m", "10s", "10", "v1.2", "v12", "x > 3", "x < 3", "-5", "5",
		"数据库", "缓存", "мой", "мои", "かき", "かぎ", "कल", "कुल", "🚀", "🐢",
	} {
		key := graphcore.NormalizeName(name)
		if other, ok := seen[key]; ok || key == "" {
			t.Errorf("%q and %q are both %q", name, other, key)
		}
		seen[key] = name
	}
}

// Stored rooms hold ids made by these rules.
func TestIDsDoNotChangeBetweenReleases(t *testing.T) {
	for got, want := range map[string]string{
		graphcore.EntryID("abc"):                             "ba7816bf8f01cfea4141",
		graphcore.NodeID(graphcore.Claim, "The Queries win"): graphcore.EntryID("Claim\nqueri win"),
		graphcore.EdgeID(graphcore.Supports, "a", "b"):       graphcore.EntryID("SUPPORTS\na\nb"),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
