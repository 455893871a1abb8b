package lab

import (
	"cmp"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/agents/claude"
	"telltale/agents/codex"
	"telltale/sessions"
)

// Versions names a line of versions.txt: one release of each agent.
type Versions string

// The sets that `make lab` installs. Tests run on Current, unless TELLTALE_LAB_VERSIONS names another.
const (
	Current  Versions = "current"
	Previous Versions = "previous"
	Oldest   Versions = "oldest"
)

//go:embed versions.txt
var versionTable string

// DefaultVersions is the set that tests run on unless they ask for another.
func DefaultVersions() Versions {
	return cmp.Or(Versions(os.Getenv(versionsVariable)), Current)
}

// UseVersions chooses the releases of the agents that are set up from now on.
func (l *Lab) UseVersions(set Versions) { l.versions = set }

// installation returns the node_modules folder that holds the chosen release of an agent.
func (l *Lab) installation(which sessions.Agent) string {
	l.t.Helper()
	for line := range strings.Lines(versionTable) {
		columns := strings.Fields(line)
		if len(columns) != 3 || columns[0] != string(l.versions) {
			continue
		}
		version := map[sessions.Agent]string{claude.ID: columns[1], codex.ID: columns[2]}[which]
		return filepath.Join(os.Getenv(agentsVariable), string(which)+"-"+version, "node_modules")
	}
	l.t.Fatalf("versions.txt has no set named %q", l.versions)
	return ""
}

// Version is an agent's release, such as "0.169.0".
type Version string

func (l *Lab) packageVersion(folder string) Version {
	l.t.Helper()
	return Version(gjson.Get(l.ReadFile(filepath.Join(folder, "package.json")), "version").Str)
}

// Before reports whether v is older than other.
func (v Version) Before(other Version) bool {
	return slices.Compare(v.numbers(), other.numbers()) < 0
}

func (v Version) numbers() []int {
	release, _, _ := strings.Cut(string(v), "-")
	var numbers []int
	for part := range strings.SplitSeq(release, ".") {
		number, _ := strconv.Atoi(part) // npm accepts only numbers here.
		numbers = append(numbers, number)
	}
	return numbers
}
