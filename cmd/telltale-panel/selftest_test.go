package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"telltale/ui/native"
)

func TestTheBugReportNamesNothing(t *testing.T) {
	private := errors.New("open /Users/dev/My Shop: refused by devs-laptop")
	found := results{
		{Name: "passes"},
		{Name: "is remarked on", Err: remark("not tested")},
		{Name: "has a reading", Err: errors.Join(native.Reading("level 0"), private)},
		{Name: "has another error", Err: private},
	}
	want := "```\nsystem\nok    passes\nnote  is remarked on: not tested\n" +
		"FAIL  has a reading: level 0\nFAIL  has another error\n```\n"
	if got := found.bugReport("system"); !strings.HasSuffix(got, want) {
		t.Errorf("the report is:\n%s", got)
	}
	if found[:2].failed() || !found.failed() {
		t.Error("only a failure should fail the test")
	}
}

func TestSearchPath(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	for _, version := range []string{"v9.11.2", "v22.3.0", "v22.10.1"} {
		if err := os.MkdirAll(dir+"/.nvm/versions/node/"+version+"/bin", 0o700); err != nil {
			t.Fatal(err)
		}
	}
	const managers = ":~/.local/bin:~/.volta/bin:~/.bun/bin:~/.local/share/mise/shims" +
		":~/.nvm/versions/node/v22.10.1/bin:~/.nvm/versions/node/v22.3.0/bin:~/.nvm/versions/node/v9.11.2/bin"
	for path, want := range map[string]string{
		"/usr/bin:/bin":                 "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin",
		"/mine:/usr/bin:/usr/local/bin": "/mine:/opt/homebrew/bin:/usr/bin:/usr/local/bin",
		"":                              "/opt/homebrew/bin:/usr/local/bin",
	} {
		if got := strings.ReplaceAll(searchPath(path), dir, "~"); got != want+managers {
			t.Errorf("%q became %q", path, got)
		}
	}
}
