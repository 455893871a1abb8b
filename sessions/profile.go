package sessions

// Profile is what the board and the displays know of an agent.
type Profile struct {
	ID Agent
	// Title is the agent's name as its maker writes it.
	Title string
	// Surfaces are the rows that its sessions can appear in. Agents may share one.
	Surfaces []SurfaceProfile
}

// SurfaceProfile describes one row of the board.
type SurfaceProfile struct {
	ID    Surface
	Title string
	// Blind says what cannot be seen of this agent's sessions there.
	Blind string
}
