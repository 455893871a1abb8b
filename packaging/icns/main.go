// Icns prints the app's icon in macOS's format, so that a bundle can be made without Apple's tools.
package main

import (
	"bytes"
	"encoding/binary"
	"image/png"
	"log"
	"os"

	"telltale/assets"
)

// slots are the format's types that hold a PNG. Those for 16 and 32 points at single
// density are left out: Finder garbles a PNG there, and scales the next size well.
var slots = []struct {
	kind   string
	pixels int
}{
	{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic13", 256}, {"ic08", 256}, {"ic14", 512}, {"ic09", 512}, {"ic10", 1024},
}

func main() {
	file, err := encode()
	if err == nil {
		_, err = os.Stdout.Write(file)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func encode() ([]byte, error) {
	var elements []byte
	for _, slot := range slots {
		picture, err := assets.Icon("app", slot.pixels)
		if err != nil {
			return nil, err
		}
		var data bytes.Buffer
		if err := png.Encode(&data, picture); err != nil {
			return nil, err
		}
		elements = append(elements, element(slot.kind, data.Bytes())...)
	}
	return element("icns", elements), nil
}

// element is a type, a length that counts this header too, and the data. The file itself is one.
func element(kind string, data []byte) []byte {
	const headerSize = 8
	return append(binary.BigEndian.AppendUint32([]byte(kind), uint32(headerSize+len(data))), data...)
}
