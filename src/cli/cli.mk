# SPDX-License-Identifier: LGPL-2.1-or-later
bin_PROGRAMS = kmodmap
kmodmap_LDADD = libkmodmap.la
kmodmap_SOURCES = \
	src/cli/annotate-file.c \
	src/cli/annotate-file.h \
	src/cli/answer.c \
	src/cli/answer.h \
	src/cli/append.c \
	src/cli/append.h \
	src/cli/cell.c \
	src/cli/cell.h \
	src/cli/cmd-annotate.c \
	src/cli/cmd-cpus.c \
	src/cli/cmd-diagnose.c \
	src/cli/cmd-export.c \
	src/cli/cmd-log.c \
	src/cli/cmd-map.c \
	src/cli/cmd-mend.c \
	src/cli/cmd-report.c \
	src/cli/cmd-resolve.c \
	src/cli/cmd-samples.c \
	src/cli/cmd-snapshot.c \
	src/cli/cmd-verify.c \
	src/cli/command-table.c \
	src/cli/command-table.h \
	src/cli/command.c \
	src/cli/command.h \
	src/cli/escape.c \
	src/cli/escape.h \
	src/cli/folded.c \
	src/cli/folded.h \
	src/cli/frame-notes.c \
	src/cli/frame-notes.h \
	src/cli/frame-rows.c \
	src/cli/frame-rows.h \
	src/cli/help.c \
	src/cli/help.h \
	src/cli/interrupt.c \
	src/cli/interrupt.h \
	src/cli/live-input.c \
	src/cli/live-input.h \
	src/cli/main.c \
	src/cli/message.c \
	src/cli/message.h \
	src/cli/options.c \
	src/cli/options.h \
	src/cli/output.c \
	src/cli/output.h \
	src/cli/rows.c \
	src/cli/rows.h \
	src/cli/sample-reader.c \
	src/cli/sample-reader.h \
	src/cli/svg.c \
	src/cli/svg.h \
	src/cli/util.c \
	src/cli/util.h \
	src/cli/value-names.c \
	src/cli/value-names.h

# The library exports only its public functions, so the command has its own copy of these.
kmodmap_SOURCES += src/base/array.c src/base/buffer.c src/base/large.c src/base/memo.c
kmodmap_CPPFLAGS = $(AM_CPPFLAGS)

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = src/cli/kmodmap.bash
