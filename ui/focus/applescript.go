package focus

import (
	"context"
	"embed"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"telltale/detect/proc"
)

const (
	osascript = "/usr/bin/osascript"
	// A script lists windows as records of id, tty and title.
	fieldEnd, recordEnd = "\x1f", "\x1e"
	// The Accessibility script lists each window under one of these in place of an id.
	onThisSpace, inWindowMenu = "window", "menu"
)

// Each script takes a verb (list or raise), the app's pid, and a window's id and title.
//
//go:embed scripts
var scripts embed.FS

// scripted is the windowLister of a macOS app. Text reaches a script only as its arguments.
type scripted struct {
	via   Via
	owner int
	run   func(Step, context.Context) (string, error)
}

func (s scripted) list(ctx context.Context) (listing, error) {
	answer, err := s.tell(ctx, "list", window{})
	windows := parseWindows(answer)
	if s.via == viaAccessibility {
		return acrossSpaces(windows), err
	}
	return listing{windows: windows}, err
}

func (s scripted) raise(ctx context.Context, w window) error {
	_, err := s.tell(ctx, "raise", w)
	return err
}

func (s scripted) tell(ctx context.Context, verb string, w window) (string, error) {
	script, err := scripts.ReadFile("scripts/" + strings.ToLower(string(s.via)) + ".applescript")
	if err != nil {
		return "", err
	}
	answer, err := s.run(Step{Command: []string{osascript, "-e", string(script), verb, strconv.Itoa(s.owner), w.id, w.title}}, ctx)
	return answer, explainScriptError(err)
}

// explainScriptError goes by the number that ends osascript's complaint, since its words are translated.
func explainScriptError(err error) error {
	if err == nil {
		return nil
	}
	switch complaint := strings.TrimSpace(err.Error()); {
	case strings.HasSuffix(complaint, "(-1743)"), strings.HasSuffix(complaint, "(-1744)"):
		return errors.Join(errAutomation, err)
	case strings.HasSuffix(complaint, "(-25211)"):
		return errors.Join(errAccessibility, err)
	default:
		return err
	}
}

func parseWindows(answer string) []window {
	var windows []window
	for record := range strings.SplitSeq(answer, recordEnd) {
		if fields := strings.SplitN(record, fieldEnd, 3); len(fields) == 3 {
			windows = append(windows, window{id: fields[0], tty: fields[1], title: fields[2]})
		}
	}
	return windows
}

// acrossSpaces prefers the app's Window menu when that lists more than Accessibility does,
// which sees neither other Spaces nor full-screen windows. The windows follow the menu's last separator.
func acrossSpaces(entries []window) listing {
	var here, inMenu []window
	for _, entry := range entries {
		switch {
		case entry.id == onThisSpace && entry.title != "":
			here = append(here, entry)
		case entry.id == inWindowMenu && entry.title != "":
			inMenu = append(inMenu, entry)
		case entry.id == inWindowMenu:
			inMenu = nil
		}
	}
	if len(inMenu) > len(here) {
		return listing{windows: inMenu, partial: true}
	}
	return listing{windows: here, partial: len(inMenu) != len(here)}
}

// frontTTYScript gives the tty of a terminal's front tab. It is empty for one that cannot tell.
func frontTTYScript(host string) string {
	switch host {
	case proc.AppleTerminal:
		return `tell application id "com.apple.Terminal" to get tty of selected tab of front window`
	case proc.ITerm:
		return `tell application id "com.googlecode.iterm2" to get tty of current session of current window`
	default:
		return ""
	}
}

// parseAppPID reads lsappinfo's answer: "pid"=412, or on newer systems pid = 412 among other words.
// It is 0 for an app that has none.
func parseAppPID(answer string) int {
	found := regexp.MustCompile(`(?m)^\s*"?pid"? ?= ?(\d+)`).FindStringSubmatch(answer)
	if found == nil {
		return 0
	}
	pid, _ := strconv.Atoi(found[1])
	return pid
}

// lastGrant remembers what macOS last said of a permission, for when it will not say.
type lastGrant struct{ granted atomic.Bool }

func (l *lastGrant) update(granted, known bool) bool {
	if known {
		l.granted.Store(granted)
	}
	return l.granted.Load()
}
