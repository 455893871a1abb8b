package claude

import (
	"strings"
	"time"

	"telltale/sessions"
	"telltale/sessions/transcript"
)

// This file reads the errors that end a turn. Their text is compared, and never kept.

// apiError reads the row that stands in for a reply that failed.
func (r *row) apiError() {
	if quota := r.Get("quotaLimits"); quota.Get("status").Str == "rejected" && quota.Get("resetsAt").Int() > 0 {
		reached := sessions.Limit{
			UsedPercent:   100,
			WindowMinutes: windowMinutes(quota.Get("rateLimitType").Str),
			ResetsAt:      time.Unix(quota.Get("resetsAt").Int(), 0).UTC(),
		}
		r.emit(transcript.Event{Kind: transcript.Metered, Limits: []sessions.Limit{reached}})
	}
	r.emit(transcript.Event{Kind: transcript.Ended, Ending: sessions.Errored, Fault: r.fault()})
}

// fault prefers the row's finer signs to the class of error, which is all that a hook is told.
func (r *row) fault() sessions.Fault {
	switch r.Get("apiError").Str {
	case "usage_limit_reached":
		return sessions.UsageLimited
	case "long_context_credits_required", "model_requires_usage_credits":
		return sessions.BillingFault
	case "message_over_context_limit", "autocompact_thrashing":
		return sessions.ContextFull
	case "no_response", "stream_idle_timeout", "network_edge_blocked":
		return sessions.NetworkFault
	}
	switch {
	case r.Get("quotaLimits.status").Str == "rejected":
		return sessions.UsageLimited
	case r.Get("message.stop_reason").Str == "refusal":
		return sessions.Flagged
	case strings.HasPrefix(transcript.TextOf(r.Get("message.content")), "Prompt is too long"):
		return sessions.ContextFull
	default:
		return faultNamed(r.Get("error").Str)
	}
}

// faultNamed classes the error that Claude names in its transcript and in StopFailure.
func faultNamed(name string) sessions.Fault {
	switch name {
	case "server_error", "overloaded":
		return sessions.ServerFault
	case "rate_limit":
		return sessions.RateLimited
	case "authentication_failed", "oauth_org_not_allowed", "cloud_credential_error":
		return sessions.SignedOut
	case "billing_error":
		return sessions.BillingFault
	case "account_on_hold", "verification_required":
		return sessions.AccountFault
	case "model_not_found":
		return sessions.ModelFault
	case "max_output_tokens":
		return sessions.OutputLimited
	default:
		return sessions.OtherFault
	}
}

// resumeNotice reads whether a session that a limit has stopped will go on by itself. Only the notice's words say.
func (r *row) resumeNotice(notice string) {
	switch {
	case strings.HasPrefix(notice, "Automatic continue cancelled"):
		r.emit(transcript.Event{Kind: transcript.ResumeCancelled})
	case strings.HasPrefix(notice, "Usage limit reached") && strings.Contains(notice, " automatically"):
		r.emit(transcript.Event{Kind: transcript.ResumeScheduled})
	}
}

// windowMinutes is how long a kind of limit lasts, or 0. The weekly limits of single models have longer names.
func windowMinutes(kind string) int {
	switch {
	case kind == "five_hour":
		return 5 * 60
	case strings.HasPrefix(kind, "seven_day"):
		return 7 * 24 * 60
	default:
		return 0
	}
}
