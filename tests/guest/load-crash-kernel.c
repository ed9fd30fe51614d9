// SPDX-License-Identifier: LGPL-2.1-or-later
/* load-crash-kernel KERNEL INITRD COMMAND-LINE: what kexec -s -p does, with nothing to install. */
#include <fcntl.h>
#include <linux/kexec.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc == 4 && !syscall(SYS_kexec_file_load, open(argv[1], O_RDONLY | O_CLOEXEC),
				  open(argv[2], O_RDONLY | O_CLOEXEC), strlen(argv[3]) + 1, argv[3],
				  KEXEC_FILE_ON_CRASH))
		return 0;
	perror("load-crash-kernel");
	return 1;
}
