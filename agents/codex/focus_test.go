package codex

import (
	"errors"
	"testing"

	"telltale/detect/proc"
	"telltale/sessions"
)

func TestChoosingATerminalByItsTitle(t *testing.T) {
	const id = "019f239d-dd6d-7451-856c-3847cadaf912"
	thread := sessions.Place{ID: "codex:" + id, Folder: "/home/dev/shop"}
	for name, test := range map[string]struct {
		// titles has the right one last.
		titles []string
		err    error
	}{
		"none":                    {nil, errNoTerminal},
		"only another thread's":   {[]string{"Other | shop"}, errNoTerminal},
		"its id":                  {[]string{"Fix it | shop", id[:titleID] + "..."}, nil},
		"its name":                {[]string{"Don't Fix it | shop", "⠋ Fix it | shop"}, nil},
		"its name cut short":      {[]string{"Fix | shop", "[ ! ] Action Required | Fix... | shop"}, nil},
		"its name and its folder": {[]string{"Fix it | blog", "Fix it | shop"}, nil},
		"its name twice":          {[]string{"Fix it | shop", "Fix it | shop"}, errSeveralTerminals},
		"no titles":               {[]string{"", ""}, errSeveralTerminals},
	} {
		var terminals []titledTerminal
		for i, title := range test.titles {
			terminals = append(terminals, titledTerminal{proc.Process{PID: i + 1}, title})
		}
		got, err := chooseByTitle(terminals, thread, "Fix it")
		if !errors.Is(err, test.err) || err == nil && got.PID != len(terminals) {
			t.Errorf("%s: chose %d, %v", name, got.PID, err)
		}
	}
}
