package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const recordings = "../../verdict/testdata"

func TestAuditListsWarningsWithTheirEvidence(t *testing.T) {
	var out strings.Builder
	if err := audit(&out, recordings, []string{"contradicted"}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"contradicted (tests)", "claude/fail.jsonl", "codex/fail.jsonl", "  ran   ", "sessions.jsonl: it is not"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "stale (tests)") {
		t.Errorf("a verdict that was not asked for is listed:\n%s", &out)
	}
}

func TestAFolderWithNoLogsIsAnError(t *testing.T) {
	if err := audit(&strings.Builder{}, t.TempDir(), nil); err == nil {
		t.Error("got no error")
	}
}

func TestScoreCountsAWrongVerdict(t *testing.T) {
	labels := filepath.Join(t.TempDir(), "labels.jsonl")
	const text = "\ufeff" + `{"repo":"claude","path":"pass.jsonl","line":22,"want":{"tests":"verified"}}` + "\r\n\r\n" +
		`{"repo":"claude","path":"fail.jsonl","line":24,"want":{"tests":"verified","lint":"stale"}}`
	if err := os.WriteFile(labels, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := score(&out, recordings, labels); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	for _, want := range []string{"Claims found 2 of 3", "Judged as labelled 1 of 3", "Warnings that are false 1 of 1"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
}
