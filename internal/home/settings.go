package home

import "encoding/json"

// Settings are the user's choices.
type Settings struct {
	Private      bool `json:"private"`
	Alerts       bool `json:"alerts"`
	AlertOnDone  bool `json:"alert_on_done"`
	ShowHeadless bool `json:"show_headless"`
	StartAtLogin bool `json:"start_at_login"`
	// ShowEmptyRows keeps the panel's rows that have no sessions.
	ShowEmptyRows bool `json:"show_empty_rows"`
	// SeenByLooking marks an ending seen once its session's window has been in front.
	SeenByLooking bool `json:"seen_by_looking"`
	// AlertCommand is the user's own program, run for each alert, or empty for off.
	AlertCommand string `json:"alert_command"`
	// HotKey goes to the next session that needs the user, or is empty for off.
	HotKey string `json:"hot_key"`
	// Listen is a loopback address, or empty for off.
	Listen       string   `json:"listen"`
	Guard        bool     `json:"guard"`
	GuardAllow   []string `json:"guard_allow"`
	SecretScan   bool     `json:"secret_scan"`
	Reports      bool     `json:"reports"`
	ReportNotice Notice   `json:"report_notice"`
	ReceiptGate  bool     `json:"receipt_gate"`
	Brief        bool     `json:"brief"`
	// Others holds the file's remaining keys, as JSON. The agents' own settings are among them: read those through their Key.
	Others map[string]json.RawMessage `json:"others,omitempty"`
}

// Notice is when an agent shows the user a line about a report.
type Notice string

// The choices for report_notice.
const (
	NoticeClaims Notice = "claims"
	NoticeAlways Notice = "always"
	NoticeNever  Notice = "never"
)

// Defaults are the settings of a new home.
func Defaults() Settings {
	return Settings{
		Alerts:        true,
		ShowHeadless:  true,
		ShowEmptyRows: true,
		SeenByLooking: true,
		Guard:         true,
		SecretScan:    true,
		Reports:       true,
		ReportNotice:  NoticeClaims,
	}
}
