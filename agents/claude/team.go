package claude

import (
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"telltale/detect/watch"
	"telltale/internal/fsutil"
)

// A teammate in a pane of its own is a process with a transcript and no session file. Its approvals
// appear in its lead's terminal. Teammates inside the lead's process are subagents like any other.

const (
	// maxLogHead is how much of a transcript is searched for the name of its team.
	maxLogHead = 256 << 10
	// teammateWait is how long after a teammate joins its transcript is looked for.
	teammateWait = 30 * time.Second
)

// TeamStatus counts the teammates whose panes are open, and those of them that are at work.
type TeamStatus struct{ Open, Active int }

// team is what a lead's teams/<name>/config.json says.
type team struct {
	// folder is empty if the process leads no team.
	folder, name string
	members      []teammate
	// logs maps the teammates' names to their transcripts.
	logs map[string]string
	// changed is set when the folder has, since it was last read.
	changed bool
}

type teammate struct {
	name, cwd string
	joined    time.Time
	active    bool
}

// read finds the team that a process leads. A file that is half written leaves the last reading standing.
func (t *team) read(lead *process) {
	t.changed = false
	if t.folder != "" && !fsutil.Exists(t.folder) {
		*t = team{}
	}
	folders := []string{t.folder}
	if t.folder == "" {
		folders, _ = fsutil.List(filepath.Join(lead.home, "teams")) // Most homes have none.
	}
	for _, folder := range folders {
		path := filepath.Join(folder, "config.json")
		if !writtenSince(path, lead.Started.Add(-stampSlack)) {
			continue
		}
		text, _ := fsutil.ReadText(path, maxSmallFile)
		if config := gjson.ParseBytes(text); gjson.ValidBytes(text) && lead.leads(config) {
			t.folder, t.name, t.members = folder, config.Get("name").Str, paneTeammates(config)
			t.findLogs(lead)
			return
		}
	}
}

// leads also goes by the process, since a team outlives /clear.
func (p *process) leads(config gjson.Result) bool {
	sameProcess := int(config.Get("leadProcess.pid").Int()) == p.PID &&
		config.Get("leadProcess.procStart").String() == p.file.procStart
	return sameProcess || config.Get("leadSessionId").Str == p.file.id
}

func paneTeammates(config gjson.Result) []teammate {
	var members []teammate
	for _, member := range config.Get("members").Array() {
		isLead := member.Get("agentId").Str == config.Get("leadAgentId").Str || member.Get("name").Str == "team-lead"
		if isLead || member.Get("backendType").Str == "in-process" {
			continue
		}
		members = append(members, teammate{
			name:   member.Get("name").Str,
			cwd:    member.Get("cwd").Str,
			joined: epoch(member.Get("joinedAt")),
			active: member.Get("isActive").Type != gjson.False,
		})
	}
	return members
}

// findLogs looks among the recent transcripts of their folders for those of the teammates at work.
func (t *team) findLogs(lead *process) {
	if t.logs == nil {
		t.logs = map[string]string{}
	}
	for _, member := range t.members {
		if !member.active || t.logs[member.name] != "" {
			continue
		}
		paths, _ := fsutil.List(projectLogs(lead.home, member.cwd)) // What cannot be listed holds nothing to find.
		for _, path := range paths {
			isOther := strings.HasSuffix(path, ".jsonl") && path != lead.transcript
			if isOther && writtenSince(path, member.joined) && isLogOf(path, t.name, member.name) {
				t.logs[member.name] = path
			}
		}
	}
}

func isLogOf(path, team, teammate string) bool {
	file, _, err := fsutil.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, maxLogHead)) // What could be read may be enough.
	for record := range strings.Lines(string(head)) {
		if name := gjson.Get(record, "teamName"); name.Exists() {
			return name.Str == team && gjson.Get(record, "agentName").Str == teammate
		}
	}
	return false
}

// nextSearch is when to look again for the transcript of a teammate that has just joined, or zero.
func (t *team) nextSearch(now time.Time) time.Time {
	for _, member := range t.members {
		if member.active && t.logs[member.name] == "" && now.Sub(member.joined).Abs() < teammateWait {
			return now.Add(slowPoll)
		}
	}
	return time.Time{}
}

func (t *team) activeLogs() map[string]string {
	logs := map[string]string{}
	for _, member := range t.members {
		if path := t.logs[member.name]; member.active && path != "" {
			logs[member.name] = path
		}
	}
	return logs
}

func (t *team) status() TeamStatus {
	status := TeamStatus{Open: len(t.members)}
	for _, member := range t.members {
		if member.active {
			status.Active++
		}
	}
	return status
}

func (t *team) watch(watches watch.Set) {
	if t.folder != "" {
		watches.Add(t.folder, watch.Interest{Changed: func(watch.Change) { t.changed = true }})
	}
}
