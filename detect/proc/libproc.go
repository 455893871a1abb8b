package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"log/slog"
	"slices"

	"golang.org/x/sys/unix"
)

// Flavours, sizes and offsets from xnu's headers, where `make lint-mac` works out the C in each comment.
// This file builds everywhere so that it is tested everywhere.
const (
	listDescriptors = 1 // PROC_PIDLISTFDS
	descriptorSize  = 8 // sizeof(struct proc_fdinfo)
	typeOffset      = 4 // offsetof(struct proc_fdinfo, proc_fdtype)
	vnodeType       = 1 // PROX_FDTYPE_VNODE

	fileInfo       = 2    // PROC_PIDFDVNODEPATHINFO
	fileInfoSize   = 1200 // sizeof(struct vnode_fdinfowithpath)
	flagsOffset    = 0    // offsetof(struct vnode_fdinfowithpath, pfi.fi_openflags)
	filePathOffset = 176  // offsetof(struct vnode_fdinfowithpath, pvip.vip_path)
	openForWriting = 2    // FWRITE

	dirInfo       = 9    // PROC_PIDVNODEPATHINFO
	dirInfoSize   = 2352 // sizeof(struct proc_vnodepathinfo)
	dirPathOffset = 152  // offsetof(struct proc_vnodepathinfo, pvi_cdir.vip_path)

	maxPath       = 1024 // MAXPATHLEN
	maxExecutable = 4096 // PROC_PIDPATHINFO_MAXSIZE

	// KERN_PROCARGS2 starts with the number of arguments.
	countSize = 4 // sizeof(int)
)

var errRefused = errors.New("libproc gave no answer")

// libproc holds the calls of macOS's process library. Each returns the bytes that it wrote, or 0 on failure.
type libproc struct {
	pidinfo   func(pid, flavour int32, arg uint64, buffer *byte, size int32) int32
	pidfdinfo func(pid, fd, flavour int32, buffer *byte, size int32) int32
	pidpath   func(pid int32, buffer *byte, size uint32) int32
	// procargs reads KERN_PROCARGS2.
	procargs func(pid int) ([]byte, error)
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
	path := make([]byte, maxExecutable)
	if l.pidpath(int32(pid), &path[0], maxExecutable) > 0 {
		return unix.ByteSliceToString(path), nil
	}
	// The kernel has no path for a file that an upgrade has removed, but it keeps the one that was run.
	block, err := l.procargs(pid)
	if err != nil || len(block) <= countSize || block[countSize] == 0 {
		return "", errRefused
	}
	return unix.ByteSliceToString(block[countSize:]), nil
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
		if stillOpen && binary.NativeEndian.Uint32(info[flagsOffset:])&openForWriting != 0 {
			paths = append(paths, unix.ByteSliceToString(info[filePathOffset:]))
		}
	}
	return paths, nil
}

// decodeArgs reads KERN_PROCARGS2: a count, the executable's path, padding, and the arguments.
// The environment follows them, and is left alone.
func decodeArgs(block []byte) ([]string, error) {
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
