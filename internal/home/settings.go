package home

import "encoding/json"

// Settings are the user's choices.
type Settings struct {
	Private      bool `json:"private"`
	Alerts       bool `json:"alerts"`
	AlertOnDone  bool `json:"alert_on_done"`
	ShowHeadless bool `json:"show_headless"`
	StartAtLogin bool `json:"start_at_login"`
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
		Alerts:       true,
		ShowHeadless: true,
		Guard:        true,
		SecretScan:   true,
		Reports:      true,
		ReportNotice: NoticeClaims,
	}
}
