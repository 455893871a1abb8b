package codex

import "telltale/sessions"

// testedVersions are those on which the lab runs every situation.
func testedVersions() sessions.VersionRange {
	return sessions.VersionRange{Oldest: sessions.Version{0, 169, 0}, Newest: sessions.Version{0, 177, 3}}
}
