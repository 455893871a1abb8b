package claude

import "telltale/sessions"

// testedVersions are those on which the lab runs every situation.
func testedVersions() sessions.VersionRange {
	return sessions.VersionRange{Oldest: sessions.Version{2, 1, 328}, Newest: sessions.Version{2, 1, 358}}
}
