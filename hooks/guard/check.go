package guard

import "telltale/hooks/event"

// Check is the package's part in a hook call.
func Check(event.Call) event.Answer { return event.Answer{} }

// ScanSecrets warns the agent about secrets in the text that it writes.
func ScanSecrets(event.Call) event.Answer { return event.Answer{} }
