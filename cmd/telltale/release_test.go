//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"
)

var recordFrom = flag.String("record-from", "", "write the golden files with the telltale in this `folder`")

// storedHome is the user's home in home.txtar and in the golden files.
const storedHome = "/home/dev"

// TestRelease holds the program to what the first release offered and stored. Each script starts in a
// home that the release wrote. If one fails, mend the program: the golden files do not change.
func TestRelease(t *testing.T) {
	data, err := filepath.Abs(filepath.Join("testdata", "release"))
	if err != nil {
		t.Fatal(err)
	}
	bin := filepath.Join(data, "bin")
	path := bin + ":" + pathWithoutAgents(t)
	if *recordFrom != "" {
		path = *recordFrom + ":" + path
	}
	archive := filepath.Join(data, "home.txtar")
	golden := goldenFolder(filepath.Join(data, "golden"))
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(data, "script"),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("BIN", bin)
			env.Setenv("PATH", path)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			if err := restoreHome(archive, home); err != nil {
				return err
			}
			finish := exec.Command("sh", filepath.Join(bin, "finish-restoring"))
			finish.Env = env.Vars
			if output, err := finish.CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, output)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			"restore": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(restoreHome(archive, ts.Getenv("HOME")))
			},
			"request":        requestRoute,
			"released-json":  golden.compareJSON,
			"released-lines": golden.compareLines,
		},
	})
}

