package remote

import (
	"context"
	"encoding/json"

	"telltale/agents"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
	"telltale/verdict/report"
)

// AnswerReport makes the report of one of this machine's sessions, for the near side.
func AnswerReport(ctx context.Context, all agents.List, place sessions.Place) (api.Answer, error) {
	agent, _ := all.Find(place.ID.Agent())
	made, err := report.OfPlace(ctx, agent.Title, agent.Logs, place)
	if err != nil {
		return api.Answer{}, err
	}
	document, err := json.Marshal(made)
	return api.Answer{Report: document}, err
}

// Report fetches the report of another machine's session.
func Report(ctx context.Context, all agents.List, monitor api.Relayer, id sessions.ID) (*report.Report, error) {
	answer, err := monitor.Relay(ctx, api.Request{Kind: api.Report, ID: id})
	if err != nil {
		return nil, err
	}
	agent, _ := all.Find(id.Agent())
	return report.Decode(answer.Report, id, agent.Title, answer.Behind)
}

// ReportPage builds that report's page here, in Telltale's home, and returns its path.
func ReportPage(ctx context.Context, dir home.Dir, all agents.List, monitor api.Relayer, id sessions.ID) (string, error) {
	fetched, err := Report(ctx, all, monitor, id)
	if err != nil {
		return "", err
	}
	return fetched.SaveInHome(dir)
}
