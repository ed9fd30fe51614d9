// SPDX-License-Identifier: LGPL-2.1-or-later
/* Finds the file that has the kernel image's symbols. */
#include "boot/image.h"

#include <stdio.h>
#include <sys/stat.h>

#include "boot/evidence.h"
#include "boot/image-file.h"
#include "boot/results.h"
#include "files/kernel-files.h"
#include "formats/memory/dump-kind.h"
#include "source/proc-files.h"

static const struct kernel_image no_image;

static int use_elf(const struct boot *boot, struct image_file *file, struct stored_file *elf,
		   const struct kernel_image **ret, struct error *error)
{
	if (elf->object->type == ET_REL || !elf->object->symtab)
		return fail(error, ENOEXEC, "%s: not a kernel image with symbols", file->path);
	file->elf = elf;
	file->build.id = elf->object->build_id;
	return stored_file_read_symbols(elf, error) ?: image_file_use(boot, file, ret);
}

static int open_named(const struct boot *boot, const char *path, const struct kernel_image **ret,
		      struct error *error)
{
	SCOPED(image_file_release) struct image_file file = { .path = path, .is_named = true };
	AUTO(close) int fd = file_open_regular(path, error);
	struct stored_file *elf;

	if (fd < 0)
		return fd;

	enum dump_kind kind = dump_kind_of(fd);

	/* A dump holds kallsyms too, perhaps those of an earlier boot. */
	if (kind == DUMP_ELF || kind == DUMP_KDUMP || kind == DUMP_FLATTENED)
		return fail(error, EINVAL, "%s: a dump of memory, not a kernel image; use --vmcore",
			    path);

	int err = file_store_open(boot->inputs->store, path, &elf, error);

	if (!err && (elf->object->symtab || elf->object->type == ET_REL))
		return use_elf(boot, &file, elf, ret, error);
	if (!err || err == -ENOEXEC)
		err = vmlinuz_read(path, &file.map, &file.build, error);
	if (err == -ENOEXEC)
		err = kallsyms_read(fd, path, boot->log, &file.map, error);
	if (!err && !kallsyms_has_image_code(&file.map))
		return fail(error, EINVAL, "%s: neither a kernel image nor a System.map", path);
	return err ?: image_file_use(boot, &file, ret);
}

/* Debian's System.map has one line, which says where the real file is. */
static int try_system_map(const struct boot *boot, const char *path, const struct build_id *id,
			  const struct kernel_image **ret)
{
	SCOPED(image_file_release) struct image_file file = { .path = path, .build.id = *id };
	const struct log silent = {};
	struct stat status;
	bool is_tiny = !stat(path, &status) && status.st_size < 256;
	int err = kallsyms_read_found(path, is_tiny ? &silent : boot->log, &file.map);

	return err || !kallsyms_has_image_code(&file.map) ? err : image_file_use(boot, &file, ret);
}

static int try_system_maps(const struct boot *boot, const struct kernel_image **ret)
{
	SCOPED(array_release) string_array paths = {};
	SCOPED(arena_release) struct arena arena = {};
	int err = kernel_files_find(boot->settings->root, boot->kernel.release, "System.map",
				    &arena, &paths);

	array_for_each(path, &paths)
		if (!err && !*ret)
			err = try_system_map(boot, *path, &(struct build_id){}, ret);
	return err;
}

/* perf keeps the kallsyms of some boot of each build that it has recorded. */
static int try_perf_cache(const struct boot *boot, const struct kernel_image **ret)
{
	struct host_path path;
	struct build_id id;
	int err = boot_image_build_id(boot, &id);

	if (err || !id.size || !boot->places.perf_cache ||
	    root_resolve(boot->places.perf_cache, &path, "[kernel.kallsyms]/%s/kallsyms",
			 build_id_text(&id).hex))
		return err;
	return try_system_map(boot, path.text, &id, ret);
}

static int try_debug_image(const struct boot *boot, const struct kernel_image **ret)
{
	const struct kernel_image *debug = boot_debug_image(boot);

	if (debug && debug->elf && debug->elf->resident.count)
		*ret = debug;
	return debug ? 0 : -ENOMEM;
}

static int try_vmlinuz(const struct boot *boot, const struct kernel_image **ret)
{
	SCOPED(image_file_release) struct image_file file = {};
	SCOPED(array_release) string_array paths = {};
	SCOPED(arena_release) struct arena arena = {};
	const char *root = boot->settings->root;
	struct error cause;
	int err = kernel_files_find(root, boot->places.release, "vmlinuz", &arena, &paths) ?:
			  kernel_files_find(root, boot->places.release, "vmlinux", &arena, &paths);

	if (err || !paths.count)
		return err;
	file.path = paths.items[0];
	err = vmlinuz_read(file.path, &file.map, &file.build, &cause);
	if (!err || err == -ENOMEM)
		return err ?: image_file_use(boot, &file, ret);

	/* Some distributions let only root read it, and some architectures have other formats. */
	if (err != -EACCES && err != -ENOEXEC)
		log_warning(boot->log, "%s", cause.message);
	return 0;
}

