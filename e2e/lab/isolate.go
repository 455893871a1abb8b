package lab

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

const (
	// programsVariable is set only inside the namespaces, and names the folder of Telltale's programs.
	programsVariable = "TELLTALE_LAB_PROGRAMS"
	agentsVariable   = "TELLTALE_LAB_AGENTS"
	versionsVariable = "TELLTALE_LAB_VERSIONS"
	// cachesVariable names Go's build cache and module cache, one a line.
	cachesVariable = "TELLTALE_LAB_CACHES"
)

//go:embed enter.sh
var enterScript string

var (
	moduleRoot = sync.OnceValues(func() (string, error) {
		return goTool(nil, "list", "-m", "-f", "{{.Dir}}")
	})
	goRoot     = sync.OnceValues(func() (string, error) { return goTool(nil, "env", "GOROOT") })
	goCaches   = sync.OnceValues(func() (string, error) { return goTool(nil, "env", "GOCACHE", "GOMODCACHE") })
	buildCLI   = sync.OnceValues(func() (string, error) { return build("telltale", "CGO_ENABLED=0") })
	buildPanel = sync.OnceValues(func() (string, error) { return build("telltale-panel") })
)

// Run runs body in a lab of its own. The test binary starts again inside private namespaces and
// runs only this test, so call Run once in a test or subtest, and do all the work in body.
// Labs share nothing but the processor, so they run in parallel.
func Run(t *testing.T, body func(*Lab)) {
	t.Helper()
	Parallel(t)
	RunAlone(t, body)
}

// parallelTests holds the tests that Parallel has marked.
var parallelTests sync.Map

// Parallel is t.Parallel, but may be called twice. A test whose subtests each call Run calls it
// first; otherwise they run beside each other only.
func Parallel(t *testing.T) {
	_, marked := parallelTests.LoadOrStore(t, true)
	if !marked && !inside() {
		t.Parallel()
	}
}

// RunAlone is Run for a test that takes all of the processor, or needs it. Its parent must not be parallel.
func RunAlone(t *testing.T, body func(*Lab)) {
	t.Helper()
	if inside() {
		body(open(t))
		return
	}
	output := reenter(t, "-test.v", "-test.run="+onlyTest(t.Name()))
	if !strings.Contains(output, "--- PASS: "+t.Name()+" ") {
		t.Fatalf("the test did not run in the lab:\n%s", output)
	}
	if report := testChatter.ReplaceAllString(output, ""); report != "" {
		t.Log("\n" + report)
	}
}

// Measure is Run for a benchmark that takes its own measurements. It runs body once, and builds no panel.
func Measure(b *testing.B, body func(*Lab)) {
	b.Helper()
	if inside() {
		body(open(b))
		return
	}
	reenter(b, "-test.run=^$", "-test.benchtime=1x", "-test.bench="+onlyTest(b.Name()))
}

// RunWithPanel is RunAlone for tests that start telltale-panel, which is slow to build and draws in software.
func RunWithPanel(t *testing.T, body func(*Lab)) {
	t.Helper()
	if !inside() {
		need(t, buildPanel)
	}
	RunAlone(t, body)
}

// UseToolchain lends Go's caches to the programs that start from now on, so that they
// can build Telltale with no network. It returns the folder of the source.
func (l *Lab) UseToolchain() string {
	builds, modules, _ := strings.Cut(os.Getenv(cachesVariable), "\n")
	l.Setenv("GOCACHE", builds)
	l.Setenv("GOMODCACHE", modules)
	return l.Must("go", "-C", os.Getenv(programsVariable), "list", "-m", "-f", "{{.Dir}}")
}

func inside() bool { return os.Getenv(programsVariable) != "" }

func reenter(t testing.TB, flags ...string) string {
	t.Helper()
	agents := os.Getenv(agentsVariable)
	if !filepath.IsAbs(agents) {
		t.Fatalf("%s must be the absolute path of the agents' folder; `make e2e` installs them and sets it", agentsVariable)
	}
	programs := need(t, buildCLI)
	self := need(t, os.Executable)
	visible := []string{need(t, moduleRoot), need(t, goRoot), need(t, goCaches), agents, filepath.Dir(self)}

	cmd := exec.CommandContext(t.Context(), "unshare",
		"--user", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc",
		"sh", "-c", enterScript, "enter", t.TempDir(), strings.Join(visible, "\n"),
		self, "-test.timeout=8m")
	cmd.Args = append(cmd.Args, flags...)
	cmd.Env = []string{
		"HOME=" + Home, "USER=dev", "SHELL=/bin/bash", "LANG=C.UTF-8",
		"PATH=" + programs + ":" + os.Getenv("PATH") + ":/usr/sbin:/sbin",
		programsVariable + "=" + programs,
		agentsVariable + "=" + agents,
		versionsVariable + "=" + string(DefaultVersions()),
		cachesVariable + "=" + need(t, goCaches),
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("in the lab (%v):\n%s", err, testChatter.ReplaceAll(output, nil))
	}
	return string(output)
}

var testChatter = regexp.MustCompile(`(?m)^(=== [A-Z]+ .*| *--- (PASS|FAIL): .*|PASS|FAIL)\n`)

// onlyTest is the -run pattern that selects the named test and no other.
func onlyTest(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// build compiles one of Telltale's programs and returns the folder that holds it.
func build(program string, env ...string) (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(root, "bin", "lab")
	_, err = goTool(env, "build", "-o", filepath.Join(folder, program), "telltale/cmd/"+program)
	return folder, err
}

func goTool(env []string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

func need(t testing.TB, get func() (string, error)) string {
	t.Helper()
	value, err := get()
	if err != nil {
		t.Fatal(err)
	}
	return value
}
