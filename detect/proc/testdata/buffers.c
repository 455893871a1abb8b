/*
 * Writes the buffer that a libproc call would fill, laid out by the C compiler.
 *
 *   buffers table FD TYPE ...    buffers file FLAGS PATH    buffers dir PATH
 *
 * On macOS the structures are the system's own. Elsewhere they are restated, field for field.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#include <sys/proc_info.h>
#else
struct proc_fdinfo { int32_t proc_fd; uint32_t proc_fdtype; };
struct proc_fileinfo { uint32_t fi_openflags, status; int64_t offset; int32_t type; uint32_t guard; };
struct vinfo_stat {
	uint32_t dev;
	uint16_t mode, links;
	uint64_t inode;
	uint32_t uid, gid;
	int64_t times[8], size, blocks;
	int32_t block_size;
	uint32_t flags, generation, rdev;
	int64_t spare[2];
};
struct vnode_info { struct vinfo_stat stat; int type, pad; int32_t fsid[2]; };
struct vnode_info_path { struct vnode_info vip_vi; char vip_path[1024]; };
struct vnode_fdinfowithpath { struct proc_fileinfo pfi; struct vnode_info_path pvip; };
struct proc_vnodepathinfo { struct vnode_info_path pvi_cdir, pvi_rdir; };
#endif

/* Every other byte is set, so that a read at a wrong offset cannot pass for an empty value. */
#define NOISY(type, name) struct type name; memset(&name, 0xAA, sizeof name)

int main(int argc, char **argv) {
	if (strcmp(argv[1], "table") == 0) {
		for (int i = 2; i + 1 < argc; i += 2) {
			struct proc_fdinfo entry = {.proc_fd = atoi(argv[i]), .proc_fdtype = atoi(argv[i + 1])};
			fwrite(&entry, sizeof entry, 1, stdout);
		}
	} else if (strcmp(argv[1], "file") == 0) {
		NOISY(vnode_fdinfowithpath, file);
		file.pfi.fi_openflags = atoi(argv[2]);
		strcpy(file.pvip.vip_path, argv[3]);
		fwrite(&file, sizeof file, 1, stdout);
	} else {
		NOISY(proc_vnodepathinfo, dirs);
		strcpy(dirs.pvi_cdir.vip_path, argv[2]);
		fwrite(&dirs, sizeof dirs, 1, stdout);
	}
	return 0;
}
