package sessions

import (
	"fmt"
	"slices"
	"strings"
)

// Version is an agent's release. The zero Version is unknown, as is 0.0.0, which a build from source reports.
type Version [3]int

// ParseVersion finds the first version in a text, such as "tool v1.2.3-alpha".
func ParseVersion(text string) Version {
	for word := range strings.FieldsSeq(text) {
		var v Version
		_, err := fmt.Sscanf(strings.TrimPrefix(word, "v"), "%d.%d.%d", &v[0], &v[1], &v[2])
		if err == nil && v.Known() {
			return v
		}
	}
	return Version{}
}

// Known reports whether there is a version.
func (v Version) Known() bool { return v != Version{} }

// Before reports whether v is known to be older than another.
func (v Version) Before(other Version) bool { return v.Known() && slices.Compare(v[:], other[:]) < 0 }

// String is empty for an unknown version.
func (v Version) String() string {
	if !v.Known() {
		return ""
	}
	return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2])
}

// VersionRange is the releases of an agent that Telltale was tested with.
type VersionRange struct{ Oldest, Newest Version }

// Drift says how a version lies outside the range, to follow "is". It is empty for one that is inside or unknown.
func (r VersionRange) Drift(v Version) string {
	switch {
	case v.Before(r.Oldest):
		return fmt.Sprintf("older than the versions tested (%s to %s)", r.Oldest, r.Newest)
	case r.Newest.Before(v):
		return fmt.Sprintf("newer than the versions tested (%s to %s)", r.Oldest, r.Newest)
	}
	return ""
}
