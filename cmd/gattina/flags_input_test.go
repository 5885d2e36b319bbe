package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTypedValuesAreNeverDroppedOrGarbled(t *testing.T) {
	for _, flag := range []string{"--reference", "--headline", "--article", "--out", "--encoding"} {
		refuse(t, "given twice", "score", flag, "a", flag, "b")
	}
	refuse(t, `"Citt\xe0" is not UTF-8`, "score", "--profile", "builtin", "--headline", "Citt\xe0")
	refuse(t, "not UTF-8", "score", "--profile", "builtin", "--headline", "a", "--reference", "Citt\xe0")
}

func TestOneEncodingFlagLeavesUTF8Alone(t *testing.T) {
	excel, utf8 := tempFile(t, "excel.csv", "candidate\nCitt\xe0\n"), tempFile(t, "utf8.jsonl", `{"candidate":"Città"}`)
	rows := jsonRows(t, succeed(t, "score", excel, utf8, "--encoding", "windows-1252", "--profile", "builtin", "--format", "jsonl"))
	assert.Equal(t, []any{"Città", "Città"}, []any{rows[0]["judged"], rows[1]["judged"]})
}

func TestWhatIsLeftOutIsCountedAndFailsNoGate(t *testing.T) {
	const attachment = `{"type":"attachment","title":{"rendered":"Foto"}}`
	reply := tempFile(t, "reply.json", `[`+attachment+`,`+attachment+`,{"title":{"rendered":"Riapre il museo"},"content":{"rendered":"Il museo riapre."}}]`)
	out := succeed(t, "score", reply, "--profile", "builtin", "--min", "ns=0")
	assert.Contains(t, out, "Left out, as they are not stories: 2 attachments.")
}