// restoreHome unpacks a stored home. Its paths move to the new place, and its times to the present,
// since much of it would have expired. The archive's comment is when it was stored.
func restoreHome(archivePath, home string) error {
	archive, err := txtar.ParseFile(archivePath)
	if err != nil {
		return err
	}
	stored, err := time.Parse(time.RFC3339, strings.TrimSpace(string(archive.Comment)))
	if err != nil {
		return err
	}
	age := time.Since(stored).Truncate(time.Millisecond)
	// Files that are written within one tick of the clock would have no order, and the latest log matters.
	modified := time.Now().Add(-time.Duration(len(archive.Files)) * time.Millisecond)
	for _, file := range archive.Files {
		text := strings.ReplaceAll(shiftTimes(string(file.Data), age), storedHome, home)
		path := filepath.Join(home, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
		modified = modified.Add(time.Millisecond)
		if err := os.Chtimes(path, modified, modified); err != nil {
			return err
		}
	}
	return nil
}

// shiftTimes moves each time in text, whether in RFC 3339 or in milliseconds since 1970.
func shiftTimes(text string, by time.Duration) string {
	times := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|\b1\d{12}\b`)
	return times.ReplaceAllStringFunc(text, func(old string) string {
		if at, err := time.Parse(time.RFC3339, old); err == nil {
			return at.Add(by).Format(time.RFC3339Nano)
		}
		millis, _ := strconv.ParseInt(old, 10, 64) // The pattern leaves only digits.
		return strconv.FormatInt(millis+by.Milliseconds(), 10)
	})
}

// goldenFolder holds what the release printed.
type goldenFolder string

// read returns a golden file, and what the last command printed.
func (g goldenFolder) read(ts *testscript.TestScript, name string) (want, got string) {
	path := filepath.Join(string(g), name)
	got = strings.ReplaceAll(ts.ReadFile("stdout"), ts.Getenv("HOME"), storedHome)
	if _, err := os.Stat(path); err != nil && *recordFrom != "" {
		ts.Check(os.WriteFile(path, []byte(indentIfJSON(got)), 0o644))
	}
	return ts.ReadFile(path), got
}

func indentIfJSON(text string) string {
	if !gjson.Valid(text) {
		return text
	}
	return gjson.Get(text, "@pretty").Raw
}

// compareLines is the script command "released-lines FILE": every line of the file is still printed.
func (g goldenFolder) compareLines(ts *testscript.TestScript, _ bool, args []string) {
	want, got := g.read(ts, args[0])
	printed := slices.Collect(strings.Lines(got))
	for line := range strings.Lines(want) {
		if !slices.Contains(printed, line) {
			ts.Fatalf("the release printed %q, which is gone", line)
		}
	}
}

// compareJSON is the script command "released-json FILE": the output still holds all of that document.
func (g goldenFolder) compareJSON(ts *testscript.TestScript, _ bool, args []string) {
	want, got := g.read(ts, args[0])
	if !json.Valid([]byte(got)) {
		ts.Fatalf("the output is not one JSON document")
	}
	ts.Check(keepsValue("", gjson.Parse(want), gjson.Parse(got)))
}

// keepsValue checks that a program which read the released value at this path can read the new one.
func keepsValue(path string, released, now gjson.Result) error {
	key := path[strings.LastIndex(path, ".")+1:]
	switch {
	case !now.Exists():
		return fmt.Errorf("%s is gone", path)
	case released.IsObject() && now.IsObject():
		for name, value := range released.Map() {
			if err := keepsValue(path+"."+name, value, now.Get(gjson.Escape(name))); err != nil {
				return err
			}
		}
		return nil
	case released.IsArray() && now.IsArray():
		return keepsElements(path, released.Array(), now.Array())
	case isTimestamp(released) && isTimestamp(now):
		return nil
	case released.Type == now.Type && (mayVary(key) || released.String() == now.String()):
		return nil
	default:
		return fmt.Errorf("%s was %s, and is %s", path, released.Raw, now.Raw)
	}
}

func keepsElements(path string, released, now []gjson.Result) error {
	if path == ".agents" || path == ".findings" {
		// Doctor may come to know more agents, and make more checks.
		for _, element := range released {
			if !slices.ContainsFunc(now, func(other gjson.Result) bool { return keepsValue(path, element, other) == nil }) {
				return fmt.Errorf("%s has nothing like %s", path, element.Raw)
			}
		}
		return nil
	}
	if len(released) != len(now) {
		return fmt.Errorf("%s had %d elements, and has %d", path, len(released), len(now))
	}
	for i := range released {
		if err := keepsValue(path, released[i], now[i]); err != nil {
			return err
		}
	}
	return nil
}

func isTimestamp(value gjson.Result) bool {
	_, err := time.Parse(time.RFC3339, value.Str)
	return err == nil
}

// mayVary reports whether a key's value is only held to its type.
func mayVary(key string) bool {
	switch key {
	case "reason", "proof", "topic", "text", "cause", "cure", "does", "detail", "basis",
		"systemMessage", "additionalContext", "permissionDecisionReason":
		return true // It is text for people.
	case "pid", "owners", "listening":
		return true // It differs from run to run.
	default:
		return false
	}
}

func TestReleaseComparisonSeesBreaks(t *testing.T) {
	const released = `{"state": "done", "reason": "Finished", "since": "2026-01-02T15:04:05Z", "rows": [{"n": 1}]}`
	for _, test := range []struct {
		old, changed string
		breaks       bool
	}{
		{`"state"`, `"added": 1, "state"`, false},
		{`Finished`, `Over`, false},
		{`2026`, `2027`, false},
		{`"state"`, `"status"`, true},
		{`done`, `warning`, true},
		{`"Finished"`, `["Finished"]`, true},
		{`"2026-01-02T15:04:05Z"`, `"today"`, true},
		{`{"n": 1}`, `{"n": "1"}`, true},
		{`{"n": 1}`, `{"n": 1}, {"n": 2}`, true},
	} {
		now := strings.Replace(released, test.old, test.changed, 1)
		if err := keepsValue("", gjson.Parse(released), gjson.Parse(now)); (err != nil) != test.breaks {
			t.Errorf("%s: got %v, want a break: %v", now, err, test.breaks)
		}
	}
}

// requestRoute is the script command "request socket|port STATUS METHOD PATH [HEADER|@BODYFILE]...".
// It prints the first line of the answer.
func requestRoute(ts *testscript.TestScript, _ bool, args []string) {
	network, address := "unix", filepath.Join(ts.Getenv("HOME"), ".telltale", "telltale.sock")
	host := "localhost"
	if args[0] == "port" {
		_ = ts.Exec("telltale", "doctor", "--json") // It exits 10, since Codex trusts no hook here.
		network, address = "tcp", gjson.Get(ts.ReadFile("stdout"), "monitor.listening").Str
		host = address
	}
	body, headers := "", http.Header{}
	for _, arg := range args[4:] {
		if name, value, isHeader := strings.Cut(arg, ": "); isHeader {
			headers.Set(name, value)
		} else {
			body = ts.ReadFile(strings.TrimPrefix(arg, "@"))
		}
	}
	request, err := http.NewRequest(args[2], "http://"+host+args[3], strings.NewReader(body))
	ts.Check(err)
	request.Header, request.Host = headers, headers.Get("Host")

	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial(network, address) }
	client := http.Client{Transport: &http.Transport{DialContext: dial}, Timeout: time.Minute}
	defer client.CloseIdleConnections()
	response, err := client.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	if strconv.Itoa(response.StatusCode) != args[1] {
		ts.Fatalf("the answer is %s, want %s", response.Status, args[1])
	}
	line, _ := bufio.NewReader(response.Body).ReadString('\n') // An empty answer has no line.
	fmt.Fprint(ts.Stdout(), line)
}
