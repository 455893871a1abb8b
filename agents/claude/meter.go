package claude

import (
	"encoding/json"
	"path/filepath"
	"time"

	"telltale/detect"
	"telltale/detect/watch"
	"telltale/internal/fsutil"
	"telltale/sessions"
)

// This file reads what the mod in mod.go writes.

const meterVersion = 1

// meterFile holds the last reading of each recent session of one home.
type meterFile struct {
	Version  int `json:"version"`
	Sessions []struct {
		ID     string `json:"id"`
		Window int    `json:"window"`
		Limits []struct {
			Kind     string    `json:"kind"`
			Percent  float64   `json:"percentUsed"`
			ResetsAt time.Time `json:"resetsAt"`
		} `json:"limits"`
	} `json:"sessions"`
}

// meters is keyed by the home.
type meters map[string]*meter

type meter struct {
	// readings is keyed by the session's id. Only the Limits and Context.Window of each are set.
	readings map[string]sessions.Log
	changed  bool
}

func meterFolder(home string) string { return filepath.Join(home, "telltale") }

func meterPath(home string) string { return filepath.Join(meterFolder(home), "limits.json") }

func (all meters) update(look detect.Look, watches watch.Set) {
	if !limitsKey().On(look.Settings) {
		clear(all)
		return
	}
	for _, home := range look.Homes {
		if all[home] == nil {
			all[home] = &meter{changed: true}
		}
		m := all[home]
		if m.changed || look.Full {
			m.read(home)
		}
		watches.Add(meterFolder(home), watch.Interest{Above: home, Changed: func(watch.Change) { m.changed = true }})
	}
}

// read keeps the last readings if the file is missing, half written or of a later version.
func (m *meter) read(home string) {
	m.changed = false
	var file meterFile
	text, err := fsutil.ReadText(meterPath(home), maxSmallFile)
	if err != nil || json.Unmarshal(text, &file) != nil || file.Version != meterVersion {
		return
	}
	m.readings = map[string]sessions.Log{}
	for _, session := range file.Sessions {
		reading := sessions.Log{Context: sessions.Context{Window: max(session.Window, 0)}}
		for _, limit := range session.Limits {
			// The weekly limits of single models would read as the account's own.
			if limit.Kind == "five_hour" || limit.Kind == "seven_day" {
				reading.Limits = append(reading.Limits, sessions.Limit{
					UsedPercent:   min(max(limit.Percent, 0), 100),
					WindowMinutes: windowMinutes(limit.Kind),
					ResetsAt:      limit.ResetsAt,
				})
			}
		}
		m.readings[session.ID] = reading
	}
}

func (all meters) readingOf(home, session string) sessions.Log {
	if m := all[home]; m != nil {
		return m.readings[session]
	}
	return sessions.Log{}
}
