package doctor

import (
	"encoding/json"
	"strings"
	"testing"

	"telltale/hooks/install"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

func TestConcealedNamesNothing(t *testing.T) {
	report := Examine(t.Context(), Input{
		Installer: install.Installer{Home: home.Dir(t.TempDir() + "/SECRET")},
		Health: api.Health{Troubles: []sessions.Trouble{
			{Topic: "/home/dev/.toy/projects/my SECRET/1.jsonl", Cause: "SECRET", Cure: "make it readable"},
			{Topic: "the daemon in ~/SECRET", Cause: "SECRET", Cure: "type /hooks"},
			{Topic: "a home", Cause: "SECRET", Cure: "run: telltale config set toy_homes '/a SECRET/.toy'"},
		}},
	})
	document, _ := json.Marshal(report.Concealed())
	if text := report.Diagnostics() + string(document); strings.Contains(text, "SECRET") {
		t.Errorf("it says %s", text)
	}
	for _, kept := range []string{"make it readable", "the daemon in …", "type /hooks", "set toy_homes …"} {
		if !strings.Contains(report.Diagnostics(), kept) {
			t.Errorf("%q is missing from %s", kept, report.Diagnostics())
		}
	}
	if !strings.Contains(report.Text(), "my SECRET") || report.Monitor.Troubles[0].Cause != "SECRET" {
		t.Error("the report itself was changed")
	}
}

func TestCheckSetting(t *testing.T) {
	key, err := home.FindKey("guard_allow")
	if err != nil {
		t.Fatal(err)
	}
	for value, sound := range map[string]bool{"git-reset-hard": true, "none": true, "git-reset-hard,typo": false, "[": false} {
		if err := CheckSetting(key, value); (err == nil) != sound {
			t.Errorf("%s gave %v", value, err)
		}
	}
}
