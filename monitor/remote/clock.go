package remote

import "time"

// clockSlack is how far an estimate may be off before it is changed. Each change moves the dates of all
// the machine's sessions, which makes their states look new.
const clockSlack = 2 * time.Second

// clock turns a machine's ages into times here.
type clock struct {
	// behind is what must be added to its times, in whole seconds.
	behind time.Duration
	// lastReading is the difference that the last heartbeat showed.
	lastReading time.Duration
}

// set takes a reading that cannot have been held up on its way.
func (c *clock) set(there, here time.Time) {
	c.lastReading = here.Sub(there)
	if (c.lastReading - c.behind).Abs() > clockSlack {
		c.behind = c.lastReading.Round(time.Second)
	}
}

// follow takes a heartbeat. It believes a new difference only when two in a row show it:
// those that a frozen link held up arrive together, and so disagree.
func (c *clock) follow(there, here time.Time) {
	previous := c.lastReading
	c.lastReading = here.Sub(there)
	if (c.lastReading - previous).Abs() < time.Second {
		c.set(there, here)
	}
}
