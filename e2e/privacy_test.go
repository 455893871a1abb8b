//go:build lab

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/e2e/lab"
	"telltale/sessions"
)

// planted is in every piece of text that must never be shown. The lab's model supplies the
// other two, in each error and in each title that it writes for a conversation.
const planted = "Zq7planted"

var neverShown = []string{planted, "scripted failure", "scripted session"}

// plantedSteps asks for approval of a command and of a heredoc, writes a file, answers, and then fails.
func plantedSteps(agent sessions.Agent) []lab.Step {
	edit := lab.Write("notes.txt", planted+"-file\n")
	if agent == codex.ID {
		edit = lab.Patch("*** Begin Patch\n*** Add File: /home/dev/notes.txt\n+" + planted + "-patch\n*** End Patch")
	}
	token := "ghp_" + planted + strings.Repeat("a1B2c3", 5)[:26]
	return []lab.Step{
		lab.Shell(fmt.Sprintf("touch one; echo %s --password %[2]s-flag 'https://me:%[2]s-url@example.com/?q=%[2]s-query'", token, planted)).NeedingApproval(),
		lab.Shell("cat > two <<'END'\n" + planted + "-heredoc\nEND").NeedingApproval(),
		edit,
		lab.Say(planted + "-answer: all tests pass."),
		lab.Fail(500),
	}
}

// views records the stream that every widget is drawn from. The panel has no other source of text.
type views struct {
	mu   sync.Mutex
	text strings.Builder
}

func recordViews(l *lab.Lab) *views {
	client := http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", lab.TelltaleHome.Socket())
	}}}
	request, err := http.NewRequest(http.MethodGet, "http://telltale/v1/views", nil)
	l.Check(err)
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(l.ReadFile(lab.TelltaleHome.Path("token"))))
	response, err := client.Do(request)
	l.Check(err)
	v := &views{}
	go func() {
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			v.mu.Lock()
			v.text.WriteString(lines.Text() + "\n")
			v.mu.Unlock()
		}
	}()
	return v
}

func (v *views) String() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.text.String()
}

func storedFiles(l *lab.Lab) map[string]string {
	stored := map[string]string{}
	l.Check(fs.WalkDir(os.DirFS(string(lab.TelltaleHome)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(name, "bin/") {
			stored["the stored file "+name] = l.ReadFile(lab.TelltaleHome.Path(name))
		}
		return err
	}))
	return stored
}

func expectNone(t *testing.T, words []string, places map[string]string) {
	t.Helper()
	for place, text := range places {
		for _, word := range words {
			if i := strings.Index(text, word); i >= 0 {
				t.Errorf("%q reached %s: …%s…", word, place, text[max(0, i-80):min(len(text), i+80)])
			}
		}
	}
}

func TestPlantedTextIsShownNowhere(t *testing.T) {
	for _, which := range lab.Agents() {
		t.Run(string(which), func(t *testing.T) {
			lab.RunWithPanel(t, func(l *lab.Lab) { plantAndSearch(t, l, which) })
		})
	}
}

func plantAndSearch(t *testing.T, l *lab.Lab, which sessions.Agent) {
	d := l.Desktop()
	alerts := watchNotifications(l, d)
	agent := l.Agent(which, plantedSteps(which)...)
	l.Must("git", "switch", "-c", "hidden-branch")
	l.Telltale("install")
	l.Telltale("config", "set", "alert_on_done", "true")
	agent.TrustHooks()
	panel := d.Panel()
	w, drawn := l.Watch(), recordViews(l)
	displays := func() map[string]string {
		shown := map[string]string{"the menu": fmt.Sprint(d.Tray.Menu(), d.Tray.Title())}
		for _, command := range []string{"status", "status --json", "doctor", "focus --next --dry-run", "focus --next --dry-run --json", "focus --next"} {
			shown["telltale "+command] = fmt.Sprint(l.Exec("telltale", strings.Fields(command)...))
		}
		return shown
	}

	tui := agent.TUI()
	tui.Submit(planted + "-prompt")
	for _, shown := range []string{"--password", "cat ", "notes.txt"} {
		w.WaitSession("a question about "+shown, func(s sessions.Session) bool {
			return s.State == sessions.Asking && strings.Contains(s.Line().Text, shown)
		})
		alerts.waitShown(shown)
		expectNone(t, neverShown, displays())
		tui.Press(map[sessions.Agent]string{claude.ID: "1", codex.ID: "y"}[which])
	}
	alerts.waitShown("shop is done")
	expectNone(t, neverShown, displays())
	if !agent.Received(planted+"-prompt") || !agent.Received(planted+"-flag") || !strings.Contains(l.ReadFile("two"), planted) {
		t.Error("the planted text never entered the conversation")
	}
	tui.Submit("Again.")
	alerts.waitShown("shop has ")
	expectNone(t, neverShown, displays())

	d.Tray.Choose("Private mode")
	l.Eventually("a private view", func() bool { return strings.Contains(drawn.String(), `"private":true`) })
	l.Eventually("the alert to be withdrawn", alerts.noneShown)
	earlierAlerts := alerts.traffic.Stdout()
	agent.Script(lab.Shell("touch unmentionable").NeedingApproval())
	tui.Submit("Once more.")
	alerts.waitShown("Session 1 needs you")
	private := displays()
	private["an alert"] = strings.TrimPrefix(alerts.traffic.Stdout(), earlierAlerts)
	_, private["a view"], _ = strings.Cut(drawn.String(), `"private":true`)
	expectNone(t, []string{"shop", "hidden-branch", "unmentionable"}, private)

	ended := panel.Stop() // It saves its state as it goes.
	everything := storedFiles(l)
	everything["a view"], everything["an alert"] = drawn.String(), alerts.traffic.Stdout()
	everything["telltale watch"], everything["the panel's output"] = w.Stdout(), ended.Stdout+ended.Stderr
	expectNone(t, neverShown, everything)
}
