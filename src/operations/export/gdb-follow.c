// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The script stops the guest in the module loader, and there runs kmodmap again for that one
 * module. So a module that loads later gets the same file and the same checks as the others.
 */
#include "operations/export/gdb-follow.h"

#include <inttypes.h>

#include "boot/image.h"
#include "source/source-memory.h"

static const char follower[] =
	"import os, subprocess, tempfile\n"
	"\n"
	"class KmodmapHook(gdb.Breakpoint):\n"
	"    \"\"\"Stops for a moment in a function whose argument is a struct module.\"\"\"\n"
	"\n"
	"    def __init__(self, address, action):\n"
	"        super().__init__('*%#x' % address, internal=True)\n"
	"        self.action = action\n"
	"\n"
	"    def stop(self):\n"
	"        module = int(gdb.newest_frame().read_register(kmodmap_register)) % 2**64\n"
	"        name = gdb.selected_inferior().read_memory(module + kmodmap_name_offset, 64)\n"
	"        self.action(bytes(name).split(b'\\0')[0].replace(b'-', b'_'))\n"
	"        return False\n"
	"\n"
	"def kmodmap_unload(name):\n"
	"    path = os.fsdecode(kmodmap_files.pop(name, b''))\n"
	"    for file in gdb.objfiles():\n"
	"        if file.filename == path:\n"
	"            word = path.replace('\\\\', '\\\\\\\\').replace('\"', '\\\\\"')\n"
	"            gdb.execute('remove-symbol-file \"%s\"' % word, to_string=True)\n"
	"            break\n"
	"\n"
	"def kmodmap_load(name):\n"
	"    kmodmap_unload(name)\n"
	"    if b'/' in name or b'.ko' in name:  # kmodmap would take it for a file\n"
	"        return\n"
	"    with tempfile.NamedTemporaryFile(suffix='.gdb') as script:\n"
	"        subprocess.run(kmodmap_command + [name], stdin=subprocess.DEVNULL, stdout=script)\n"
	"        before = gdb.objfiles()\n"
	"        gdb.execute('source ' + script.name, to_string=True)\n"
	"    for file in gdb.objfiles():\n"
	"        if file not in before and not file.owner:\n"
	"            kmodmap_files[name] = os.fsencode(file.filename)\n"
	"\n"
	"def kmodmap_park_init(name):\n"
	"    if name in kmodmap_files:\n"
	"        kmodmap_load(name)\n"
	"\n"
	"for hook in globals().get('kmodmap_hooks', []):\n"
	"    hook.delete()\n"
	"kmodmap_hooks = []\n";

/* The first runs once a module is laid out and listed, before its init function. */
static const struct {
	const char *function;
	const char *action;
} hooks[] = {
	{ "do_init_module", "kmodmap_load" },
	{ "module_arch_freeing_init", "kmodmap_park_init" },
	{ "free_module", "kmodmap_unload" },
};

static const struct kernel_memory *live_kernel(const struct boot *boot)
{
	array_for_each(source, &boot->sources)
		if ((*source)->ops == &qemu_source)
			return source_kernel_memory(*source);
	return NULL;
}

int gdb_follow_check(const struct export_job *job)
{
	if (live_kernel(job->boot))
		return 0;
	return fail(job->error, EINVAL,
		    "--follow reads each new module from the guest, so it needs --qemu");
}

static bool is_plain(char c)
{
	return c >= ' ' && c <= '~' && c != '\'' && c != '\\';
}

/* A bytes literal of Python. */
static void add_literal(struct buffer *text, const char *prefix, const char *value)
{
	buffer_printf(text, "b'%s", prefix);
	buffer_add_escaped(text, value, is_plain);
	buffer_add_string(text, "'");
}

void gdb_follow_note_file(struct buffer *files, const char *module, const struct gdb_file *file)
{
	add_literal(files, "", module);
	buffer_add_string(files, ": ");
	add_literal(files, "", file->path);
	buffer_add_string(files, ",\n");
}

static void add_argument(struct buffer *text, const char *prefix, const char *value)
{
	if (!value)
		return;
	add_literal(text, prefix, value);
	buffer_add_string(text, ",\n");
}

/* gdb may run in another folder. */
static void add_path(struct buffer *text, const char *option, const char *path)
{
	AUTO(free) char *here = path && *path != '/' ? getcwd(NULL, 0) : NULL;
	SCOPED(buffer_release) struct buffer whole = {};

	if (!path)
		return;
	buffer_printf(&whole, "%s%s%s", here ?: "", here ? "/" : "", path);
	text->failed |= whole.failed;
	add_argument(text, option, whole.data);
}

/* The command runs itself again. Another program that uses the library needs it in PATH. */
static void add_program(struct buffer *text)
{
	AUTO(free) char *self = realpath("/proc/self/exe", NULL);
	bool is_command = self && ends_with(self, "kmodmap");
	const char *libraries = secure_getenv("LD_LIBRARY_PATH");

	if (is_command && libraries) {
		add_argument(text, "", "env");
		add_argument(text, "LD_LIBRARY_PATH=", libraries);
	}
	add_argument(text, "", is_command ? self : "kmodmap");
}

static void add_command(const struct export_job *job, struct buffer *text)
{
	const struct settings *settings = job->boot->settings;

	buffer_add_string(text, "kmodmap_command = [\n");
	add_program(text);
	buffer_add_string(text, "b'export', b'gdb',\n");
	add_path(text, "--qemu=", settings->qemu);
	add_path(text, "--root=", settings->root);
	add_path(text, "--vmlinux=", settings->vmlinux);
	add_path(text, "--output-dir=", job->directory);
	array_for_each(directory, &settings->module_dirs)
		add_path(text, "--module-dir=", *directory);
	array_for_each(directory, &settings->debug_dirs)
		add_path(text, "--debug-dir=", *directory);
	add_argument(text, "", settings->debuginfod ? "--debuginfod" : NULL);
	buffer_add_string(text, "b'--']\n");
}

static uint64_t address_of(const struct export_job *job, const char *function)
{
	return kallsyms_image_address(job->symbols.kallsyms->table, function);
}

int gdb_add_follower(struct export_job *job, const struct buffer *files, struct buffer *text)
{
	const struct kernel_memory *kernel = live_kernel(job->boot);

	if (!address_of(job, hooks[0].function))
		return fail(job->error, ENOENT, "cannot follow loads: the kernel has no symbol %s",
			    hooks[0].function);

	buffer_add_string(text,
			  "\n# This keeps the map true as modules load and unload.\npython\n");
	add_command(job, text);
	buffer_printf(text, "kmodmap_files = {\n%s}\n", files->data ?: "");
	buffer_printf(text, "kmodmap_register = '%s'\nkmodmap_name_offset = %" PRIu32 "\n\n%s",
		      kernel->machine == EM_X86_64 ? "rdi" : "x0", kernel->module_name_offset,
		      follower);
	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++) {
		uint64_t address = address_of(job, hooks[i].function);

		if (address)
			buffer_printf(text,
				      "kmodmap_hooks.append(KmodmapHook(%#" PRIx64 ", %s))  # %s\n",
				      address, hooks[i].action, hooks[i].function);
	}
	buffer_add_string(text, "end\n");
	return files->failed ? -ENOMEM : 0;
}
