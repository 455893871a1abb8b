package look

import (
	"time"

	"telltale/sessions"
)

// BlinkFor is how long a new question's lamp blinks. Then it stays lit, since every blink costs a whole frame.
const BlinkFor = 30 * time.Second

// Blink says whether a lamp that stands for these sessions is flashing now, and how soon to ask again.
// That is zero once the lamp is at rest. All lamps keep time with the clock's seconds, so one frame serves them all.
func Blink(among []sessions.Session, now time.Time) (flash bool, next time.Duration) {
	for i := range among {
		asking := among[i].State == sessions.Asking && !among[i].OutOfReach
		if asking && now.Sub(among[i].Since).Abs() < BlinkFor {
			return now.Unix()%2 == 0, time.Second - time.Duration(now.Nanosecond())
		}
	}
	return false, 0
}
