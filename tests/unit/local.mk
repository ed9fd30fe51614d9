# SPDX-License-Identifier: LGPL-2.1-or-later
# Each is one C file, linked with tests/support and the library's insides.
unit_tests = \
	tests/unit/api/context \
	tests/unit/api/lifetimes \
	tests/unit/base/containers \
	tests/unit/base/decompress \
	tests/unit/base/file \
	tests/unit/base/scanners \
	tests/unit/boot/loads \
	tests/unit/boot/merge \
	tests/unit/boot/symbol-list \
	tests/unit/boot/trust \
	tests/unit/files/finder \
	tests/unit/files/index \
	tests/unit/files/root \
	tests/unit/files/store \
	tests/unit/formats/dwarf/line-program \
	tests/unit/formats/dwarf/placement \
	tests/unit/formats/dwarf/relocate \
	tests/unit/formats/dwarf/unpack \
	tests/unit/formats/elf/bug-table \
	tests/unit/formats/elf/code-dump \
	tests/unit/formats/elf/elf-output \
	tests/unit/formats/elf/link \
	tests/unit/formats/elf/object \
	tests/unit/formats/elf/symbols \
	tests/unit/formats/perf/damage \
	tests/unit/formats/perf/forms \
	tests/unit/formats/perf/kernels \
	tests/unit/formats/perf/order \
	tests/unit/formats/perf/rewrite \
	tests/unit/formats/perf/samples \
	tests/unit/formats/perf/shortcuts \
	tests/unit/formats/perf/storage \
	tests/unit/formats/perf/writers \
	tests/unit/formats/text/kallsyms \
	tests/unit/formats/text/lines \
	tests/unit/formats/text/module-list \
	tests/unit/formats/text/query \
	tests/unit/layout/arch/arm \
	tests/unit/layout/arch/arm64 \
	tests/unit/layout/arch/damage \
	tests/unit/layout/arch/others \
	tests/unit/layout/arch/powerpc \
	tests/unit/layout/arch/s390x \
	tests/unit/layout/calls/call-map \
	tests/unit/layout/calls/decoders \
	tests/unit/layout/calls/frame-pairs \
	tests/unit/layout/calls/score \
	tests/unit/layout/generic \
	tests/unit/layout/listed-size \
	tests/unit/layout/size-constraints \
	tests/unit/layout/traits \
	tests/unit/lookup/demangle \
	tests/unit/operations/model \
	tests/unit/operations/pattern \
	tests/unit/operations/prescan \
	tests/unit/operations/rewind \
	tests/unit/operations/scanner

if HAVE_CMOCKA
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
tests_unit_api_context_LDADD = libkmodmap.la $(LDADD)
tests_unit_api_lifetimes_LDADD = libkmodmap.la $(LDADD)
endif
