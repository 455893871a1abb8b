package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"log/slog"
	"slices"

	"golang.org/x/sys/unix"
)

// Flavours, sizes and offsets from xnu's sys/proc_info.h and sys/fcntl.h.
// This file builds everywhere so that it is tested everywhere.
const (
	listDescriptors = 1 // PROC_PIDLISTFDS
	descriptorSize  = 8 // struct proc_fdinfo
	typeOffset      = 4 // proc_fdtype
	vnodeType       = 1 // PROX_FDTYPE_VNODE

	fileInfo       = 2    // PROC_PIDFDVNODEPATHINFO
	fileInfoSize   = 1200 // struct vnode_fdinfowithpath
	filePathOffset = 176  // pvip.vip_path
	openForWriting = 2    // FWRITE, in pfi.fi_openflags

	dirInfo       = 9    // PROC_PIDVNODEPATHINFO
	dirInfoSize   = 2352 // struct proc_vnodepathinfo
	dirPathOffset = 152  // pvi_cdir.vip_path

	maxPath = 1024 // MAXPATHLEN
)

var errRefused = errors.New("libproc gave no answer")

// libproc holds the calls of macOS's process library. Each returns the bytes that it wrote, or 0 on failure.
type libproc struct {
	pidinfo   func(pid, flavour int32, arg uint64, buffer *byte, size int32) int32
	pidfdinfo func(pid, fd, flavour int32, buffer *byte, size int32) int32
	pidpath   func(pid int32, buffer *byte, size uint32) int32
}

// choose returns the native inspector if it is wanted, loads and passes the probe, and else lsof.
func choose(wanted bool, load func() (inspector, error)) inspector {
	if !wanted {
		return lsof{because: "TELLTALE_NATIVE is off"}
	}
	native, err := load()
	if err == nil {
		err = probe(native)
	}
	if err != nil {
		slog.Warn("libproc failed; carrying on with lsof", "cause", err)
		return lsof{because: err.Error()}
	}
	return native
}

func (libproc) String() string { return "libproc" }

func (l libproc) executable(pid int) (string, error) {
	path := make([]byte, 4*maxPath) // PROC_PIDPATHINFO_MAXSIZE
	if l.pidpath(int32(pid), &path[0], uint32(len(path))) <= 0 {
		return "", errRefused
	}
	return unix.ByteSliceToString(path), nil
}

func (l libproc) dir(pid int) (string, error) {
	info := make([]byte, dirInfoSize)
	if l.pidinfo(int32(pid), dirInfo, 0, &info[0], dirInfoSize) != dirInfoSize {
		return "", errRefused
	}
	return unix.ByteSliceToString(info[dirPathOffset:][:maxPath]), nil
}

func (l libproc) writing(pid int) ([]string, error) {
	// Asked with no buffer, the kernel gives the size of the descriptor table and some room to grow.
	size := l.pidinfo(int32(pid), listDescriptors, 0, nil, 0)
	if size <= 0 {
		return nil, errRefused
	}
	table := make([]byte, size)
	used := l.pidinfo(int32(pid), listDescriptors, 0, &table[0], size)
	if used <= 0 || used > size {
		return nil, errRefused
	}
	var paths []string
	info := make([]byte, fileInfoSize)
	for entry := range slices.Chunk(table[:used-used%descriptorSize], descriptorSize) {
		if binary.NativeEndian.Uint32(entry[typeOffset:]) != vnodeType {
			continue
		}
		fd := int32(binary.NativeEndian.Uint32(entry))
		stillOpen := l.pidfdinfo(int32(pid), fd, fileInfo, &info[0], fileInfoSize) == fileInfoSize
		if stillOpen && binary.NativeEndian.Uint32(info)&openForWriting != 0 {
			paths = append(paths, unix.ByteSliceToString(info[filePathOffset:]))
		}
	}
	return paths, nil
}

// decodeArgs reads KERN_PROCARGS2: a count, the executable's path, padding, and the arguments.
// The environment follows them, and is left alone.
func decodeArgs(block []byte) ([]string, error) {
	const countSize = 4
	errShort := errors.New("the command line is cut short")
	if len(block) < countSize {
		return nil, errShort
	}
	_, rest, _ := bytes.Cut(block[countSize:], []byte{0})
	rest = bytes.TrimLeft(rest, "\x00")
	var line []string
	for range binary.NativeEndian.Uint32(block) {
		arg, after, ended := bytes.Cut(rest, []byte{0})
		if !ended {
			return nil, errShort
		}
		line, rest = append(line, string(arg)), after
	}
	return line, nil
}
