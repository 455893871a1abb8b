package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOnlyATypedNameIsProven(t *testing.T) {
	command := func(kind, args string) string {
		return `{"type":"` + kind + `","subtype":"local_command","content":"` + renameTag +
			`\n <command-args>` + args + `</command-args>"}` + "\n"
	}
	long := `{"type":"user","text":"` + strings.Repeat("/rename ", 50_000) + `"}` + "\n"
	for name, c := range map[string]struct{ log, want string }{
		"typed":             {long + command("system", " cart ") + long, "cart"},
		"generated":         {command("system", "") + `{"type":"custom-title","customTitle":"cart"}` + "\n", ""},
		"typed and changed": {command("system", "basket"), ""},
		"quoted by a model": {command("assistant", "cart"), ""},
	} {
		p := process{file: sessionFile{name: "cart"}, transcript: filepath.Join(t.TempDir(), "log.jsonl")}
		if err := os.WriteFile(p.transcript, []byte(c.log), 0o600); err != nil {
			t.Fatal(err)
		}
		now := time.Now()
		p.name.update(&p, now)
		if next := p.name.update(&p, now.Add(time.Minute)); p.name.proven != c.want || !next.IsZero() {
			t.Errorf("%s: proved %q, and looks again at %v", name, p.name.proven, next)
		}
	}
}
