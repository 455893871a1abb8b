package verdict

const MaxKept = maxKept

var Tail = tail

func (e *Evidence) AllRuns() []*Run { return e.runs }