static bool has_image(const struct symbol_list *kallsyms)
{
	return kallsyms->has_code && !kallsyms->is_ignored;
}

static int search(const struct boot *boot, const struct kernel_image **ret)
{
	static int (*const places[])(const struct boot *, const struct kernel_image **) = {
		try_system_maps,
		try_perf_cache,
		try_debug_image,
		try_vmlinuz,
	};
	struct image_info where;
	int err = boot_locate_image(boot, &where);

	if (err || !image_is_located(&where) || has_image(boot_kallsyms(boot)))
		return err;
	for (size_t i = 0; !err && !*ret && i < ARRAY_SIZE(places); i++)
		err = places[i](boot, ret);
	return err;
}

int boot_open_named_image(const struct boot *boot, struct error *error)
{
	const char *named = boot->settings->vmlinux ?: boot->saved->image;
	const struct kernel_image *image = &no_image;

	if (!named || boot->results->image)
		return 0;

	int err = open_named(boot, named, &image, error);

	if (!err)
		boot->results->image = image;
	return err;
}

const struct kernel_image *boot_image(const struct boot *boot)
{
	const struct kernel_image *image = NULL;
	struct error cause;
	int err = boot_open_named_image(boot, &cause);

	if (boot->results->image || err == -ENOMEM)
		return boot->results->image;
	if (err)
		log_warning(boot->log, "%s", cause.message);
	else if (search(boot, &image))
		return NULL;
	return boot->results->image = image ?: &no_image;
}

static const struct kernel_image *find_debug_image(const struct boot *boot)
{
	const struct kernel_image *image = &no_image;
	AUTO(object_free) struct object *headers = NULL;
	struct stored_file *elf;
	struct build_id id;
	struct error cause;

	if (boot_image_build_id(boot, &id) ||
	    debug_image_find(boot->debug_search, &id, boot->kernel.release, &headers))
		return NULL;
	if (!headers)
		return image;

	struct image_file file = { .path = headers->path };
	int err = file_store_open(boot->inputs->store, file.path, &elf, &cause);

	err = err ?: use_elf(boot, &file, elf, &image, &cause);
	if (err && err != -ENOMEM)
		log_warning(boot->log, "%s", cause.message);
	return err == -ENOMEM ? NULL : image;
}

const struct kernel_image *boot_debug_image(const struct boot *boot)
{
	if (!boot->results->debug_image)
		boot->results->debug_image = find_debug_image(boot);
	return boot->results->debug_image;
}

int boot_symbols(const struct boot *boot, struct kernel_symbols *ret)
{
	*ret = (struct kernel_symbols){ boot_kallsyms(boot), boot_image(boot), NULL };
	if (!ret->kallsyms || !ret->image)
		return -ENOMEM;
	ret->of_image = ret->image->map ?: has_image(ret->kallsyms) ? ret->kallsyms : NULL;
	return 0;
}

int boot_image_function(const struct boot *boot, uint64_t address, const char **name)
{
	struct kernel_symbols symbols;

	if (boot_symbols(boot, &symbols))
		return -ENOMEM;

	const struct module *elf = symbols.image->elf;
	uint32_t section = elf ? module_section_at(elf, address) : 0;

	if (section) {
		const struct symbol *symbol =
			symbol_at(&elf->file->stored->symbols, section,
				  address - elf->layout.sections[section].address);

		*name = symbol ? symbol->name : NULL;
	} else if (symbols.of_image) {
		struct listed_place place = symbol_list_find(boot, symbols.of_image, address);

		*name = place.covers ? place.symbol->name : NULL;
	}
	return 0;
}

int boot_image_source(const struct boot *boot, uint64_t start, uint64_t address, bool inlines,
		      const struct kmodmap_source **ret)
{
	const struct kernel_image *image = boot_debug_image(boot);
	uint32_t section = image && image->elf ? module_section_at(image->elf, address) : 0;

	*ret = NULL;
	if (!section)
		return image ? 0 : -ENOMEM;

	struct stored_file *file = image->elf->file->stored;
	uint64_t base = image->elf->layout.sections[section].address;
	const struct symbol *symbol = symbol_from(&file->symbols, section, start - base);
	const char *why = trust_in_file(&image->facts).why;

	/* The name and the line must be of the same function. */
	if (!symbol || symbol->offset != start - base)
		return 0;
	if (why)
		log_warning(boot->log, "source lines may be wrong: %s", why);
	return stored_file_source(file, boot->debug_search, KERNEL_IMAGE_NAME, section,
				  address - base, inlines, ret);
}
