package main

import (
	"context"
	"encoding/json"
	"time"

	"telltale/agents"
	"telltale/assets"
	"telltale/cmd/internal/supported"
	"telltale/internal/home"
	"telltale/sessions"
)

// A demoStep puts one session into a state. Times are in seconds.
type demoStep struct {
	Wait    time.Duration       `json:"wait"`
	Ago     time.Duration       `json:"ago"`
	ID      sessions.ID         `json:"id"`
	Surface sessions.Surface    `json:"surface"`
	State   sessions.State      `json:"state"`
	Verdict sessions.Verdict    `json:"verdict"`
	Tests   sessions.TestResult `json:"tests"`
	Warning sessions.Warning    `json:"warning"`
	Basis   sessions.Basis      `json:"basis"`
	Call    sessions.Detail     `json:"call"`
	Host    string              `json:"host"`
	Branch  string              `json:"branch"`
	Model   string              `json:"model"`
	Context sessions.Context    `json:"context"`
	Limits  []sessions.Limit    `json:"limits"`
}

type script []demoStep

func demoScript() (s script, err error) {
	err = json.Unmarshal(assets.Demo, &s)
	return s, err
}

// play stands in for detection. It sends the facts that real sessions would give, so the real board decides what shows.
func (s script) play(ctx context.Context, out chan<- []sessions.Fact) {
	launched := time.Now().Add(-3 * time.Hour)
	for _, step := range s {
		select {
		case <-time.After(step.Wait * time.Second):
		case <-ctx.Done():
			return
		}
		for _, batch := range step.batches(launched, time.Now().Add(-step.Ago*time.Second)) {
			select {
			case out <- batch:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s demoStep) batches(launched, at time.Time) [][]sessions.Fact {
	folder := home.Expand("~/code/" + s.ID.Native())
	found := sessions.Found{Observation: sessions.Observation{
		Place: sessions.Place{ID: s.ID, Surface: s.Surface, Folder: folder, Host: s.Host, Started: launched},
		Log:   s.log(at),
	}}
	if !s.State.Unseen() {
		return [][]sessions.Fact{{found}}
	}
	// An ending is news only to a board that saw the turn run.
	running := s
	running.State = sessions.Working
	judged := sessions.Judged{ID: s.ID, Turn: at, Judgement: s.judgement(at)}
	return append(running.batches(launched, at), []sessions.Fact{found}, []sessions.Fact{judged})
}

func (s demoStep) judgement(at time.Time) sessions.Judgement {
	judgement := sessions.Judgement{Verdict: s.Verdict, Tests: s.Tests, Warning: s.Warning, Basis: s.Basis}
	if s.Verdict != "" {
		judgement.Claim = sessions.Tests
	}
	if s.Basis.Command != "" {
		judgement.Basis.At = at
	}
	return judgement
}

// log is the one that gives the step's state.
func (s demoStep) log(at time.Time) sessions.Log {
	log := sessions.Log{Model: s.Model, Branch: s.Branch, Context: s.Context}
	for _, limit := range s.Limits {
		halfWindow := time.Duration(limit.WindowMinutes) * time.Minute / 2
		limit.ResetsAt = at.Add(halfWindow).Truncate(10 * time.Minute)
		log.Limits = append(log.Limits, limit)
	}
	log.Turn = sessions.Turn{Began: at, Ended: at, Ending: sessions.Answered}
	switch s.State {
	case sessions.Asking:
		log.Turn, log.Approval = sessions.Turn{Began: at}, true
	case sessions.Working:
		log.Turn = sessions.Turn{Began: at}
	case sessions.Failed:
		log.Turn.Ending, log.Turn.Fault = sessions.Errored, sessions.ServerFault
	case sessions.Stopped:
		log.Turn.Ending, log.Turn.Fault = sessions.Errored, sessions.NetworkFault
	case sessions.Background:
		log.Shells = 1
	case sessions.Present:
		log.Turn = sessions.Turn{}
	}
	if s.Call != (sessions.Detail{}) {
		log.Calls = []sessions.Call{{Kind: sessions.CommandCall, Detail: s.Call, Began: at}}
	}
	return log
}

// demoAgents leaves each state to the invented log, since the demo has none of an agent's other files.
func demoAgents() agents.List {
	all := supported.Agents()
	for i := range all {
		all[i].NewTracker = nil
	}
	return all
}
