package sessions

// Fault is the kind of error that ended a turn. The vendor's text is never kept.
type Fault int

// The faults.
const (
	OtherFault Fault = iota
	ServerFault
	RateLimited
	UsageLimited
	SignedOut
	BillingFault
	ContextFull
	NetworkFault
	AccountFault
	ModelFault
	Flagged
	// OutputLimited cut an answer short. There is still an answer, so the turn is done.
	OutputLimited
	// ProgramFault is a failure that a program announced without a cause. It may use no model at all.
	ProgramFault
)

// FaultOfStatus is the fault that an HTTP status from a model's API stands for.
func FaultOfStatus(status int) Fault {
	switch {
	case status == 401:
		return SignedOut
	case status == 402:
		return BillingFault
	case status == 429:
		return RateLimited
	case status >= 500:
		return ServerFault
	default:
		return OtherFault
	}
}

// words names a fault in Telltale's own words, to follow "Failed:" or "Stopped:".
func (f Fault) words() string {
	switch f {
	case ServerFault:
		return "server error"
	case RateLimited:
		return "rate limited"
	case UsageLimited:
		return "usage limit reached"
	case SignedOut:
		return "sign-in needed"
	case BillingFault:
		return "billing problem"
	case ContextFull:
		return "context window full"
	case NetworkFault:
		return "connection lost"
	case AccountFault:
		return "account problem"
	case ModelFault:
		return "model not available"
	case Flagged:
		return "stopped by safeguards"
	case ProgramFault:
		return "it reported an error"
	default:
		return "API error"
	}
}
