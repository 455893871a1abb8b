//go:build lab

package bench

import (
	"bytes"
	"strconv"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"telltale/e2e/lab"
	"telltale/e2e/lab/standin"
	"telltale/sessions"
)

func BenchmarkPanelIdle(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		for _, s := range standin.Crowd(l, 10) {
			s.Answer()
		}
		d := l.Desktop()
		bare := l.Start("window")
		d.Window("Bare")
		for _, park := range []string{"off", "on"} {
			l.Setenv("TELLTALE_PARK", park)
			panel := d.Panel()
			redraws := d.Window("Telltale").Redraws()
			time.Sleep(5 * time.Second)
			before := redraws()
			cpu := load(idle, panel, bare)
			memory, bareMemory := mb(panel.Memory()), mb(bare.Memory())

			name := "Panel idle, parking " + park + ": "
			figure{name: name + "redraws", measured: amount{value: float64(redraws() - before)}}.atMost(l, 0)
			if baseline := "bare window: " + cpu[1].String(); park == "on" {
				figure{name + "CPU", cpu[0], baseline}.atMost(l, 0.5)
			} else {
				figure{name + "CPU, " + cpu[0].String(), cpu[0].over(cpu[1]), baseline}.atMost(l, 1.15)
			}
			figure{name + "memory, " + memory.String(), memory.over(bareMemory), "bare window: " + bareMemory.String()}.atMost(l, 1.15)
			panel.Stop()
		}
	})
}

func BenchmarkPanelLatency(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		codex := standin.Crowd(l, 10)[1]
		d := l.Desktop()
		d.Panel()
		d.Tray.WaitItem(string(sessions.Working))
		window := d.Window("Telltale")
		redraws, pixels := window.Redraws(), pixelsOf(l, window)
		took := take(60, func() time.Duration {
			signal(l, codex, "PostToolUse")
			time.Sleep(300 * time.Millisecond)
			before, seen := pixels(), redraws()
			return timed(func() {
				signal(l, codex, "PermissionRequest")
				for ; ; time.Sleep(time.Millisecond) {
					if latest := redraws(); latest != seen {
						if seen = latest; !bytes.Equal(pixels(), before) {
							return
						}
					}
				}
			})
		})
		figure{name: "Signal to changed pixels, p95", measured: took.percentile(95)}.atMost(l, 100)
	})
}

// pixelsOf reads the first lamps straight from the X server, which is far quicker than a screenshot.
func pixelsOf(l *lab.Lab, window lab.Window) func() []byte {
	conn, err := xgb.NewConnDisplay(l.Must("printenv", "DISPLAY"))
	l.Check(err)
	id, err := strconv.Atoi(window.ID)
	l.Check(err)
	const lamps, firstRows = 40, 100
	return func() []byte {
		image, err := xproto.GetImage(conn, xproto.ImageFormatZPixmap, xproto.Drawable(id), 0, 0, lamps, firstRows, ^uint32(0)).Reply()
		l.Check(err)
		return image.Data
	}
}
