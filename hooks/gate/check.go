package gate

import "telltale/hooks/event"

// Check is the package's part in a hook call.
func Check(event.Call) event.Answer { return event.Answer{} }
