package home

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// Settings are the user's choices.
type Settings struct {
	Private      bool     `json:"private"`
	Alerts       bool     `json:"alerts"`
	AlertOnDone  bool     `json:"alert_on_done"`
	ShowHeadless bool     `json:"show_headless"`
	StartAtLogin bool     `json:"start_at_login"`
	ClaudeHomes  []string `json:"claude_homes"`
	CodexHomes   []string `json:"codex_homes"`
	// Listen is a loopback address, or empty for off.
	Listen       string   `json:"listen"`
	Guard        bool     `json:"guard"`
	GuardAllow   []string `json:"guard_allow"`
	SecretScan   bool     `json:"secret_scan"`
	Reports      bool     `json:"reports"`
	ReportNotice Notice   `json:"report_notice"`
	ReceiptGate  bool     `json:"receipt_gate"`
	Brief        bool     `json:"brief"`
}

// Notice is when Claude Code shows the user a line about a report.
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

// ClaudeDirs lists Claude Code's homes. The first is the one that the environment selects.
func (s Settings) ClaudeDirs() []string {
	return agentDirs(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), "~/.claude"), s.ClaudeHomes)
}

// CodexDirs lists Codex's homes. The first is the one that the environment selects.
func (s Settings) CodexDirs() []string {
	return agentDirs(cmp.Or(os.Getenv("CODEX_HOME"), "~/.codex"), s.CodexHomes)
}

func agentDirs(first string, listed []string) []string {
	var dirs []string
	for _, dir := range append([]string{first}, listed...) {
		if abs, err := filepath.Abs(Expand(dir)); err == nil && !slices.Contains(dirs, abs) {
			dirs = append(dirs, abs)
		}
	}
	return dirs
}
