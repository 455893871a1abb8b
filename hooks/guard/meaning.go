package guard

import "strconv"

// Meaning says what allowing a rule lets a command do. It completes "Commands may …".
func Meaning(id string) string {
	for _, rule := range Rules() {
		if rule.ID == id {
			return rule.Loses
		}
	}
	return "do nothing more, since no rule is named " + strconv.Quote(printable(id))
}
