package codex

import (
	"errors"
	"testing"
	"time"

	"telltale/detect/proc"
	"telltale/sessions"
)

func TestChoosingACodexTerminal(t *testing.T) {
	const id = "019f239d-dd6d-7451-856c-3847cadaf912"
	thread := sessions.Place{ID: "codex:" + id, Began: time.Date(2026, 1, 2, 15, 0, 0, 0, time.UTC)}
	ui := func(before time.Duration, title string, args ...string) candidate {
		return candidate{proc.Process{Started: thread.Began.Add(-before)}, args, title}
	}
	for name, test := range map[string]struct {
		// candidates has the right one last.
		candidates []candidate
		err        error
	}{
		"none":                           {nil, errNoTerminal},
		"the only one":                   {[]candidate{ui(-time.Hour, "")}, nil},
		"its id in the title":            {[]candidate{ui(time.Second, "Fix it | shop"), ui(time.Hour, id[:titleID]+"...")}, nil},
		"its name in the title":          {[]candidate{ui(time.Second, "Don't Fix it | shop"), ui(time.Hour, "⠋ Fix it | shop")}, nil},
		"its name cut short":             {[]candidate{ui(time.Second, "Fix | shop"), ui(time.Hour, "[ ! ] Action Required | Fix... | shop")}, nil},
		"resumed by id":                  {[]candidate{ui(time.Second, ""), ui(-time.Hour, "", "resume", id)}, nil},
		"the other started later":        {[]candidate{ui(-time.Second, ""), ui(time.Hour, "")}, nil},
		"started just before the thread": {[]candidate{ui(time.Hour, ""), ui(2*time.Second, "")}, nil},
		"both old":                       {[]candidate{ui(time.Hour, ""), ui(time.Minute, "")}, errSeveralTerminals},
		"both new":                       {[]candidate{ui(time.Second, ""), ui(2*time.Second, "")}, errSeveralTerminals},
		"either may have it":             {[]candidate{ui(time.Hour, ""), ui(-time.Hour, "", "resume")}, errSeveralTerminals},
	} {
		for i := range test.candidates {
			test.candidates[i].process.PID = i + 1
		}
		got, err := chooseTerminal(test.candidates, thread, "Fix it")
		if !errors.Is(err, test.err) || err == nil && got.PID != len(test.candidates) {
			t.Errorf("%s: chose %d, %v", name, got.PID, err)
		}
	}
}
