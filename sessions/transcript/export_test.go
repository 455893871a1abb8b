package transcript

const (
	KeptEnd   = keptEnd
	MaxRecord = maxRecord
)
