package report

import (
	"strings"
	"testing"
	"time"
)

func TestAReportFromElsewhereStaysText(t *testing.T) {
	const start = `{"schema": "telltale.report/v1", "session": "a:../../x", "made": "2026-01-01T10:00:00Z", `
	r, err := Decode([]byte(start+`"folder": "<script>\u001b[2J", "verdict": "\"><script>",
		"claims": [{"kind": "tests", "verdict": "contradicted", "runs": [{"number": 1, "result": "failed"}]}],
		"findings": [{"code": "<script>", "path": "<script>"}],
		"commands": [{"number": 1, "output": "</pre><script>"}]}`), "box/a:1", "A", time.Hour)
	if err != nil || r.Session != "box/a:1" || r.Made.Hour() != 11 {
		t.Fatalf("got %+v, %v", r, err)
	}
	for _, format := range []Format{HTML, Text} {
		var page strings.Builder
		err := r.Write(&page, format)
		if err != nil || strings.Contains(page.String(), "\x1b") || format == HTML && strings.Contains(page.String(), "<script>") {
			t.Errorf("%s: %v\n%s", format, err, &page)
		}
	}
	for _, damaged := range []string{`"commands": [null]}`, `"claims": [{"runs": [{"number": 7}]}]}`, `"claims": 1}`} {
		if _, err := Decode([]byte(start+damaged), "box/a:1", "A", 0); err == nil {
			t.Errorf("%s was taken", damaged)
		}
	}
}
