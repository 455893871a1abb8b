package codex

import (
	"testing"

	"telltale/internal/shell"

	"github.com/google/go-cmp/cmp"
)

func TestCell(t *testing.T) {
	call := readCell("const [a] = await Promise.all([tools.exec_command({workdir: '/x', cmd: 'echo \\'a\\''}),\n tools.exec_command({ cmd: `go test` }), tools.exec_command({cmd})])")
	if diff := cmp.Diff([]string{"echo 'a'", "go test"}, call.Lines); diff != "" || call.Name != "exec_command" || call.Detail().Command != "echo 'a'" {
		t.Errorf("%+v\n%s", call, diff)
	}
}

func TestFolderOfACell(t *testing.T) {
	const inA, inB = `tools.exec_command({cmd: "ls", workdir: "/a"});`, `tools.exec_command({"cmd": "ls", "workdir": '/b'});`
	for cell, want := range map[string]string{
		`tools.exec_command({cmd: "ls"})`:        "",
		inA:                                      "/a",
		inB + inB:                                "/b",
		inA + inB:                                shell.Unknown,
		inA + `tools.exec_command({cmd: "pwd"})`: shell.Unknown,
		`tools.exec_command({cmd: "ls", workdir: dir})`: shell.Unknown,
	} {
		if got := readCell(cell).Dir; got != want {
			t.Errorf("%s: got %q, want %q", cell, got, want)
		}
	}
}
