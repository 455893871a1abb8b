package sessions

// A SideChatHost is a Tracker whose session may hold other conversations beside its own.
// Their hooks bear ids that have no row.
type SideChatHost interface {
	// SideChat says whether a signal is from one of the session's side chats.
	SideChat(s Signal) Likelihood
}

// Likelihood is how sure an answer is.
type Likelihood int

// The likelihoods.
const (
	RuledOut Likelihood = iota
	Possible
	Certain
)

// fromSideChat readdresses a side chat's signal to its session, as if from a subagent. Any other signal is left as it is.
// With guess set, it is enough that only one session can be meant.
func (b *Board) fromSideChat(s Signal, guess bool) Signal {
	var hosts []*entry
	for _, e := range b.ordered {
		host, ok := e.tracker.(SideChatHost)
		if !ok || e.id().Agent() != s.ID.Agent() {
			continue
		}
		switch host.SideChat(s) {
		case Certain:
			return s.sentOnTo(e)
		case Possible:
			hosts = append(hosts, e)
		}
	}
	// A refusal is an accusation, so it is never put on a session by a guess.
	if guess && len(hosts) == 1 && s.Kind != CallRefused {
		return s.sentOnTo(hosts[0])
	}
	return s
}

func (s Signal) sentOnTo(host *entry) Signal {
	if s.Subagent == "" {
		s.Subagent = s.ID.Native()
	}
	s.ID = host.id()
	return s
}
