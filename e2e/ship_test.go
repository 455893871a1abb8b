//go:build lab

package e2e

import (
	"debug/elf"
	"debug/macho"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"telltale/e2e/lab"
	"telltale/sessions"
)

const (
	upstream = lab.Home + "/upstream"
	checkout = lab.Home + "/telltale"
	// The first holds what a desktop entry must escape.
	tarballPrefix = lab.Home + `/100% "my" $apps`
	debRoot       = lab.Home + "/root"
)

// A delivery is one way to get Telltale. Its install also upgrades.
type delivery struct {
	name, prefix string
	install      func(l *lab.Lab, version string)
	uninstall    func(l *lab.Lab)
}

var deliveries = []delivery{{
	name: "source", prefix: lab.Home + "/.local",
	install:   func(l *lab.Lab, _ string) { l.Must("make", "-C", checkout, "install") },
	uninstall: func(l *lab.Lab) { l.Must("make", "-C", checkout, "uninstall") },
}, {
	name: "tarball", prefix: tarballPrefix,
	install: func(l *lab.Lab, version string) {
		l.Must("make", "-C", checkout, "tarball")
		l.Must("tar", "-xf", checkout+"/dist/telltale_"+version+"_linux_"+runtime.GOARCH+".tar.gz", "-C", "/tmp")
		l.Must("env", "PREFIX="+tarballPrefix, "/tmp/telltale/install.sh")
		l.Check(os.Rename("/tmp/telltale/install.sh", "/tmp/install.sh"))
		l.Check(os.RemoveAll("/tmp/telltale"))
	},
	uninstall: func(l *lab.Lab) { l.Must("env", "PREFIX="+tarballPrefix, "/tmp/install.sh", "--uninstall") },
}, {
	name: "deb", prefix: debRoot + "/usr",
	install: func(l *lab.Lab, version string) {
		l.Must("make", "-C", checkout, "deb")
		deb := checkout + "/dist/telltale_" + version + "_" + l.Must("dpkg", "--print-architecture") + ".deb"
		l.Must("dpkg-checkbuilddeps", "-d", l.Must("dpkg-deb", "--field", deb, "Depends"), "/dev/null")
		dpkg(l, "--install", deb)
	},
	uninstall: func(l *lab.Lab) {
		l.Telltale("uninstall", "--all")
		dpkg(l, "--purge", "telltale")
	},
}}

// dpkg works on a root of its own, whose database knows none of the libraries. A user namespace stands in for sudo.
func dpkg(l *lab.Lab, args ...string) {
	l.Check(os.MkdirAll(debRoot+"/var/lib/dpkg", 0o755))
	own := []string{"--map-root-user", "dpkg", "--root=" + debRoot, "--log=/tmp/dpkg.log", "--force-depends"}
	l.Must("unshare", append(own, args...)...)
}

// cloneRelease commits the working tree as it is, tags it v1.0.0, and clones that.
func cloneRelease(l *lab.Lab) {
	source := l.UseToolchain()
	l.Must("tar", "-cf", "/tmp/source.tar", "-C", source,
		"--anchored", "--exclude=./.git", "--exclude=./bin", "--exclude=./dist", ".")
	l.Must("tar", "-xf", "/tmp/source.tar", "--one-top-level="+upstream)
	l.Repo(upstream, nil)
	l.Must("git", "-C", upstream, "tag", "v1.0.0")
	l.Must("git", "clone", "file://"+upstream, checkout)
}

