package session

import (
	"io"

	"telltale/hooks/event"
	"telltale/internal/fsutil"
	"telltale/sessions/transcript"
)

// Head reads the events in the first size bytes of the session's log.
func Head(call event.Call, size int64, emit func(transcript.Event)) error {
	return readLog(call, func(int64) int64 { return 0 }, size, emit)
}

// Tail reads the events in the last size bytes of the session's log.
func Tail(call event.Call, size int64, emit func(transcript.Event)) error {
	return readLog(call, func(length int64) int64 { return max(0, length-size) }, size, emit)
}

func readLog(call event.Call, startIn func(length int64) int64, size int64, emit func(transcript.Event)) error {
	path := call.LogPath()
	if path == "" {
		return event.ErrNoLog
	}
	log, info, err := fsutil.Open(path)
	if err != nil {
		return err
	}
	defer log.Close()
	decoder := transcript.NewDecoder(call.Caller.Logs, emit)
	start := startIn(info.Size())
	if start > 0 {
		decoder.SkipLine()
	}
	_, err = io.Copy(decoder, io.NewSectionReader(log, start, size))
	decoder.Flush()
	return err
}
