package claude

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExpectedTranscript(t *testing.T) {
	p := process{home: "/h", file: sessionFile{id: "id", cwd: "/My_app.v2/[é]😀@`"}}
	if got, want := p.expectedTranscript(), "/h/projects/-My-app-v2--------/id.jsonl"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlySessionFilesAreOpened(t *testing.T) {
	for name, want := range map[string]int{"12.json": 12, "12.abc.key": 0, "12.abc.key.tmp.1": 0, "12": 0, "-1.json": 0, "x.json": 0} {
		if got := pidOf("/sessions/" + name); got != want {
			t.Errorf("%s gave %d", name, got)
		}
	}
}

func FuzzParseSessionFile(f *testing.F) {
	f.Add([]byte(`{"pid":10,"sessionId":"ea41","cwd":"/p","procStart":135628,"status":"idle","statusUpdatedAt":1798217446319}`))
	f.Add([]byte(`{"sessionId":"a/../b","startedAt":1e99}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if file, err := parseSessionFile(text); err == nil && (file.id == "" || strings.ContainsAny(file.id, "/.*?[\\\x00")) {
			t.Errorf("accepted the id %q", file.id)
		}
	})
}

func FuzzParseLock(f *testing.F) {
	f.Add([]byte(`{"pid":7,"workspaceFolders":["/a/../b","c",3],"ideName":"x\u001b[2J","authToken":"t"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		window := parseLock(text)
		if strings.ContainsAny(window.Host, "\x1b\n") || slices.ContainsFunc(window.Folders, filepath.IsLocal) {
			t.Errorf("got %+v", window)
		}
	})
}
