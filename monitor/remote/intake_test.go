package remote

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"telltale/sessions"
)

func TestIntakeTrustsNothing(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3x", 9)
	hostile := "\x1b]2;x\a" + strings.Repeat("long ", 1000)
	s := sessions.Session{
		Since:  time.Date(9999, 12, 31, 23, 59, 0, 0, time.UTC),
		Limits: make([]sessions.Limit, 1000),
		Extras: sessions.Extras{Caveats: []string{hostile}},
	}
	fillStrings(reflect.ValueOf(&s).Elem(), hostile)
	s.ID, s.Surface, s.State = "toy:1", "toys", sessions.Failed
	s.Detail.Command = "deploy --token " + token

	in := intake{machine: "box", profiles: toyProfiles(), behind: time.Hour, now: time.Now()}
	others := []sessions.Session{
		s,
		{ID: "other-box/toy:2", Surface: "toys", State: sessions.Done},
		{ID: "toy:\x1b", Surface: "toys", State: sessions.Done},
		{ID: "toy:3", Surface: "toys", State: "on fire"},
	}
	taken, _ := in.board(board{Sessions: append(others, s)})
	text, err := json.Marshal(taken)
	if err != nil || len(taken) != 1 || len(text) > 8<<10 || strings.Contains(string(text), `\u001b`) || strings.Contains(string(text), token) {
		t.Fatalf("got %s, %v", text, err)
	}
	got := taken[0]
	if got.Machine != "box" || got.State != sessions.Stopped || got.Verdict != "" || got.RowTitle != "Toys" || got.Refusal.Rule != "" {
		t.Errorf("got %+v", got)
	}
}

func fillStrings(value reflect.Value, text string) {
	switch {
	case !value.CanSet():
	case value.Kind() == reflect.String:
		value.SetString(text)
	case value.Kind() == reflect.Struct:
		for _, field := range value.Fields() {
			fillStrings(field, text)
		}
	}
}

func TestClockHoldsStill(t *testing.T) {
	var c clock
	here := time.Unix(1e9, 0)
	c.set(here.Add(-time.Hour), here)
	c.set(here.Add(-time.Hour-time.Second), here)
	// The heartbeats that a frozen link held up.
	for _, late := range []time.Duration{15, 10, 5, 0} {
		c.follow(here.Add(-time.Hour-late*time.Second), here)
		if c.behind != time.Hour {
			t.Fatalf("it is %v behind", c.behind)
		}
	}
	c.follow(here, here)
	c.follow(here, here)
	if c.behind != 0 {
		t.Errorf("a clock that has been set right is still %v behind", c.behind)
	}
}
