// Package gate sends an agent back, once, when it claims a result with no evidence or edits with no receipt.
package gate

import (
	"telltale/hooks/event"
)

// Check is the package's part in a hook call. A gate that fails lets the agent go on.
func Check(call event.Call) event.Answer {
	var answer event.Answer
	for _, gate := range []func(event.Call) (string, error){claimGate, receiptGate} {
		objection, err := gate(call)
		if err != nil {
			call.Log.Error("a gate failed", "event", call.Name, "cause", err)
		} else if objection != "" {
			answer = answer.Merge(event.Answer{Decision: event.Deny, Reason: objection})
		}
	}
	return answer
}
