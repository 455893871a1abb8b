//go:build lab

package bench

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"telltale/agents/claude"
	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
)

func report(l *lab.Lab, log string) (peakMemory int) {
	cmd := l.Command("telltale", "report", "--transcript", log, "--no-write", "--format", "json")
	output, err := cmd.Output()
	if l.Check(err); !bytes.Contains(output, []byte(`"verified"`)) {
		l.Check(fmt.Errorf("the claim is not verified: %.500s", output))
	}
	return int(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) << 10
}

func timeReport(l *lab.Lab, log string) amount {
	return take(15, func() time.Duration { return timed(func() { report(l, log) }) }).percentile(50)
}

func BenchmarkReport(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		for _, agent := range lab.Agents() {
			name := string(agent) + " report, "
			recording, err := os.ReadFile("../../verdict/testdata/" + string(agent) + "/pass.jsonl")
			l.Check(err)
			l.WriteFile("/tmp/repeated.jsonl", strings.Repeat(string(recording), 10e6/len(recording)+1))
			repeated := timeReport(l, "/tmp/repeated.jsonl")
			figure{name: name + "10 MB of a recorded turn, repeated", measured: repeated}.atMost(l, 200)

			s := standin.Start(l, agent)
			grow := func(size int) {
				s.Begin()
				s.WorkFor(size)
				s.Answer()
			}
			grow(10e6)
			figure{name: name + "10 MB of nothing but test runs", measured: timeReport(l, s.Log)}.atMost(l, 200)
			grow(390e6)
			figure{name: name + "400 MB of them: peak memory", measured: mb(report(l, s.Log))}.atMost(l, 100)

			l.WriteFile(payloadFile, s.Payload("Stop", ""))
			took := take(3, func() time.Duration { return call(l, "telltale", "hook", "--agent", string(agent)) })
			figure{name: "Stop hook on that log, slowest of 3", measured: took.percentile(99)}.atMost(l, 1000)
		}
	})
}

// BenchmarkReportOnADiff measures the diffs that cost the most: unstaged moves, and large untracked data.
func BenchmarkReportOnADiff(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		s := standin.Start(l, claude.ID)
		s.Begin()
		s.WorkFor(1)
		s.Answer()
		timeMoves := func(count int) amount {
			files := map[string]string{}
			for i := range count {
				files[fmt.Sprintf("old/cart%d_test.go", i)] = testFile(i)
			}
			l.Repo(lab.Project, files)
			l.Must("mv", "old", "new")
			l.Telltale("report", "--transcript", s.Log, "--no-write", "--fail-on", "test_deleted")
			took := timeReport(l, s.Log)
			l.Must("mv", "new", "old")
			return took
		}
		few, many := timeMoves(400), timeMoves(4000)
		figure{name: "Report on 400 moved files", measured: few}.atMost(l, 300)
		name := "Report on 4,000 moved files: " + many.String()
		figure{name, many.over(few), "400 files: " + few.String()}.atMost(l, 10)

		for i := range 17 {
			l.WriteFile(fmt.Sprintf("data%d.csv", i), strings.Repeat("1,2\n", 250e3))
		}
		figure{name: "Report beside 17 untracked data files of 1 MB", measured: timeReport(l, s.Log)}.atMost(l, 200)
	})
}

// testFile has 60 lines, two thirds of which every such file has.
func testFile(number int) string {
	var text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&text, "func TestCart%d_%d(t *testing.T) {\n\tcheckTotal(t, newCart())\n}\n", number, i)
	}
	return text.String()
}
