package transcript_test

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/transcript"
)

// zipOf takes names and contents in turn.
func zipOf(t testing.TB, files ...string) []byte {
	var buffer bytes.Buffer
	writer := zip.NewWriter(&buffer)
	for i := 0; i < len(files); i += 2 {
		file, err := writer.Create(files[i])
		if err != nil {
			t.Fatal(err)
		}
		_, _ = file.Write([]byte(files[i+1]))
	}
	writer.Close()
	return buffer.Bytes()
}

func slackExport(t testing.TB) []byte {
	return zipOf(t,
		"Acme/users.json", `[{"id":"U1","name":"ana","profile":{"real_name":"Ana Ruiz"}},{"id":"U2","name":"ben"},{"id":"U4","real_name":"Ana Ruiz"}]`,
		"Acme/launch/2024-03-25.json", `[
			{"user":"U2","ts":"1711360800.000100","thread_ts":"1711274400.000200","text":"Friday, says <@U3>"},
			{"user":"U3","user_profile":{"real_name":"Guest Gil"},"subtype":"thread_broadcast","ts":"1711360801.000100","thread_ts":"1711274400.000200","text":"a &lt; b &amp;amp; <!here> <#C1|random>"},
			{"subtype":"bot_message","bot_id":"B1","ts":"1711360802.000100","text":""},
			{"user":"U4","ts":"1711360803.000100","thread_ts":"1600000000.000100","text":"<https://example.com/p|the plan> <https://example.com> <mailto:a@example.com|a@example.com>"},
			{"bot_profile":{"name":"CI"},"ts":"1711360804.000100","thread_ts":"1600000000.000100","text":"green"}]`,
		"Acme/launch/2024-03-24.json", `[
			{"user":"U2","subtype":"channel_join","ts":"1711274400.000100","text":"<@U2> has joined the channel"},
			{"user":"U1","ts":"1711274400.000200","thread_ts":"1711274400.000200","text":"When do we ship?"}]`,
		"Acme/random/2024-03-24.json", "[\n{\"text\": 5}]",
		"Acme/D0123456789/2024-03-24.json", `[{"user":"U1","ts":"1.0","text":"a secret"}]`,
		"Acme/mpdm-ana--ben-1/2024-03-24.json", `[{"user":"U1","ts":"1.0","text":"a secret"}]`,
		"__MACOSX/Acme/junk/2024-03-24.json", "",
	)
}

func TestASlackChannelIsReadWithNamesAndThreads(t *testing.T) {
	want := `#launch (en)
2024-03-24 10:00:00 Ana Ruiz | "When do we ship?"
2024-03-25 10:00:00 re 1 ben | "Friday, says @Guest Gil"
2024-03-25 10:00:01 re 1 Guest Gil | "a < b &amp; @here #random"
2024-03-25 10:00:03 Ana Ruiz | "the plan (https://example.com/p) https://example.com a@example.com"
2024-03-25 10:00:04 re 4 CI | "green"
- 1 notice
- 1 empty
`
	if got := describe(slackExport(t), transcript.Options{Channel: "#launch"}); got != want {
		t.Errorf("got:\n%s", got)
	}
	read, _ := transcript.Read(slackExport(t), transcript.Options{Channel: "launch"})
	if messages, _ := messagesOf(t, read.Entries()); messages[0].Author == messages[3].Author {
		t.Error("two people of one name became one member")
	}
}

func TestZipFilesAreReadOrRefusedWithTheCause(t *testing.T) {
	var bomb bytes.Buffer
	writer := zip.NewWriter(&bomb)
	_, _ = writer.CreateRaw(&zip.FileHeader{Name: "a/2024-01-01.json", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	writer.Close()

	// The size in the directory is 24 bytes into its entry.
	lying := zipOf(t, "_chat.txt", strings.Repeat("Ana: yes\n", 10_000))
	copy(lying[bytes.LastIndex(lying, []byte("PK\x01\x02"))+24:], "\x09\x00\x00\x00")

	for _, c := range []struct {
		file          []byte
		channel, want string
	}{
		{slackExport(t), "", "choose channel from [launch random]: the Slack export has 2 channels"},
		{slackExport(t), "lunch", `choose channel from [launch random]: the Slack export has no channel "lunch"`},
		{slackExport(t), "random", `"Acme/random/2024-03-24.json", line 2: text cannot be a JSON number`},
		{slackExport(t)[:300], "", "damaged or cut short"},
		{zipOf(t, "only/2024-01-01.json", `[{"user":"U1","ts":"1.0","text":"hi"}]`), "", "#only (en)"},
		{zipOf(t, "_chat.txt", "[24/03/24, 10:00:00] Ana: yes", "photo.jpg", "x"), "", `Ana | "yes"`},
		{zipOf(t, "xl/workbook.xml", "<w/>"), "", "a spreadsheet as CSV"},
		{slackExport(t), "D0123456789", "has no channel"},
		{zipOf(t, "word/document.xml", "<w:document><w:p><w:t>Ana: cut sh"), "", "the Word document is damaged"},
		{zipOf(t, "word/document.xml", strings.Repeat(" ", transcript.MaxBytes+1)), "", "unpacks to more than the limit"},
		{bomb.Bytes(), "", "unpacks to more than the limit"},
		{lying, "", "damaged"},
	} {
		if got := describe(c.file, transcript.Options{Channel: c.channel}); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func wordFile(t testing.TB, body string) []byte {
	return zipOf(t, "word/document.xml", `<?xml version="1.0"?><w:document xmlns:w="w"><w:body>`+body+`</w:body></w:document>`)
}

func TestAWordDocumentGivesTheTextThatItShows(t *testing.T) {
	cell := func(text string) string { return "<w:tc><w:p><w:r><w:t>" + text + "</w:t></w:r></w:p></w:tc>" }
	for _, body := range []string{
		`<w:p><w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr><w:r><w:drawing><wp:posOffset>576072</wp:posOffset></w:drawing></w:r>
		<w:r><w:br/><w:t>A</w:t></w:r><w:r><w:t>na</w:t><w:tab/><w:t>0:03</w:t><w:br/><w:t>Cost &amp; speed</w:t></w:r><w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>
		<w:p><w:r><w:t>Ben   0:09</w:t></w:r></w:p><w:p><w:r><w:t>Fine</w:t></w:r><mc:Fallback><w:t>again</w:t></mc:Fallback></w:p>`,
		"<w:tbl><w:tr>" + cell("Speaker") + cell("Text") + "</w:tr><w:tr>" + cell("Ana") + cell("Cost &amp; speed") + "</w:tr><w:tr>" + cell("Ben") + cell("Fine") + "</w:tr></w:tbl>",
	} {
		if got := describe(wordFile(t, body), transcript.Options{}); !strings.HasPrefix(got, "Transcript (en)\nAna | \"Cost & speed\"\nBen | \"Fine\"\n") {
			t.Errorf("got:\n%s", got)
		}
	}
}
