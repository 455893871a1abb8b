package lab

import (
	"io"
	"strconv"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/xproto"
)

// Redraws returns a counter of the X server's reports that the window was drawn in.
func (w Window) Redraws() func() int64 {
	l := w.desktop.lab
	l.t.Helper()
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConnDisplay(l.Must("printenv", "DISPLAY"))
	l.Check(err)
	l.Check(damage.Init(conn))
	_, err = damage.QueryVersion(conn, 1, 1).Reply()
	l.Check(err)
	watch, err := damage.NewDamageId(conn)
	l.Check(err)
	window, err := strconv.Atoi(w.ID)
	l.Check(err)
	l.Check(damage.CreateChecked(conn, watch, xproto.Drawable(window), damage.ReportLevelRawRectangles).Check())

	var count atomic.Int64
	go func() {
		for event, _ := conn.WaitForEvent(); event != nil; event, _ = conn.WaitForEvent() {
			count.Add(1)
		}
	}()
	return count.Load
}
