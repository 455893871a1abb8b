package gate

import (
	"strings"

	"telltale/hooks/event"
	"telltale/hooks/internal/session"
)

const receiptRequest = "Telltale: this turn edited files. Give your answer again, ending with one line:\n" +
	"Checks run: … Skipped: … Risk: …\n" +
	"List only checks that you really ran. If you ran none, \"not yet verified\" is a good answer."

var receipt = pattern(`(?i)\bchecks run\b|` + admitted)

// receiptGate notes edits as they happen, since the log may not have them yet at Stop.
func receiptGate(call event.Call) (objection string, err error) {
	switch {
	case !call.Settings.ReceiptGate:
	case call.Name == event.Stop:
		memo, err := session.Update(call, forgetEdits)
		if memo.Edited && !memo.Paused && !call.StopHookActive && owesReceipt(call.LastMessage) {
			return receiptRequest, err
		}
		return "", err
	case call.Name == event.UserPromptSubmit && !call.Automatic && call.Subagent == "":
		// An interrupted turn has no Stop. A prompt typed during a turn carries that turn's id.
		_, err = session.Update(call, func(m *session.Memo) {
			if call.Turn == "" || call.Turn != m.EditedTurn {
				forgetEdits(m)
			}
		})
	case session.Edited(call):
		_, err = session.Update(call, func(m *session.Memo) { m.Edited, m.EditedTurn = true, call.Turn })
	}
	return "", err
}

func forgetEdits(m *session.Memo) { m.Edited, m.EditedTurn = false, "" }

func owesReceipt(answer string) bool {
	end := strings.TrimRight(answer, " \t\r\n*_)\"”")
	return end != "" && !strings.HasSuffix(end, "?") && !strings.HasSuffix(end, "？") && !receipt().MatchString(answer)
}
