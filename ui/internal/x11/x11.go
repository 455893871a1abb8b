// Package x11 reads and writes windows' properties on an X server.
package x11

import (
	"io"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// AllDesktops is the _NET_WM_DESKTOP of a window that is on every one.
const AllDesktops = 0xFFFFFFFF

// maxProperty is in units of four bytes.
const maxProperty = 1 << 16

// Display is a connection to the X server, for one goroutine at a time.
type Display struct {
	Conn  *xgb.Conn
	Root  xproto.Window
	atoms map[string]xproto.Atom
}

// Open connects to the server that DISPLAY names.
func Open() (Display, error) {
	xgb.Logger.SetOutput(io.Discard) // It remarks on every display that needs no cookie.
	conn, err := xgb.NewConn()
	if err != nil {
		return Display{}, err
	}
	return Display{conn, xproto.Setup(conn).DefaultScreen(conn).Root, map[string]xproto.Atom{}}, nil
}

// Atom returns None on failure, which the request that uses it then reports.
func (d Display) Atom(name string) xproto.Atom {
	if _, known := d.atoms[name]; !known {
		if reply, err := xproto.InternAtom(d.Conn, false, uint16(len(name)), name).Reply(); err == nil && reply != nil {
			d.atoms[name] = reply.Atom
		}
	}
	return d.atoms[name]
}

// Property is empty for a window that has closed.
func (d Display) Property(w xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(d.Conn, false, w, d.Atom(name), xproto.GetPropertyTypeAny, 0, maxProperty).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

// Numbers reads a property that is a list of 32-bit values.
func (d Display) Numbers(w xproto.Window, name string) []uint32 {
	var numbers []uint32
	for value := d.Property(w, name); len(value) >= 4; value = value[4:] {
		numbers = append(numbers, xgb.Get32(value))
	}
	return numbers
}

// Lists reports whether a property that is a list of atoms holds the named one.
func (d Display) Lists(w xproto.Window, name, atom string) bool {
	return slices.Contains(d.Numbers(w, name), uint32(d.Atom(atom)))
}

// SetNumbers replaces a property, and waits until the server has done so.
func (d Display) SetNumbers(w xproto.Window, name string, kind xproto.Atom, numbers ...uint32) error {
	data := make([]byte, 4*len(numbers))
	for i, number := range numbers {
		xgb.Put32(data[4*i:], number)
	}
	return xproto.ChangePropertyChecked(d.Conn, xproto.PropModeReplace, w, d.Atom(name), kind, 32, uint32(len(numbers)), data).Check()
}

// SetAtoms is SetNumbers for a list of atoms.
func (d Display) SetAtoms(w xproto.Window, name string, atoms ...string) error {
	numbers := make([]uint32, len(atoms))
	for i, atom := range atoms {
		numbers[i] = uint32(d.Atom(atom))
	}
	return d.SetNumbers(w, name, xproto.AtomAtom, numbers...)
}
