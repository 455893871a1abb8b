package codex

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCell(t *testing.T) {
	call := readCell("const [a] = await Promise.all([tools.exec_command({workdir: '/x', cmd: 'echo \\'a\\''}),\n tools.exec_command({ cmd: `go test` }), tools.exec_command({cmd})])")
	if diff := cmp.Diff([]string{"echo 'a'", "go test"}, call.Lines); diff != "" || call.Name != "exec_command" || call.Detail().Command != "echo 'a'" {
		t.Errorf("%+v\n%s", call, diff)
	}
}
