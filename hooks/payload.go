package hooks

import (
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"telltale/hooks/event"
	"telltale/hooks/guard"
)

const (
	maxPayload = 64 << 20
	// maxHeading is how much of a larger payload is searched for the fields that say what it is about.
	maxHeading = 64 << 10
)

var errOversized = fmt.Errorf("the payload is over %d MiB", maxPayload>>20)

// readPayload reads all of the input. Of a payload that is too large it returns only the heading, and reports it as cut.
func readPayload(input io.Reader) (payload []byte, cut bool, err error) {
	payload, err = io.ReadAll(io.LimitReader(input, maxPayload+1))
	if len(payload) <= maxPayload {
		return payload, false, err
	}
	_, _ = io.Copy(io.Discard, input) // Otherwise the agent would see a broken pipe.
	return headingOf(payload[:maxHeading]), true, nil
}

// headingOf makes an object of the fields that are whole in the start of one. Agents put a call's input after its name.
func headingOf(start []byte) []byte {
	var fields []string
	gjson.ParseBytes(start).ForEach(func(key, value gjson.Result) bool {
		if gjson.Valid(value.Raw) {
			fields = append(fields, key.Raw+":"+value.Raw)
		}
		return true
	})
	return []byte("{" + strings.Join(fields, ",") + "}")
}

// replyToOversized holds a tool call that the guard could not read. Any other event is skipped.
func replyToOversized(call event.Call) []byte {
	call.Log.Error("a hook call was not checked", "event", call.Name, "cause", errOversized)
	call.Earlier = guard.Unreadable(call, errOversized.Error())
	if call.Earlier == (event.Answer{}) {
		return call.Caller.Complaint(errOversized)
	}
	return call.Reply()
}
