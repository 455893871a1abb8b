//go:build lab

package bench

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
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

// unfoldAll makes the next panel start with every session listed.
func unfoldAll(l *lab.Lab) {
	l.Check(lab.TelltaleHome.Create())
	l.WriteFile(lab.TelltaleHome.Path("panel.json"),
		`{"version": 1, "data": {"welcomed": true, "unfolded": {"claude-code": true, "codex-cli": true}}}`)
}

// BenchmarkPanelChange counts all that the panel's process spends, its monitor and its tray item included.
func BenchmarkPanelChange(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		const many, few, changes, interval = 200, 20, 40, 250 * time.Millisecond
		crowd := standin.Crowd(l, many)
		d := l.Desktop()
		unfoldAll(l)
		panel := d.Panel()
		d.Tray.WaitItem("more")
		window := d.Window("Telltale")
		redraws := window.Redraws()
		time.Sleep(time.Minute) // Until then every age changes each second.

		costOf := func(process *lab.Process, redraws func() int64, change func(step int)) amount {
			time.Sleep(2 * time.Second)
			before, undrawn := process.CPUTime(), 0
			for step := range changes {
				drawn := redraws()
				change(step)
				time.Sleep(interval)
				if redraws() == drawn {
					undrawn++
				}
			}
			if undrawn > changes/5 {
				b.Fatalf("%d of %d changes were not drawn before the next", undrawn, changes)
			}
			return ms((process.CPUTime() - before) / changes)
		}
		// A tool call changes one row. A question also changes the menu bar's lamp, number and menu, and starts a blink.
		call := func(step int) { signal(l, crowd[0], []string{"PreToolUse", "PostToolUse"}[step%2]) }
		ask := func(step int) { crowd[0].Status([]string{"waiting", "busy"}[step%2]) }
		callAmongMany, askAmongMany := costOf(panel, redraws, call), costOf(panel, redraws, ask)
		size := window.Bounds().Size()
		for _, s := range crowd[few:] {
			s.Exit()
		}
		l.Eventually("the sessions to leave", func() bool {
			return !slices.ContainsFunc(d.Tray.Menu(), func(item lab.MenuItem) bool {
				return strings.Contains(item.Label, "more")
			})
		})
		callAmongFew, askAmongFew := costOf(panel, redraws, call), costOf(panel, redraws, ask)
		panel.Stop()

		bare := l.Start("window", "-height", strconv.Itoa(size.Y), "-change", interval.String())
		alone := costOf(bare, d.Window("Bare").Redraws(), func(int) {})

		record := func(change string, amongMany, amongFew amount) {
			name := "Panel, " + change + " among 200 sessions, " + amongMany.String()
			figure{name, amongMany.over(amongFew), "among 20: " + amongFew.String()}.atMost(l, 1.25)
			figure{name, amongMany.over(alone), "bare window changing a label: " + alone.String()}.atMost(l, 1.5)
		}
		record("one row's change", callAmongMany, callAmongFew)
		record("one change of a row and the menu bar", askAmongMany, askAmongFew)
	})
}

// BenchmarkPanelBlink measures the first minute of a question, in which its lamp blinks and its
// age counts seconds, and the minute after. The second stands for the other nine of ten.
func BenchmarkPanelBlink(b *testing.B) {
	lab.Measure(b, func(l *lab.Lab) {
		crowd := standin.Crowd(l, 10)
		d := l.Desktop()
		unfoldAll(l)
		panel := d.Panel()
		d.Tray.WaitItem(string(sessions.Working))
		d.Window("Telltale")
		time.Sleep(5 * time.Second)

		crowd[0].Status("waiting")
		d.Tray.WaitItem(string(sessions.Asking))
		minute := func() { time.Sleep(time.Minute) }
		first := load(minute, panel)[0]
		later := load(minute, panel)[0]
		figure{
			"Panel, one session asking for ten minutes", percent((first.value + 9*later.value) / 10),
			"first minute " + first.String() + ", then " + later.String(),
		}.atMost(l, 1)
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
