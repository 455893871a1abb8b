package install

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"telltale/sessions"
)

const versionPatience = 3 * time.Second

// Program is an agent's executable. Either field is empty if it is unknown.
type Program struct {
	Path    string `json:"program,omitempty"`
	Version string `json:"version,omitempty"`
}

// Present reports whether the agent has a program or a home on this machine.
func (i Installer) Present(agent sessions.Agent) bool {
	return lookUp(agent) != "" || slices.ContainsFunc(i.UserTargets(agent), func(t Target) bool { return exists(t.folder()) })
}

func lookUp(agent sessions.Agent) string {
	path, err := exec.LookPath(string(agent))
	if err != nil {
		return ""
	}
	return path
}

func findProgram(ctx context.Context, agent sessions.Agent) Program {
	program := Program{Path: lookUp(agent)}
	if program.Path == "" {
		return program
	}
	// Codex writes to its home even for --version.
	scratch, err := os.MkdirTemp("", "telltale-")
	if err != nil {
		return program
	}
	defer os.RemoveAll(scratch)

	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program.Path, "--version")
	cmd.WaitDelay = time.Second
	cmd.Env = append(os.Environ(), "CODEX_HOME="+scratch)
	if output, err := cmd.Output(); err == nil {
		program.Version = versionIn(string(output))
	}
	return program
}

type version [3]int

func (v version) String() string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// parseVersion takes 0.0.0, which is a build from source, for no version.
func parseVersion(text string) (v version, ok bool) {
	_, err := fmt.Sscanf(text, "%d.%d.%d", &v[0], &v[1], &v[2])
	return v, err == nil && v != version{}
}

func versionIn(output string) string {
	for word := range strings.FieldsSeq(output) {
		if v, ok := parseVersion(strings.TrimPrefix(word, "v")); ok {
			return v.String()
		}
	}
	return ""
}

// tooOld is nil for an unknown version. Before it had StopFailure, Claude Code dropped a whole
// settings file that named it; Codex needs the release that brought /hooks.
func (p Program) tooOld(agent sessions.Agent) error {
	oldest := version{2, 1, 78}
	if agent == sessions.Codex {
		oldest = version{0, 129, 0}
	}
	if v, ok := parseVersion(p.Version); !ok || slices.Compare(v[:], oldest[:]) >= 0 {
		return nil
	}
	return fmt.Errorf("%s %s is too old for the hooks, which need %s or later. The panel works without them",
		agent.Title(), p.Version, oldest)
}