// start opens the panel by its desktop entry, with the checkout out of reach.
func (d delivery) start(t *testing.T, l *lab.Lab, version string) *lab.Process {
	l.Check(os.Rename(checkout, checkout+"-away"))
	defer func() { l.Check(os.Rename(checkout+"-away", checkout)) }()
	for _, program := range []string{"telltale", "telltale-panel"} {
		if got := l.Must(program, "--version"); got != program+" version "+version {
			t.Fatalf("the PATH has %q, want %s", got, version)
		}
	}
	entry := d.prefix + "/share/applications/telltale.desktop"
	l.Must("desktop-file-validate", entry)
	_, command, _ := strings.Cut(l.ReadFile(entry), "\nExec=")
	// Without the escapes of the file's format, what is left is quoted as in a shell.
	panel := l.Start("sh", "-c", "exec "+strings.NewReplacer(`\\`, `\`, "%%", "%").Replace(command))
	l.Eventually("the panel's monitor", func() bool { return doctorSays(l, "monitor.pid").Int() == int64(panel.PID()) })
	return panel
}

func TestShipInstallsUpgradesAndUninstalls(t *testing.T) {
	for _, d := range deliveries {
		t.Run(d.name, func(t *testing.T) {
			lab.RunWithPanel(t, func(l *lab.Lab) { d.liveThrough(t, l) })
		})
	}
}

func (d delivery) liveThrough(t *testing.T, l *lab.Lab) {
	_, system, _ := strings.Cut(os.Getenv("PATH"), ":") // The lab's own build comes first.
	t.Setenv("PATH", d.prefix+"/bin:"+system)
	cloneRelease(l)
	d.install(l, "1.0.0")

	desktop := l.Desktop()
	codex := l.Codex(lab.Say("Done."), lab.Say("Done again."))
	installHooks(l, codex)
	l.Telltale("config", "set", "alert_on_done", "true")
	panel := d.start(t, l, "1.0.0")
	tui := codex.TUI("--no-daemon")
	tui.Submit("Go.")
	desktop.Tray.WaitItem("shop — done")
	desktop.Tray.Choose("Mark all seen")
	desktop.Tray.WaitItem("shop — idle")
	// This one stays unseen, which tells marks that were kept from a fresh start: there all is idle.
	claude := l.Claude(lab.Say("Done."))
	claude.Dir = lab.Home + "/blog"
	l.Repo(claude.Dir, nil)
	claude.TUI().Submit("Go.")
	desktop.Tray.WaitItem("blog — done")

	l.Repo(upstream, map[string]string{"NEWS": "A new release.\n"})
	l.Must("git", "-C", upstream, "tag", "v1.1.0")
	l.Must("git", "-C", checkout, "pull", "--tags")
	d.install(l, "1.1.0")
	if result := panel.Stop(); result.Code != 0 {
		t.Errorf("the old panel did not live through the upgrade: %+v", result)
	}
	panel = d.start(t, l, "1.1.0")
	checkUpgrade(t, l, codex)
	tui.Submit("Again.")
	desktop.Tray.WaitItem("shop — done")
	if !doctorSays(l, `agents.#(agent=="codex").last_signal`).Exists() {
		t.Error("no signal came from Codex after the upgrade")
	}

	panel.Stop()
	d.uninstall(l)
	left := l.Exec("find", d.prefix, string(lab.TelltaleHome), "-ipath", "*telltale*").Stdout
	if hooks := codex.Hooks(); left != "" || len(hooks) > 0 {
		t.Errorf("uninstalling left the hooks %v and the files:\n%s", hooks, left)
	}
}

func checkUpgrade(t *testing.T, l *lab.Lab, codex *lab.Agent) {
	w := l.Watch()
	w.Until("shop seen and blog unseen", func(board sessions.Snapshot) bool {
		states := map[string]sessions.State{}
		for _, session := range board.Sessions {
			states[session.Name] = session.State
		}
		return states["shop"] == sessions.Idle && states["blog"] == sessions.Done
	})
	w.Stop()
	if got := l.Telltale("config", "get", "alert_on_done"); got != "true" {
		t.Errorf("the setting is now %q", got)
	}
	if got := l.Must(lab.TelltaleHome.Program(), "--version"); got != "telltale version 1.1.0" {
		t.Errorf("the hooks run %q", got)
	}
	hooks := codex.Hooks()
	if len(hooks) == 0 || slices.ContainsFunc(hooks, func(h lab.Hook) bool { return h.Trust != "trusted" }) {
		t.Errorf("Codex no longer trusts the hooks: %v", hooks)
	}
}

func TestShipCommandLineBuildsStandAlone(t *testing.T) {
	lab.RunAlone(t, func(l *lab.Lab) {
		cloneRelease(l)
		// With a cold cache, all the platforms together take longer than one command may.
		for _, system := range []string{"linux", "darwin"} {
			for _, arch := range []string{"amd64", "arm64"} {
				l.Must("env", "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch, "go", "-C", checkout, "build", "-o", os.DevNull, "./cmd/telltale")
			}
		}
		l.Must("make", "-C", checkout, "cli-archives", "checksums")
		sums := l.Must("env", "-C", checkout+"/dist", "sha256sum", "--check", "SHA256SUMS")
		if strings.Count(sums, ": OK") != 4 {
			t.Errorf("want four archives:\n%s", sums)
		}
		unpack := func(platform string) string {
			l.Must("tar", "-xf", checkout+"/dist/telltale-cli_1.0.0_"+platform+".tar.gz", "--one-top-level=/tmp/"+platform)
			return filepath.Join("/tmp", platform, "telltale/bin/telltale")
		}
		for platform, want := range map[string]elf.Machine{"linux_amd64": elf.EM_X86_64, "linux_arm64": elf.EM_AARCH64} {
			file, err := elf.Open(unpack(platform))
			l.Check(err)
			if file.Machine != want || file.Section(".interp") != nil {
				t.Errorf("%s is for %v, or is not static", platform, file.Machine)
			}
		}
		unpack("darwin_arm64")
		for _, platform := range []string{"linux_amd64", "linux_arm64"} {
			l.Must("zcmp", "/tmp/darwin_arm64/telltale/share/telltale/telltale_"+platform+".gz", unpack(platform))
		}
		for platform, want := range map[string]macho.Cpu{"darwin_amd64": macho.CpuAmd64, "darwin_arm64": macho.CpuArm64} {
			file, err := macho.Open(unpack(platform))
			l.Check(err)
			libraries, err := file.ImportedLibraries()
			l.Check(err)
			foreign := func(path string) bool {
				return !strings.HasPrefix(path, "/usr/lib/") && !strings.HasPrefix(path, "/System/")
			}
			if file.Cpu != want || slices.ContainsFunc(libraries, foreign) {
				t.Errorf("%s is for %v, and needs %q", platform, file.Cpu, libraries)
			}
		}
	})
}
