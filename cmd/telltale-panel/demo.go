package main

import (
	"context"
	"encoding/json"
	"time"

	"telltale/assets"
	"telltale/internal/home"
	"telltale/sessions"
)

// A scene of the demo puts one session into a state. Times are in seconds.
type scene struct {
	Wait    time.Duration    `json:"wait"`
	Ago     time.Duration    `json:"ago"`
	ID      sessions.ID      `json:"id"`
	Surface sessions.Surface `json:"surface"`
	State   sessions.State   `json:"state"`
	Verdict sessions.Verdict `json:"verdict"`
	Call    sessions.Detail  `json:"call"`
	Host    string           `json:"host"`
	Branch  string           `json:"branch"`
	Model   string           `json:"model"`
	Context sessions.Context `json:"context"`
	Limits  []sessions.Limit `json:"limits"`
}

type script []scene

func demoScript() (s script, err error) {
	err = json.Unmarshal(assets.Demo, &s)
	return s, err
}

// play stands in for detection. It sends the facts that real sessions would give, so the real board decides what shows.
func (s script) play(ctx context.Context, out chan<- []sessions.Fact) {
	launched := time.Now().Add(-3 * time.Hour)
	for _, scene := range s {
		select {
		case <-time.After(scene.Wait * time.Second):
		case <-ctx.Done():
			return
		}
		for _, batch := range scene.batches(launched, time.Now().Add(-scene.Ago*time.Second)) {
			select {
			case out <- batch:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s scene) batches(launched, at time.Time) [][]sessions.Fact {
	found := sessions.Found{Place: sessions.Place{
		ID: s.ID, Surface: s.Surface, Folder: home.Expand("~/code/" + s.ID.Native()), Host: s.Host, Started: launched,
	}}
	if !s.State.Unseen() {
		return [][]sessions.Fact{append([]sessions.Fact{found}, s.facts(at)...)}
	}
	// An ending is news only to a board that saw the turn run.
	running := s
	running.State = sessions.Working
	return append(running.batches(launched, at), s.facts(at))
}

func (s scene) facts(at time.Time) []sessions.Fact {
	log := sessions.Log{Model: s.Model, Branch: s.Branch, Context: s.Context, Limits: s.Limits}
	log.Turn = sessions.Turn{Began: at, Ended: at, Ending: sessions.Answered}
	status := "idle"
	switch s.State {
	case sessions.Asking:
		log.Turn, status = sessions.Turn{Began: at}, "waiting"
	case sessions.Working:
		log.Turn, status = sessions.Turn{Began: at}, "busy"
	case sessions.Failed:
		log.Turn.Ending, log.Turn.Fault = sessions.Errored, sessions.ServerFault
	case sessions.Stopped:
		log.Turn.Ending, log.Turn.Fault = sessions.Errored, sessions.UsageLimited
	case sessions.Background:
		status = "shell"
	case sessions.Present:
		log.Turn = sessions.Turn{}
	}
	if s.Call != (sessions.Detail{}) {
		log.Calls = []sessions.Call{{Kind: sessions.CommandCall, Detail: s.Call, Began: at}}
	}

	var live sessions.Fact = sessions.Registered{ID: s.ID, Status: status, At: at}
	if s.ID.Agent() == sessions.Codex {
		live = sessions.Flagged{ID: s.ID, Known: s.Surface == sessions.CodexCLI, Approval: s.State == sessions.Asking}
	}
	return []sessions.Fact{
		live,
		sessions.Logged{ID: s.ID, Log: log},
		sessions.Judged{ID: s.ID, Turn: at, Judgement: sessions.Judgement{Verdict: s.Verdict, Claim: sessions.Tests}},
	}
}
