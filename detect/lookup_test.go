package detect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"telltale/agents"
	"telltale/detect/proc"
	"telltale/internal/home"
	"telltale/sessions"
)

func TestLookingUpLogs(t *testing.T) {
	w := parallelWorld(t)
	w.claude = filepath.Join(w.root, "odd [name]")
	repo, link := filepath.Join(w.root, "project"), filepath.Join(w.root, "link")
	must(t, os.Mkdir(repo, 0o700))
	must(t, os.Symlink(repo, link))
	claudeLog := func(id, cwd string) string {
		return fmt.Sprintf(`{"type":"user","sessionId":%q,"cwd":%q}`+"\n", id, cwd)
	}
	const rollout = "rollout-2020-01-02T03-04-05-"
	logs := [][2]string{
		{w.codex + "/sessions/2020/01/02/" + rollout + "child.jsonl", codexMeta("child", repo, `"session_id":"a-b",`)},
		{w.claude + "/projects/p/sibling.jsonl", claudeLog("sibling", repo+"-old")},
		{w.claude + "/projects/p/linked.jsonl", claudeLog("linked", link)},
		{w.claude + "/projects/p/empty.jsonl", ""},
		{w.codex + "/sessions/2020/01/02/" + rollout + "a-b.jsonl", codexMeta("a-b", repo+"/removed/since", "")},
		{w.codex + "/archived_sessions/" + rollout + "archived.jsonl", codexMeta("archived", repo, "")},
	}
	for age, log := range logs {
		w.write(log[0], log[1])
		must(t, os.Chtimes(log[0], time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour)))
	}

	for folder, want := range map[string][]sessions.ID{repo: {"claude:linked", "codex:a-b", "codex:archived"}, "": nil} {
		var got []sessions.ID
		for log := range w.listed().LatestIn(home.Settings{}, folder) {
			got = append(got, log.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %q: got %q, want %q", folder, got, want)
		}
	}
	for id, want := range map[sessions.ID]string{
		"codex:child": logs[0][0], "claude:linked": logs[2][0], "codex:a-b": logs[4][0], "codex:archived": logs[5][0],
		"codex:b": "", "codex:linked": "", "claude:*": "", "claude:../p/linked": "", "other:linked": "",
	} {
		if got, found := w.listed().LogOf(home.Settings{}, id); got.Path != want || found != (want != "") {
			t.Errorf("%s: got %+v", id, got)
		}
	}
}

func TestCallerIsTheNearestClaudeAmongTheAncestors(t *testing.T) {
	w := parallelWorld(t)
	w.startClaude("unrelated").status("busy")
	if id, found := w.listed()[:1].Caller(home.Settings{}); found {
		t.Errorf("got %s", id)
	}
	parent, err := proc.Lookup(os.Getppid())
	must(t, err)
	c := claudeStandIn{standIn: &standIn{Process: parent}, w: w, name: "parent", procStart: fmt.Sprint(parent.Ticks)}
	c.status("busy")
	if id, _ := w.listed()[:1].Caller(home.Settings{}); id != c.id() {
		t.Errorf("got %q", id)
	}
}

// listed gives the agents the world's homes.
func (w *world) listed() agents.List {
	all := known()
	for i, agent := range all {
		all[i].Homes = home.AgentHomes{Usual: w.agentHomes().Homes[agent.ID][0]}
	}
	return all
}
