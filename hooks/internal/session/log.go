package session

import (
	"errors"
	"io"

	"telltale/hooks/event"
	"telltale/internal/fsutil"
	"telltale/sessions/transcript"
)

// Tail reads the events in the last size bytes of the session's log.
func Tail(call event.Call, size int64, emit func(transcript.Event)) error {
	if call.Caller.Logs == nil {
		return errors.ErrUnsupported
	}
	log, info, err := fsutil.Open(call.Transcript)
	if err != nil {
		return err
	}
	defer log.Close()
	decoder := transcript.NewDecoder(call.Caller.Logs, emit)
	if info.Size() > size {
		decoder.SkipLine()
	}
	_, err = io.Copy(decoder, io.NewSectionReader(log, max(0, info.Size()-size), size))
	decoder.Flush()
	return err
}
