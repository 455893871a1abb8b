package settings

import (
	"os"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/agents/pi"
	"telltale/internal/home"
	"telltale/monitor/api"
	"telltale/sessions"
)

// install accepts the preview for the first agent that has no hooks.
func (r *rig) install() {
	r.press("Install hooks…")
	r.untilShown("Install hooks in")
	r.key(fyne.KeyReturn)
}

func TestInstallIsPreviewedAndRemoveUndoesIt(t *testing.T) {
	r := openRig(t, "Agents")
	r.expect("Claude Code Hooks not installed")
	r.press("Install hooks…")
	r.untilShown("Changes ~/.claude/settings.json")
	r.expectNo("hook --agent claude")
	r.press("Show the change")
	r.expect("hook --agent claude")
	if r.form.scroll.Offset.Y == 0 {
		t.Error("the change was not scrolled into view")
	}
	r.press("Ask how edits were checked")
	r.press("Cancel")
	if r.agentFile() != claudeSettings || !r.stored().ReceiptGate {
		t.Error("the preview changed the file, or its switch did nothing")
	}

	r.install()
	r.untilShown("Claude Code Installed.")
	if !strings.Contains(r.agentFile(), "hook --agent claude") {
		t.Errorf("the file holds no hooks:\n%s", r.agentFile())
	}

	for _, damage := range []func(string) error{os.Remove, func(path string) error { return os.Chmod(path, 0o600) }} {
		must(t, damage(r.home.Program()))
		r.Foreground()
		r.untilShown("Needs repair")
		r.press("Repair…")
		r.untilShown("already right")
		r.key(fyne.KeyReturn)
		r.untilShown("Claude Code Installed.")
	}

	r.press("Remove hooks")
	r.untilShown("Claude Code Hooks not installed")
	if r.agentFile() != claudeSettings {
		t.Errorf("the file is now:\n%s", r.agentFile())
	}
}

func TestHooksAreWorkingOnlyOnceTheyHaveCalled(t *testing.T) {
	r := openRig(t, "Agents")
	r.install()
	r.untilShown("Claude Code Installed.")
	r.expectNo("Working")

	signalled := map[sessions.Surface]map[sessions.Agent]time.Time{claude.Surface: {claude.ID: noon.Add(-time.Minute)}}
	r.monitor.health.Store(&api.Health{Signalled: signalled})
	r.sendView()
	r.untilShown("Claude Code Working · last heard from at 11:59")
}

func TestHooksThatNeedApprovalSayHowToGiveIt(t *testing.T) {
	r := openRig(t, "Agents")
	must(t, os.Mkdir(home.Expand("~/.codex"), 0o700))
	r.Foreground()
	r.untilShown("Codex Hooks not installed")
	r.tabTo("Codex/Install hooks…")
	r.install()
	r.untilShown("Waiting for your approval in Codex")
	cure := codex.Agent().Setup.Approval.Cure
	r.expect(cure)

	r.Foreground()
	r.store(key("private"), "true")
	r.expect(cure)
}

func TestAPluginOffersOnlyWhatItDoes(t *testing.T) {
	t.Setenv("PI_CODING_AGENT_DIR", t.TempDir())
	r := openRig(t, "Agents", pi.Agent())
	r.untilShown("Pi Its sessions show their state only with Telltale's plugin.")
	r.press("Install plugin…")
	r.untilShown("Install plugin in Pi")
	r.expectNo("Ask how edits were checked")
	r.key(fyne.KeyReturn)
	r.untilShown("Pi Installed. Have a new session run a command")
	r.press("Remove plugin")
	r.untilShown("only with Telltale's plugin")
}

func TestADamagedFileIsExplainedAndLeftAlone(t *testing.T) {
	const damaged = "{\n  oops\n}"
	r := openRig(t, "Agents")
	r.writeAgentFile(damaged)
	r.press("Install hooks…")
	r.untilShown("Cannot install the hooks.")
	r.expect("line 2")
	if r.agentFile() != damaged {
		t.Errorf("the file is now:\n%s", r.agentFile())
	}
}

func TestADoubleClickOpensOnePreview(t *testing.T) {
	r := openRig(t, "Agents")
	r.press("Install hooks…")
	r.press("Install hooks…")
	r.settle()
	r.key(fyne.KeyEscape)
	r.expect("Claude Code Hooks not installed")
}
