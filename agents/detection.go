package agents

import (
	"telltale/detect"
	"telltale/internal/home"
	"telltale/sessions"
)

// ForDetection is each agent as detection sees it.
func (l List) ForDetection() []detect.Agent {
	var all []detect.Agent
	for _, agent := range l {
		all = append(all, detect.Agent{ID: agent.ID, NewFinder: agent.NewFinder, Logs: agent.Logs})
	}
	return all
}

// DetectionConfig says where the settings have detection look.
func (l List) DetectionConfig(settings home.Settings) detect.Config {
	config := detect.Config{Homes: map[sessions.Agent][]string{}, Settings: settings}
	for _, agent := range l {
		config.Homes[agent.ID] = agent.Homes.Dirs(settings)
	}
	return config
}
