package sessions

import "time"

// Board folds facts into sessions.
type Board struct{}

func (Found) apply(*Board, time.Time)      {}
func (Left) apply(*Board, time.Time)       {}
func (Registered) apply(*Board, time.Time) {}
func (Logged) apply(*Board, time.Time)     {}
func (Flagged) apply(*Board, time.Time)    {}
func (Editors) apply(*Board, time.Time)    {}
func (Judged) apply(*Board, time.Time)     {}
func (Trouble) apply(*Board, time.Time)    {}
func (Signal) apply(*Board, time.Time)     {}
